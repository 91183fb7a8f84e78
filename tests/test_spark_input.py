"""Input that Spark's own readers get wrong. Each test runs on both engines."""

import os
from datetime import datetime
from pathlib import Path

import duckdb
import pytest

from tests.test_layouts import saved
from uusql import InputError, Recommender
from uusql.core.progress import silent
from uusql.ingest.sources import Reader
from uusql.spark.inputs import Inputs, empty_database
from uusql.spark.session import configured
from uusql.spark.work import Work

HEADER = "user,item,rating,time\nann,tea,1,\n"
ANN = ("ann", "tea", 1, None)


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=pytest.mark.spark)])
def read(request):
    """The ratings that count. Spark is given an address, as for a file on a cluster."""

    def on_duckdb(path, **reading):
        with Recommender.from_ratings(path, **reading) as recommender:
            return sorted(recommender.sql("FROM current_ratings").rows)

    def on_spark(path, **reading):
        spark = request.getfixturevalue("spark")
        spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
        with (
            configured(spark),
            Work(spark, "out") as work,
            empty_database() as live,
            live.database.session() as session,
            Reader(live.database, session) as reader,
        ):
            data = Inputs(work, live, reader, silent).read(f"file:{path.absolute()}", None, reading)
            rows = data.events.selectExpr("*", "CAST(rated_at AS STRING)").collect()
        assert spark.conf.get("spark.sql.session.timeZone") == "Asia/Tokyo"
        return sorted((*row[:3], row[-1] and datetime.fromisoformat(row[-1])) for row in rows)

    return on_duckdb if request.param == "duckdb" else on_spark


@pytest.fixture(params=["csv", "parquet"])
def file_of(request):
    """Spark parses the cells of Parquet itself, and leaves text to `load`."""

    def make(lines):
        path = saved("r.csv", HEADER + lines)
        if request.param == "parquet":
            duckdb.read_csv("r.csv", all_varchar=True).write_parquet("r.parquet")
        return path.with_suffix(f".{request.param}")

    return make


@pytest.mark.parametrize(
    ("line", "named"), [('bob,"jam,2\ncy,tea,3', "quote"), ("bob,jam,2,,,oops", "oops")]
)
def test_a_broken_line(read, line, named):
    with pytest.raises(InputError, match=f"^(file:.*)?r.csv, line 3: .*{named}"):
        read(saved("r.csv", f"{HEADER}{line}\n"))


def test_a_rating_with_a_letter(read, file_of):
    with pytest.raises(InputError, match="'4d'"):
        read(file_of("bob,jam,4d,\n"))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("user,item,rating\nann,tea,4\nTotal,tea,11\nbob,jam,5\n", "closing_total"),
        ("user,item,rating\nann,tea,4\nNULL,tea,1\n", "bad_row"),
        ("customer,sku,amount\nann,tea,$4\nann,tea,-$4\n", "paid_back"),
    ],
)
def test_a_row_that_is_not_what_it_seems(read, text, code):
    duckdb.read_csv(str(saved("r.csv", text)), all_varchar=True).write_parquet("r.parquet")
    with pytest.raises(InputError) as refused:
        read(Path("r.parquet"))
    assert refused.value.code == code


def test_times_and_texts(read, file_of):
    lines = """bob,x${y}z,2,3-Mar-98
bob,007,3,3 Mar 2020 10:00
bob,007,4,2020-03-03T11:00:00+02:00
cy,tea,1,
cy,tea,5,
 di ,tea,2,13.01.2020
"""
    assert read(file_of(lines)) == [
        ANN,
        ("bob", "007", 3, datetime(2020, 3, 3, 10)),
        ("bob", "x${y}z", 2, datetime(1998, 3, 3)),
        ("cy", "tea", 5, None),
        ("di", "tea", 2, datetime(2020, 1, 13)),
    ]


@pytest.mark.parametrize("name", ["r.csv", "10:30.csv", "_r.csv", "r[1].csv"])
def test_any_name_and_encoding(read, name):
    if os.environ.get("UUSQL_SPARK_CONNECT") and name[0] in "1_":
        pytest.skip("Spark Connect cannot open such a file on the cluster")
    path = saved(name, f"{HEADER}Zoë,€,2,\n", "cp1252")
    assert read(path, encoding="cp1252") == [("Zoë", "€", 2, None), ANN]


def test_typed_parquet(read):
    rows = "VALUES (12345678e0, 1, 3.7::FLOAT), (2e0, 1, 1::FLOAT)"
    time = "TIMESTAMP_NS '2020-03-03 10:00:00' AS time"
    duckdb.sql(f"SELECT *, {time} FROM ({rows}) AS t (user, item, rating)").write_parquet(
        "r.parquet"
    )
    moment = datetime(2020, 3, 3, 10)
    assert read(Path("r.parquet")) == [(2, 1, 1, moment), (12345678, 1, 3.7, moment)]
