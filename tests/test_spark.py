"""What is particular to Spark. The model's own tests run on both engines."""

import sys
from pathlib import Path

import pytest

from tests.support import SMALL, as_csv, close_lists, lists_of, made_ratings, parquet_rows
from tests.test_layouts import saved
from uusql import InputError, Recommender, UusqlError
from uusql.spark import export

EVENTS = """Kunde;Artikel;Bewertung;Datum
1;10;1;13.01.2020
1;10;4,5;12.01.2020
1;11;2;
1;11;5;
2;10;3;13.01.2020
2;10;;14.01.2020
2;12;;
 2 ;11;1;2020-01-01T10:00:00+02:00
2;11;2;2020-01-01 09:00
3;007;4;1600000000
3;7;five;1600000000
3;7;1;1600000000;extra
"""


def on_duckdb(source, reading=None, **options):
    Recommender.from_ratings(source, **(reading or {})).export("local.parquet", **options)
    return close_lists(lists_of(parquet_rows("local.parquet")))


@pytest.mark.spark
def test_events_and_bad_values_behave_as_on_duckdb(spark):
    saved("r[1].csv", EVENTS, "utf-8-sig")
    with pytest.raises(InputError, match="extra"):
        export(spark, "r[1].csv", "out")
    saved("five.csv", EVENTS.replace(";extra", ""))
    with pytest.raises(InputError, match="'five'"):
        export(spark, "five.csv", "out")
    options = {"reading": {"skip_bad_rows": True}, "model": "bias"}
    assert "skipped 2 bad rows" in export(spark, "r[1].csv", "out", **options).notes
    assert lists_of(parquet_rows("out")) == on_duckdb("r[1].csv", **options)


@pytest.mark.spark
def test_a_data_frame_with_filters(spark):
    ratings = made_ratings(1, text=True)
    items = [(item, f"it's {item}\\", len(item)) for item in sorted({row[1] for row in ratings})]
    frames = (
        spark.sql(f"FROM VALUES {', '.join(map(repr, rows))} AS t ({columns})")
        for rows, columns in ((ratings, "user, item, rating"), (items, "item_id, title, size"))
    )
    options = {
        "where": "size < 3",
        "exclude": [items[0][1]],
        "users": ["3", "x5", "no"],
        "blend": True,
    }
    export(spark, next(frames), "out", items=next(frames), **options)
    named = [dict(zip(("item_id", "title", "size"), row, strict=True)) for row in items]
    assert lists_of(parquet_rows("out")) == on_duckdb(ratings, {"items": named}, **options)


@pytest.mark.spark
def test_a_stopped_job_resumes_and_replaces_only_an_export(spark):
    def stop(label, done, total):
        if label == "Scoring users":
            raise KeyboardInterrupt

    source = str(saved("in/r.csv", as_csv(SMALL)))
    options = {"block_users": 3, "model": "popular"}
    with pytest.raises(KeyboardInterrupt):
        export(spark, source, "out", progress=stop, **options)
    assert not Path("out").exists()
    assert "resumed after 3 users of 5" in export(spark, source, "out", **options).notes
    assert lists_of(parquet_rows("out")) == on_duckdb(source, model="popular")
    with pytest.raises(UusqlError, match="force=True"):
        export(spark, source, "out")
    with pytest.raises(UusqlError, match="more than an export"):
        export(spark, source, "in", force=True)
    with pytest.raises(UusqlError, match="holds the input"):
        export(spark, "out", "out", force=True)


def test_what_is_missing_is_named(cli, small_db, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(Path.cwd()))
    assert "install" in cli("export out --engine spark").err
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "[spark]" in cli("export out --engine spark").err
