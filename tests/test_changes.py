"""Ratings that change: by command, by appending, and by plain SQL."""

import json
from pathlib import Path

import pytest

from tests.support import SMALL, as_csv, near, stock_shell
from tests.test_layouts import saved
from uusql import InputError, Recommender, UusqlError

OLD, NEW = "2001-01-01", "2002-01-01"


def rating_of(recommender, user=1, item=1):
    rows = recommender.sql("FROM current_ratings WHERE user_id = ? AND item_id = ?", [user, item])
    return [row.rating for row in rows]


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ((1, OLD), (2, NEW), [2]),
        ((1, NEW), (2, OLD), [1]),
        ((1, NEW), (2, NEW), [2]),
        ((1, NEW), (2, None), [2]),
        ((1, None), (2, OLD), [2]),
        ((1, OLD), (None, NEW), []),
        ((None, NEW), (2, OLD), []),
        ((1, OLD), (None, None), [1]),
    ],
)
def test_appending(first, second, counts):
    others = [(2, 2, 3, OLD), (2, 3, 4, OLD)]
    recommender = Recommender.from_ratings([*others, (1, 1, *first)])
    recommender.load([*others, (1, 1, *second)], append=True)
    assert rating_of(recommender) == counts
    assert len(recommender.sql("FROM ratings")) == 3


def test_a_missing_value_deletes_nothing():
    recommender = Recommender.from_ratings([(1, 1, 4, OLD), (1, 2, 3, OLD)])
    summary = recommender.load([(1, 1, 0, NEW), (2, 2, 1, NEW)], append=True, missing=0)
    assert (summary.empty, rating_of(recommender)) == (1, [4])


def test_rate_and_unrate(cli, small_db):
    def rated():
        query = "SELECT rating FROM current_ratings WHERE user_id = 1 AND item_id = 12"
        return [row["rating"] for row in cli("sql --format json", query).json]

    assert "widens the scale" in cli("rate 1 'Film 12' -2").err
    assert rated() == [-2]
    assert cli("unrate 1 12").code == 0
    cli("load --append", saved("old.csv", f"user,item,rating,date\n1,12,3,{OLD}\n"))
    assert rated() == []
    assert "has not rated" in cli("unrate 1 12").err


def test_a_stated_scale_clamps_and_guards(cli):
    cli("load --scale 0 10", saved("r.csv", as_csv(SMALL)))
    assert "scale: 0 to 10" in cli("info").out
    assert "outside the scale" in cli("rate 1 12 11").err


def test_text_ids_join_integer_ids(cli, small_db):
    before = cli("predict 1 12 --format json").json[0]["score"]
    assert cli("load --append", saved("r.csv", "user,item,rating\nann,x,3\n01,y,2\n")).code == 0
    after = cli("predict 1 12 --format json").json[0]
    assert (after["user_id"], after["title"], after["score"]) == ("1", "Film 12", near(before))
    assert json.loads(stock_shell(small_db, "FROM predict(1, [12]);"))[0]["score"] == near(before)
    assert cli("info --format json").json[0]["users"] == 7


def test_the_other_kind_of_data_is_refused():
    touches = [(user, item) for user, item, _ in SMALL]
    for first, second in ((SMALL, touches), (touches, SMALL)):
        with pytest.raises(InputError, match="implicit"):
            Recommender.from_ratings(first).load(second, append=True)


def test_loading_twice_needs_a_choice(cli, small_db):
    assert "--append" in cli("load", saved("r.csv", as_csv(SMALL))).err


