"""Input that is easy to misread: it is read exactly, or refused with the cause."""

import gzip
import zipfile
from pathlib import Path

import pytest

from tests.support import SMALL, as_csv
from tests.test_layouts import saved, stored
from uusql import Recommender

HEADER = "user,item,rating\n"
DATED = "user,item,rating,timestamp\n"
MANY = HEADER + "".join(f"{n},{n % 50},{n % 5}\n" for n in range(30_000))


def test_a_late_half_star():
    assert (1, 99, 3.5, None) in stored(saved("r.csv", MANY + "1,99,3.5\n"))


@pytest.mark.parametrize("odd", ["007", "ann", str(2**63), "#1", "+7", "7.5", "1e3", "0x7"])
def test_a_late_odd_id(odd):
    users = {row[0] for row in stored(saved("r.csv", MANY + f"{odd},1,3\n"))}
    assert len(users) == 30_001
    assert {odd, "7"} <= users


def test_an_odd_id_in_a_first_row_without_header():
    assert [row[0] for row in stored(saved("r.csv", "#1,1,3\n2,1,4\n"))] == ["#1", "2"]


@pytest.mark.parametrize("values", [(0, 1, 2), (-10, -0.5, 9.75), (0, 0.125, 1)])
def test_any_scale(values):
    rows = stored(saved("r.csv", as_csv([(1, item, r) for item, r in enumerate(values)])))
    assert tuple(row[2] for row in rows) == values


@pytest.mark.parametrize("rating", [4, 0, 0.1])
def test_a_constant_rater(cli, rating):
    cli("load", saved("r.csv", as_csv(SMALL + [(9, item, rating) for item in (*range(11, 21),)])))
    assert not cli(
        "sql 'FROM user_similarities WHERE 9 IN (user_id, neighbor_id)' --format json"
    ).json
    assert "all equal" in cli("predict 9 10").out
    assert "all equal" in cli("recommend 9").err


def test_the_later_timestamp_counts(cli):
    outcome = cli(
        "load", saved("r.csv", DATED + "1,1,5,2000\n1,1,1,1000\n1,1,2,\n2,1,3,1\n2,1,4,1\n")
    )
    assert "3 superseded" in outcome.out
    assert [row[2] for row in stored("r.csv")] == [5, 4]


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ("3,3,five", "'five'"),
        ("3,3,NaN", "'NaN'"),
        ("3,3,inf", "'inf'"),
        (",3,3", "user id is empty"),
        ("3, ,3", "item id is empty"),
        ("3,3,3,3", "'3,3,3,3'"),
    ],
)
def test_a_bad_row(cli, row, named):
    saved("r.csv", f"Title\n{HEADER}1,1,1\n\n2,2,2\n{row}\n4,4,4\n")
    outcome = cli("load r.csv")
    assert outcome.code == 1
    assert "r.csv, line 6" in outcome.err
    assert named in outcome.err
    assert [path.name for path in Path().iterdir()] == ["r.csv"]
    summary = cli("load r.csv --skip-bad-rows").out
    assert "1 skipped" in summary
    assert "3 ratings" in summary


