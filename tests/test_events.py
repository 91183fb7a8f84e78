"""A log keeps every event, and a table of ratings keeps its past."""

import json
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import SMALL, as_csv
from tests.test_layouts import saved, stored
from uusql import Recommender, UusqlError
from uusql.graph.quoting import Sql
from uusql.graph.render import render

HEADER = "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,CustomerID\n"
LINES = [
    "1,A1,MUG,6,2020-01-05,501\n",
    "1,A2,JUG,2,2020-01-05,501\n",
    "2,A1,MUG,1,2020-01-06,502\n",
    "2,A1,MUG,1,2020-01-06,502\n",
    "C3,A3,broken,-1,2020-01-07,502\n",
    "4,A3,LAMP,1,2020-01-08,503\n",
    "C5,A2,JUG,-2,2020-01-09,501\n",
    "6,A1,BIG MUG,1,2020-01-10,\n",
]
BOUGHT = [(501, "A1"), (502, "A1"), (503, "A3")]


def log(name, lines=LINES):
    return saved(name, HEADER + "".join(lines))


def pairs(recommender):
    return recommender.sql("SELECT user_id, item_id FROM current_ratings ORDER BY ALL").rows


def contents(recommender):
    return [Counter(recommender.sql(f"FROM {table}").rows) for table in ("ratings", "items")]


def from_events(recommender, template=None, where="TRUE"):
    """Some of the events, or what a template of sql/store makes of them."""
    database = recommender._database
    with database.reading() as state, database.session() as session:
        rows = Sql(f"(FROM {state.events} WHERE {where})")
        if template:
            query = render(f"store/{template}", facts=state.meta.facts, events=rows)
            return session.rows(f"FROM ({query}) ORDER BY ALL")
        return session.rows(f"SELECT user_id, item_id, rating FROM {rows} ORDER BY position")


def test_an_order_log_loads_with_no_options(cli):
    outcome = cli("load", log("r.csv"))
    assert "5 by users, 1 by guests, 2 returns" in outcome.out
    assert "8 events, which make 3 pairs" in outcome.out
    with Recommender() as recommender:
        assert pairs(recommender) == BOUGHT
        first = recommender.sql("FROM ratings")[0]
        assert first == (501, "A1", 1, datetime(2020, 1, 5), 6, "1")
        titles = recommender.sql("FROM items ORDER BY 1").rows
        assert titles == [("A1", "MUG"), ("A2", "JUG"), ("A3", "LAMP")]
        counted = [(row[0], row[5]) for row in from_events(recommender, "counted_events")]
        assert counted == [(501, "1"), (502, "2"), (502, "2"), (503, "4"), (None, "6")]


def test_a_correction_to_the_stock_names_no_item():
    lines = [
        "1,A1,mailout,9,2020-01-01,\n",
        "2,A2,JUG,1,2020-01-02,\n",
        "2,A3,LAMP,1,2020-01-02,\n",
        "3,A1,MUG,1,2020-02-01,501\n",
    ]
    for source in (log("all.csv", lines), [log("a.csv", lines[:3]), log("b.csv", lines[1:])]):
        assert stored(source, "items") == [("A1", "MUG"), ("A2", "JUG"), ("A3", "LAMP")]


def test_given_titles_beat_a_logs():
    recommender = Recommender.from_ratings(log("r.csv"), items=[("A1", "Mug, large")])
    assert recommender.sql("FROM items").rows == [("A1", "Mug, large")]
    recommender.load("r.csv", append=True)
    titles = recommender.sql("FROM items ORDER BY 1").column("title")
    assert titles == ["Mug, large", "JUG", "LAMP"]