def test_items_alone_are_refreshed(cli, small_db):
    cli("load --items", saved("items.csv", "sku,name,price,code\n12,Twelve,3.5,007\n"))
    assert cli("sql 'FROM items' --format json").json == [
        {"item_id": 12, "title": "Twelve", "price": 3.5, "code": "007"}
    ]


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO ratings (user_id, item_id, rating) VALUES (1, 14, 4)",
        "INSERT INTO ratings (user_id, item_id, rating) VALUES (1, 11, 1), (1, 11, 4)",
        "INSERT INTO ratings (user_id, item_id, rating) VALUES (1, 11, NULL)",
        "UPDATE ratings SET rating = 4 WHERE user_id = 1 AND item_id = 11",
        "DELETE FROM ratings WHERE user_id = 1 AND item_id = 11",
    ],
)
def test_plain_sql_changes_the_next_answer(cli, small_db, change):
    def scores():
        viewed = stock_shell(small_db, "FROM predictions WHERE user_id = 1 AND item_id = 12;")
        asked = cli("predict 1 12 --format json").json
        listed = [row for row in cli("recommend 1 --format json").json if row["item_id"] == 12]
        return [rows[0]["score"] for rows in (json.loads(viewed), asked, listed)]

    before = scores()
    stock_shell(small_db, change)
    after = scores()
    assert after == [near(after[0])] * 3
    assert after[0] != near(before[0])
    cli("rate 9 99 3")
    assert scores() == [near(after[0])] * 3
    pairs = "SELECT count(*) - count(DISTINCT (user_id, item_id)) AS repeats FROM ratings"
    assert cli("sql --format json", pairs).json == [{"repeats": 0}]


def test_an_open_recommender_is_never_stale():
    recommender = Recommender.from_ratings(SMALL)
    seen = {recommender.recommend(1)[0].score}
    recommender.rate(1, 11, 2)
    seen.add(recommender.recommend(1)[0].score)
    recommender.sql("UPDATE ratings SET rating = 4 WHERE user_id = 1 AND item_id = 11")
    seen.add(recommender.recommend(1)[0].score)
    assert len(seen) == 3


def test_a_read_only_recommender_refuses_changes(small_db):
    before = Path(small_db).read_bytes()
    with Recommender() as recommender, pytest.raises(UusqlError, match="write=True"):
        recommender.rate(1, 12, 3)
    assert Path(small_db).read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "prices"),
    [
        ("10;a;1.200\n11;b;4,20", [1200, 4.2]),
        ("10;a;1.299,50\n11;b;3", [1299.5, 3]),
        ("10;a;1,299.50\n11;b;0.5", [1299.5, 0.5]),
        ("10;a;1.200\n11;b;15", None),
    ],
)
def test_numbers_in_an_items_file(cli, small_db, rows, prices):
    outcome = cli("load --items", saved("items.csv", f"item;name;price\n{rows}\n"))
    if prices is None:
        assert "--decimal" in outcome.err
    else:
        assert [row["price"] for row in cli("sql 'FROM items' --format json").json] == prices


def test_appended_items_keep_their_other_columns(cli, small_db):
    cli("load --append --items", saved("items.csv", "sku,price\n12,3.5\n"))
    rows = cli("sql 'FROM items WHERE item_id IN (11, 12) ORDER BY 1' --format json").json
    assert rows == [
        {"item_id": 11, "title": "Film 11", "price": None, "year": 1991},
        {"item_id": 12, "title": "Film 12", "price": 3.5, "year": 1992},
    ]


def test_a_slip_in_a_title_makes_no_new_item(cli, small_db):
    assert "did you mean 12 (Film 12)" in cli("rate 1 'film 12' 4").err
    assert cli("info --format json").json[0]["items"] == 6


def test_zeros_in_a_sheet_of_counts_are_gaps(cli):
    saved("w.csv", "user,tea,jam\nann,2,0\nbob,1,1\n")
    assert "3 pairs" in cli("load w.csv --wide users --implicit").out
    assert "4 pairs" in cli("load --append", saved("r.csv", "cy,tea,2024-01-03\n")).out


def test_replacing_keeps_titles_unless_they_are_the_samples(small_db):
    with Recommender(write=True) as own, Recommender.sample() as sample:
        for recommender, title in ((own, "Film 12"), (sample, None)):
            recommender.load(SMALL, replace=True)
            assert recommender.predict(1, 12)[0].title == title


def test_a_column_of_stock_is_no_id(cli, small_db):
    cli("load --items", saved("items.csv", "id,title,stock\n10,Tea,5\n11,Jam,7\n"))
    assert cli("sql 'FROM items' --format json").json[0] == {
        "item_id": 10,
        "title": "Tea",
        "stock": 5,
    }
