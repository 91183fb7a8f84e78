"""What is particular to Spark. The models' own tests run on both engines."""

import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pytest

from tests.support import (
    SMALL,
    as_csv,
    close_lists,
    lists_of,
    made_ratings,
    near,
    parquet_rows,
    variant_id,
)
from tests.test_layouts import saved
from uusql import InputError, Recommender, UsageError, UusqlError
from uusql.spark import export, jobs, train
from uusql.spark.session import check_version


def on_duckdb(source, reading=None, **options):
    Recommender.from_ratings(source, **(reading or {})).export("local.parquet", **options)
    return close_lists(lists_of(parquet_rows("local.parquet")))


def stop_after_a_block(label, done, total):
    if label == "Scoring users":
        raise KeyboardInterrupt


def shop():
    """A log with guests, returns, orders, kinds, titles and a column to cap by."""
    rng, start = random.Random(0), datetime(2024, 1, 1)
    lines = [
        (
            rng.choice(["", *range(1, 20)]),
            item := int(15 * rng.random() ** 2),
            start + timedelta(days=rng.randrange(60)),
            rng.choice([1, 1, 2, 5, -1]),
            rng.randrange(40),
            rng.choice(["view", "purchase"]),
            f"Thing {item}",
        )
        for _ in range(250)
    ]
    saved("shop.csv", as_csv(lines, "user,item,time,quantity,order_id,event,description"))
    duckdb.read_csv("shop.csv").write_parquet("shop.parquet")
    return Path("shop.parquet").absolute()


@pytest.mark.spark
def test_the_learned_model_with_the_event_settings(spark):
    options = {"event_weights": "purchase=5", "half_life": "20d", "quantity_power": 0.5}
    options |= {"repeats": True, "max_history": 8, "k": 5, "users": [*range(1, 20), 99]}
    export(spark, shop().as_uri(), "out", **options)
    expected = on_duckdb("shop.parquet", **options)
    assert lists_of(parquet_rows("out")) == expected
    assert [row[3::2] for row in parquet_rows("out")] == [
        row[3::2] for row in parquet_rows("local.parquet")
    ]


@pytest.mark.spark
def test_weights_are_stored_in_a_local_file(spark, cli):
    with Recommender.from_ratings(shop()) as local:
        local.configure(k=4)
        expected = {row[:2]: near(row[2]) for row in local.sql("FROM item_weights")}
    assert train(spark, "shop.csv", "weights", k=4) == len(expected)
    cli("load shop.csv --no-train")
    assert cli("train --weights weights").out == f"stored {len(expected)} weights\n"
    with Recommender() as stored:
        assert {row[:2]: row[2] for row in stored.sql("FROM item_weights")} == expected
        assert stored.settings().neighbors == 4
        assert not stored.recommend(1).notes
    max(Path("weights").glob("part-*"), key=lambda file: file.stat().st_size).unlink()
    assert "not a whole folder" in cli("train --weights weights").err


@pytest.mark.spark
@pytest.mark.parametrize(
    "options", [{}, {"preset": "accurate"}, {"model": "item", "blend": True}], ids=variant_id
)
def test_the_pruned_plans(spark, monkeypatch, options):
    monkeypatch.setattr(jobs, "FEW_EVENTS", 0)
    ratings, options = made_ratings(3, users=40, items=30, text=True), options | {"k": 3, "n": 3}
    export(spark, ratings, "out", **options)
    assert lists_of(parquet_rows("out")) == on_duckdb(ratings, **options)


@pytest.mark.spark
@pytest.mark.parametrize(("kind", "by"), [("item", None), ("user", None), ("item", "order")])
def test_similar(spark, kind, by):
    with Recommender.from_ratings(shop()) as local:
        local.export_similar(kind, "local.parquet", 3, by=by)
        local.export_on_spark(spark, "out", 3, similar=kind, by=by)
    found, expected = (
        duckdb.sql(f"FROM '{path}' ORDER BY 1, 2").fetchall()
        for path in ("out/*.parquet", "local.parquet")
    )
    assert expected
    assert found == [pytest.approx(row) for row in expected]