@pytest.mark.parametrize(
    ("text", "options", "extra"),
    [
        ("visitorid,event,itemid,transactionid\n1,view,2,7.0\n", {}, ("7", "view")),
        ("user,song,play_count\n1,2,38\n", {}, (38,)),
        ("1\t2\t38\n", {"quantity": 3}, (38,)),
        (
            "user,item,a,b,c\n1,2,3,x,y\n",
            {"quantity": "a", "order": "b", "event": 5},
            (3, "x", "y"),
        ),
        ("user,item,qty\n1,2,3\n", {"quantity": "none"}, ()),
        ("Kunde;Artikel;Menge\n1;2;0,5\n", {}, (0.5,)),
    ],
)
def test_event_columns(text, options, extra):
    assert stored(saved("r.csv", text), **options) == [(1, 2, 1, None, *extra)]


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ("user,item,qty\n1,2,many\n", {}, "bad_row"),
        ("user;item;qty\n1;2;1.000\n", {}, "two_way_number"),
        ("user,item,date\n1,2,03/04/2020\n", {}, "two_way_date"),
        ("user,item,clicks,views\n1,2,3,4\n", {}, "rival_columns"),
        ("user,item,qty\n1,2,3\n,Total,3\n", {}, "closing_total"),
        ("user,item,rating\n1,2,3\n,2,4\n", {}, "bad_row"),
        ("user,item,rating,n\n1,2,3,1\n2,2,4,1\n", {"quantity": "n"}, "event_column_with_ratings"),
    ],
)
def test_what_a_log_may_not_hold(text, options, code):
    with pytest.raises(UusqlError) as raised:
        stored(saved("r.csv", text), **options)
    assert raised.value.code == code
    assert "--" not in str(raised.value)


def test_ratings_ignore_event_columns():
    path = saved("r.csv", "user,item,rating,qty\n" + "1,2,3,-1\n" * 300 + "2,2,4,1\n")
    assert stored(path) == [(1, 2, 3, None), (2, 2, 4, None)]


def test_a_gap_in_a_data_frame_is_a_guest():
    frame = pd.DataFrame({"user": [1, float("nan")], "item": [5, 6]})
    assert [row[:2] for row in stored(frame)] == [(1, 5), (None, 6)]


def test_overlapping_files_add_each_event_once():
    whole = contents(Recommender.from_ratings(log("all.csv")))
    parts = [log("part1.csv", LINES[:3]), log("part2.csv", LINES[2:6]), log("part3.csv", LINES[5:])]
    recommender = Recommender.from_ratings(parts[0])
    repeated = [recommender.load(part, append=True).repeated for part in (*parts[1:], "all.csv")]
    assert repeated == [1, 1, 8]
    assert contents(recommender) == whole
    for source in (parts, "part*.csv"):
        assert contents(Recommender.from_ratings(source)) == whole


def test_events_stored_without_quantities_are_not_doubled():
    recommender = Recommender.from_ratings(log("r.csv"), quantity="none", order="none")
    for options in ({}, {}, {"order": "none"}):
        assert recommender.load("r.csv", append=True, **options).repeated == len(LINES)
    assert contents(recommender)[0] == contents(Recommender.from_ratings("r.csv"))[0]


@pytest.mark.parametrize("first", ["log", "ratings"])
def test_an_empty_append_succeeds(first):
    recommender = Recommender.from_ratings(log("r.csv") if first == "log" else SMALL)
    before = contents(recommender)
    frame = pd.DataFrame({"user": [], "item": []})
    for empty in (saved("a.csv", ""), log("b.csv", []), [], frame):
        assert [note.code for note in recommender.load(empty, append=True).notes] == [
            "nothing_added"
        ]
    assert contents(recommender) == before


def test_several_files_of_ratings(cli):
    saved("a.csv", as_csv([(1, 1, 5)]))
    saved("b.csv", as_csv([(1, 1, 4), ("ann", 1, 4)]))
    assert "3 rows of 2 files" in cli("load a.csv b.csv").out
    assert stored("?.csv") == [("1", 1, 4, None), ("ann", 1, 4, None)]
    assert "no file matches" in cli("load --append 'c*.csv'").err
    assert "load them apart" in cli("load --replace a.csv b.csv", log("r.csv")).err