REFUSED = {
    "looks like a timestamp": (HEADER + "1,1,1600000000\n", ""),
    "(rating) lies outside the scale": (HEADER + "1,1,7\n", "--scale 1 5"),
    "is empty": ("", ""),
    "only a header": (HEADER, ""),
    "binary": (bytes(range(256)) * 4, ""),
    "every row is empty": (HEADER + "1,1,\n", ""),
    "quote that is not closed": (HEADER + '1,1,"4\n2,2,2\n', "--skip-bad-rows"),
    "--decimal": ("user;item;rating\n1;1;1,250\n1;2;3\n", ""),
    "--date-order": (DATED + "1,1,1,03/04/2020\n1,1,5,04/03/2020\n", ""),
    "not a date": (DATED + "1,1,1,2020-01-01\n1,2,5,soon\n", ""),
    "--rating 'liking'": ("user,item,liking\n1,1,4\n", ""),
    "could be product_id or item_id": ("user,product_id,item_id,rating\n1,1,1,4\n", ""),
    "looks like a total": (HEADER + "1,1,1\n2,2,2\nTotal,3,3\n", ""),
    "--ignore Average": (",a,b,Average\n1,1,2,1.5\n", "--wide users"),
    "cut an id short": ("user;item\n1;4,00638E+12\n", ""),
    "--items": ("movieId,title,genres\n1,Up,Drama\n", ""),
    "--user": ("a,b,c\n1,1,4\n", ""),
    "the limit is 20,000": ("," + ",".join(map(str, range(20_001))) + "\n1,2\n", "--wide users"),
    "more than 1 MiB": ("x" * 5 * 2**20, ""),
    "cut short": (gzip.compress(MANY.encode())[:-20], ""),
    "200 times its own size": (gzip.compress(b"1,1,1\n" * 2 * 10**7), ""),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause_and_change_nothing(cli, small_db, cause):
    content, options = REFUSED[cause]
    before = cli("sql 'FROM ratings'").out
    outcome = cli(f"load --replace {options}", saved("r.csv", content))
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
    assert cli("sql 'FROM ratings'").out == before


def test_a_folder_or_archive_without_ratings(cli):
    saved("folder/picture.png", "")
    assert "holds no ratings file" in cli("load folder").err
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ratings.csv", b"1" * 2**27)
    assert "limit" in cli("load bomb.zip").err


@pytest.mark.parametrize("name", ["a[1].csv", "user=9/r.csv", "it's {{ x }}; --.csv"])
def test_that_very_file_is_read(name):
    saved("a1.csv", HEADER + "5,5,5\n")
    assert stored(saved(name, HEADER + "1,2,3\n")) == [(1, 2, 3, None)]


def test_dates_that_read_either_way(cli):
    saved("r.csv", DATED + "1,1,1,03/04/2020\n1,1,5,04/03/2020\n2,2,2,01/01/2020\n")
    assert stored("r.csv", date_order="dmy")[0][2] == 1
    assert stored("r.csv", date_order="mdy")[0][2] == 5
    saved("r.csv", DATED + "1,1,1,03/04/2020\n1,2,5,04/03/2020\n")
    assert "left out" in cli("load r.csv").err
    assert [row[3] for row in stored("r.csv")] == [None, None]


@pytest.mark.parametrize("time", ["43894", "20200304", "1583280000", "3/4/2020 12:00 AM"])
def test_ways_to_write_a_date(time):
    path = saved("r.csv", DATED + f"1,1,1,{time}\n")
    assert str(stored(path, date_order="mdy")[0][3]) == "2020-03-04 00:00:00"


@pytest.mark.parametrize(
    "text",
    [
        "Game, The\nCafe\u0301, Le\n",
        'title,seen\n"Game, The",y\n"Café,\u00a0Le",n\n',
        "id,\n12,\n14,\n",
        "12,14",
    ],
)
def test_lists_of_titles(text):
    recommender = Recommender.from_ratings(SMALL, items=[(12, "Game, The"), (14, "Café, Le")])
    listed = recommender.recommend("new", model="popular", allow=saved("allow.csv", text))
    assert set(listed.column("item_id")) == {12, 14}


def test_a_stated_decimal_mark():
    saved("r.csv", "user;item;rating\n1;1;1,250\n")
    assert [stored("r.csv", decimal=mark)[0][2] for mark in ",."] == [1.25, 1250]


def test_a_user_is_not_their_own_neighbor():
    rows = Recommender.from_ratings(SMALL).explain(1, 10, min_neighbors=1)
    assert rows[0].score is not None
    assert 1 not in rows.column("neighbor_id")


def test_an_item_that_the_items_file_lacks():
    recommender = Recommender.from_ratings(SMALL, items=[(10, "Ten"), ("x", "Text")])
    assert recommender.recommend(1, model="popular")[0][2:4] == ("12", None)