@pytest.mark.spark
def test_a_data_frame_with_filters(spark):
    ratings = made_ratings(1, text=True)
    items = [(item, f"it's {item}\\", len(item)) for item in sorted({row[1] for row in ratings})]
    frames = (
        spark.sql(f"SELECT * FROM VALUES {', '.join(map(repr, rows))} AS t ({columns})")
        for rows, columns in ((ratings, "user, item, rating"), (items, "item_id, title, size"))
    )
    saved("3", "x5\n")  # text is an id, even where a file has that name
    options = {"where": "size < 3 AND title <> '${x}'", "exclude": items[0][1], "users": "3"}
    options |= {"model": "bias", "blend": True, "max_per": "size=2"}
    export(spark, next(frames), "out", items=next(frames), **options)
    named = [dict(zip(("item_id", "title", "size"), row, strict=True)) for row in items]
    assert lists_of(parquet_rows("out")) == on_duckdb(ratings, {"items": named}, **options)


@pytest.mark.spark
def test_a_stopped_job_resumes_and_redoes_a_missing_part(spark):
    def stop_after_two(label, done, total):
        if label == "Scoring users" and done > 2:
            raise KeyboardInterrupt

    options = {"block_users": 2, "model": "frequent", "repeats": True}
    with pytest.raises(KeyboardInterrupt):
        export(spark, SMALL, "out[1]", progress=stop_after_two, **options)
    work = Path("out[1].uusql-partial")
    assert not Path("out[1]").exists()
    next(work.glob("lists_*/*/*/part-*.parquet")).unlink()
    next(work.glob("user_means_*/*/*/part-*.parquet")).unlink()
    assert "resumed after 2 users of 5" in export(spark, SMALL, "out[1]", **options).notes
    assert not list(work.rglob("part-*"))
    Path("out[1]").rename("out")
    assert lists_of(parquet_rows("out")) == on_duckdb(SMALL, model="frequent", repeats=True)


@pytest.mark.spark
def test_a_part_that_goes_missing_is_never_published(spark):
    def lose_a_part(label, done, total):
        if label == "Writing out":
            next(Path().glob("out.uusql-partial/lists_*/*/*/part-*.parquet")).unlink()

    with pytest.raises(UusqlError, match="went missing"):
        export(spark, SMALL, "out", model="frequent", repeats=True, progress=lose_a_part)
    assert not Path("out").exists()


@pytest.mark.spark
def test_nothing_resumes_once_what_a_condition_reads_has_changed(spark):
    options = {"block_users": 3, "model": "frequent", "repeats": True}
    options["where"] = "item_id IN (SELECT id FROM stock)"
    spark.range(10, 12).createOrReplaceTempView("stock")
    with pytest.raises(KeyboardInterrupt):
        export(spark, SMALL, "out", progress=stop_after_a_block, **options)
    spark.range(12, 14).createOrReplaceTempView("stock")
    export(spark, SMALL, "out", **options)
    assert {row[2] for row in parquet_rows("out")} == {12, 13}


@pytest.mark.spark
def test_only_an_export_is_replaced(spark):
    source = saved("in/r.csv", as_csv(SMALL))
    Path("out").mkdir()
    duckdb.read_csv(str(source)).write_parquet("out/part-0.parquet")
    with pytest.raises(UusqlError, match="force=True"):
        export(spark, source, "out")
    with pytest.raises(UusqlError, match="more than an export"):
        export(spark, source, "in", force=True)
    with pytest.raises(UusqlError, match="holds the input"):
        export(spark, "out", "out", force=True)
    with pytest.raises(InputError, match="no such file"):
        export(spark, "missing.csv", "out", force=True)
    assert source.exists()
    assert Path("out/part-0.parquet").exists()


@pytest.mark.spark
def test_what_spark_cannot_follow_is_refused_by_name(spark):
    with Recommender.from_ratings(SMALL) as local:
        local.set_step(
            "user_similarities", "SELECT 1 AS user_id, 2 AS neighbor_id, 1 AS similarity"
        )
        with pytest.raises(UusqlError, match="formula for user_similarities"):
            local.export_on_spark(spark, "out")
        with pytest.raises(UsageError, match="colour"):
            local.export_on_spark(spark, "out", model="popular", where="colour = 1")


def test_the_version_is_checked():
    with pytest.raises(UusqlError, match=r"needs 3\.5"):
        check_version("3.4.4")
    with pytest.raises(UusqlError, match=r"Connect uusql needs 4\.0"):
        check_version("3.5.5", connect=True)
    assert check_version("3.5.5-amzn-1") == check_version("4.3.0") == []
    assert "tested up to 4.3" in check_version("4.10.0")[0]


def test_what_is_missing_is_named(cli, small_db, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(Path.cwd()))
    assert "install" in cli("export out --engine spark").err
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "[spark]" in cli("export out --engine spark").err