def test_a_partitioned_folder_is_one_file():
    Path("CustomerID=9").mkdir()
    duckdb.sql(
        f"COPY (FROM '{log('r.csv')}') TO 'CustomerID=9/log' "
        "(FORMAT parquet, PARTITION_BY (CustomerID, InvoiceDate))"
    )
    saved("CustomerID=9/log/_SUCCESS", "")
    assert contents(Recommender.from_ratings("CustomerID=9/log")) == contents(
        Recommender.from_ratings("r.csv")
    )
    Path("parts").mkdir()
    duckdb.sql("COPY (SELECT 1 AS user, 2 AS item, 3 AS qty) TO 'parts/part-0.parquet'")
    shutil.copy("parts/part-0.parquet", "parts/part-1.parquet")
    duckdb.sql("COPY (SELECT 1 AS user, 3 AS item, 0.5 AS qty) TO 'parts/part-2.parquet'")
    assert [row[4] for row in stored("parts")] == [3, 3, 0.5]


def test_a_query(cli):
    query = f"SELECT CustomerID, StockCode FROM '{log('r.csv')}' WHERE Quantity > 1; -- big ones"
    assert "2 events" in cli("load --query", query).out
    assert "1 event," in cli("load --replace --query", "FROM ratings WHERE item_id = 'A1'").out
    assert "one SELECT" in cli("load --append --query 'DROP TABLE items'").err
    assert "one or the other" in cli("load r.csv --append --query 'FROM ratings'").err


def test_a_log_can_be_changed_by_hand():
    recommender = Recommender.from_ratings(log("r.csv"))
    recommender.unrate(502, "A1")
    recommender.load("r.csv", append=True)
    assert pairs(recommender) == [BOUGHT[0], BOUGHT[2]]
    with pytest.raises(UusqlError) as raised:
        recommender.unrate(501, "A2")
    assert raised.value.code == "not_rated"
    recommender.rate(502, "A1")
    recommender.sql("INSERT INTO ratings (user_id, item_id) VALUES (504, 'A2')")
    assert pairs(recommender) == [*BOUGHT, (504, "A2")]
    assert len(from_events(recommender, "counted_events", "user_id = 502")) == 1


def test_superseded_ratings_are_kept_once():
    rows = [(1, 1, 1, "2001-01-01"), (1, 1, 2, "2002-01-01"), (1, 2, 3, "2001-01-01")]
    recommender = Recommender.from_ratings(rows)
    recommender.rate(1, 1, 5)
    recommender.load(rows, append=True)
    assert [row[2] for row in from_events(recommender, where="item_id = 1")] == [1, 2, 5]
    recommender.sql("DELETE FROM ratings WHERE item_id = 1")
    assert from_events(recommender) == [(1, 2, 3)]
    recommender.rate(1, 1, 4)
    assert from_events(recommender) == [(1, 2, 3), (1, 1, 4)]


def test_ratings_that_are_stored_already_change_nothing():
    recommender = Recommender.from_ratings([(1, 1, 1), (1, 2, 3), (1, 3, 4)])
    again = [(1, 1, 1), (1, 2, 5), (1, 2, 3), (1, 3, 4), (1, 3, 2)]
    assert recommender.load(again, append=True).superseded == 5
    assert [row[2] for row in recommender.sql("FROM ratings ORDER BY item_id")] == [1, 3, 2]
    assert sorted(from_events(recommender)) == [
        (1, 1, 1),
        (1, 2, 3),
        (1, 2, 5),
        (1, 3, 2),
        (1, 3, 4),
    ]


def test_an_undated_rating_can_come_back():
    recommender = Recommender.from_ratings([(1, 1, 1), (1, 2, 3)])
    for rating in (5, 1):
        recommender.load([(1, 1, rating)], append=True)
        assert from_events(recommender, "current_ratings")[0] == (1, 1, rating, None)


