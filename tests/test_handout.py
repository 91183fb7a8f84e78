"""The course's handout, whose numbers students check theirs against."""

import json

import pytest

from tests.support import close_lists, lists_of, parquet_rows, stock_shell
from uusql import Recommender

PREDICTIONS = {153: 2.841, 260: 4.549, 527: 4.319, 588: 3.554}
PLAIN = {858: 4.562, 2360: 4.556, 318: 4.556, 8638: 4.512, 7371: 4.511}
PLAIN |= {922: 4.503, 1217: 4.497, 44555: 4.491, 2859: 4.486, 1089: 4.479}
BLENDED = {318: 0.999, 858: 0.999, 58559: 0.995, 1089: 0.995, 7153: 0.994}
BLENDED |= {1258: 0.989, 1210: 0.989, 79132: 0.988, 1080: 0.986, 4973: 0.982}


@pytest.mark.parametrize(
    ("command", "heading", "expected"),
    [
        ("predict 320 260 153 527 588", "predictions", PREDICTIONS),
        ("recommend 320", "recommendations", PLAIN),
        ("recommend 320 --blend", "recommendations", BLENDED),
    ],
)
def test_commands(cli, course_db, command, heading, expected):
    with Recommender(course_db) as recommender:
        titles = dict(recommender.sql("SELECT item_id, title FROM items").rows)
    assert "Amélie" in titles[4973]
    lines = [f"  {item} ({titles[item]}): {value:.3f}\n" for item, value in expected.items()]
    assert cli(command, "--db", course_db).out == f"{heading} for user 320:\n" + "".join(lines)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("predict(320, [260, 153, 527, 588])", PREDICTIONS),
        (
            "predictions WHERE user_id = 320 AND item_id IN (260, 153, 527, 588) ORDER BY 1",
            PREDICTIONS,
        ),
        ("recommend(320)", PLAIN),
        ("recommendations WHERE user_id = 320 ORDER BY rank LIMIT 10", PLAIN),
        ("blended_recommendations WHERE user_id = 320 ORDER BY rank LIMIT 10", BLENDED),
    ],
)
def test_the_stock_shell(course_db, source, expected):
    rows = json.loads(stock_shell(course_db, f"SELECT item_id, score FROM {source};"))
    assert [(row["item_id"], round(row["score"], 3)) for row in rows] == list(expected.items())


@pytest.mark.spark
@pytest.mark.parametrize(("blend", "expected"), [(False, PLAIN), (True, BLENDED)])
def test_spark(spark, course_folder, blend, expected):
    from uusql.spark import export

    export(spark, str(course_folder), "out", users=[320], blend=blend)
    rows = parquet_rows("out")
    assert [(row[2], round(row[4], 3)) for row in rows] == list(expected.items())
    assert "Amélie" in rows[-1][3] or not blend


def test_a_user_taken_out_gets_their_list_as_a_newcomer(course_db):
    with Recommender(course_db) as whole:
        inside = lists_of(whole.recommend(320))[320]
        others = whole.sql("FROM ratings WHERE user_id <> 320").to_arrow()
        own = whole.sql("SELECT item_id, rating FROM ratings WHERE user_id = 320").to_pandas()
    outside = Recommender.from_ratings(others).recommend(ratings=own)
    assert lists_of(outside) == close_lists({None: inside})