@pytest.mark.parametrize("template", ["counted_events", "current_ratings"])
@pytest.mark.parametrize("is_log", [False, True])
def test_a_filter_on_the_user_reaches_the_events(template, is_log):
    def scanned(node):
        below = [rows for child in node.get("children", []) for rows in scanned(child)]
        return below or [node.get("intermediate_rows", 0)]

    rows = """SELECT n % 100 AS user, n % 700 AS item, nullif(n % 999, 0) AS rating, 2 AS qty,
        1600000000 + n AS time FROM range(5000) AS numbers (n)"""
    database = Recommender.from_ratings(None, query=rows, implicit=is_log)._database
    with database.reading() as state, database.session() as session:
        query = render(f"store/{template}", facts=state.meta.facts, events=state.events)
        plan = session.rows(f"EXPLAIN (ANALYZE, FORMAT json) FROM ({query}) WHERE user_id = 7")
    assert 0 < max(scanned({"children": json.loads(plan[0][1])["operator"]})) <= 50


def expected_pairs(rows, is_log):
    """Rows of user, item, rating, day and quantity, in plain Python."""
    kept = {}
    for user, item, rating, day, quantity in sorted(rows, key=lambda row: row[3]):
        past = kept.get((user, item), []) if is_log and rating else []
        kept[user, item] = [*past, (rating, day, quantity if is_log else 1)] if rating else []
    return sorted(
        (*pair, events[-1][0], datetime(2020, 1, max(day for _, day, n in events if n > 0)))
        for pair, events in kept.items()
        if sum(quantity for *_, quantity in events) > 0
    )


@pytest.mark.parametrize("is_log", [False, True])
@settings(max_examples=12)
@given(data=st.data())
def test_the_past_is_as_it_was(is_log, data):
    small, ratings = st.integers(1, 2), st.sampled_from([1, 1, None] if is_log else [1, 2, 3, None])
    row = st.tuples(small, small, ratings, st.integers(1, 4), st.integers(-2, 3))
    rows = data.draw(st.lists(row, min_size=6, max_size=14, unique=True))
    cut = data.draw(st.integers(1, len(rows) - 1))
    named = [
        {"user": u, "item": i, "rating": r, "date": f"2020-01-0{day}", "qty": quantity}
        for u, i, r, day, quantity in rows
    ]
    with Recommender.from_ratings(named[:cut], implicit=is_log) as recommender:
        recommender.load(named[cut:], append=True)
        assert recommender.sql("FROM current_ratings ORDER BY ALL").rows == expected_pairs(
            rows, is_log
        )
        for day in range(2, 6):
            found = from_events(recommender, "current_ratings", f"rated_at < '2020-01-0{day}'")
            assert found == expected_pairs([row for row in rows if row[3] < day], is_log)


def test_the_online_retail_log(retail_file):
    def fingerprint(recommender):
        query = "SELECT count(*), sum(hash(t)) FROM {} AS t"
        return [recommender.sql(query.format(table)).rows for table in ("ratings", "items")]

    with Recommender(":memory:") as whole:
        summary = whole.load(retail_file, train=False)
        assert (summary.rows, summary.guests, summary.returns) == (541_909, 133_361, 10_624)
        assert not whole.sql("FROM items WHERE title IN ('mailout', 'found', 'adjustment')").rows
        expected = fingerprint(whole)
        assert whole.load(retail_file, append=True).repeated == summary.rows
        assert fingerprint(whole) == expected
    for month in range(12):
        start = f"DATE '2010-12-01' + INTERVAL {month} MONTH"
        rows = (
            f"FROM '{retail_file}' WHERE InvoiceDate BETWEEN {start} AND {start} + INTERVAL 40 DAY"
        )
        duckdb.sql(f"COPY ({rows}) TO 'month-{month:02}.parquet'")
    with Recommender.from_ratings("month-*.parquet", train=False) as monthly:
        assert fingerprint(monthly) == expected
