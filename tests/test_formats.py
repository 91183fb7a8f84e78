"""Files that each format's release wrote: they open, and are migrated whole or not at all."""

import gzip
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from tests.support import SMALL, near
from tests.test_database import FIXTURES, run_sql
from uusql import Recommender

DB = Path("uusql.duckdb")


def unpack(name):
    content = (FIXTURES / name).read_bytes()
    DB.write_bytes(gzip.decompress(content) if name.endswith(".gz") else content)


def answers():
    with Recommender() as recommender:
        rated = recommender.sql("FROM current_ratings ORDER BY ALL")
        users = sorted(set(rated.column("user_id")))[:5]
        rows = [(*row[:4], round(row.score, 9)) for row in recommender.recommend(users)]
        notes = recommender.sql("FROM my_notes").rows
        return recommender.info()["format"], (rated.rows, rows, notes, recommender.settings())


def check_migration():
    content, (found, before) = DB.read_bytes(), answers()
    assert (found, DB.read_bytes()) == (1, content)
    assert before[1]
    with Recommender(write=True) as recommender:
        recommender.configure()
    assert answers() == (2, before)


@pytest.mark.parametrize("name", ["format-1.duckdb", "format-1-implicit.duckdb.gz"])
def test_format_1_answers_the_same_once_migrated(name):
    unpack(name)
    check_migration()


def test_the_course_data_in_format_1(course_db):
    unpack("format-1.duckdb")
    with duckdb.connect(DB) as con:
        con.execute(
            f"""ATTACH '{course_db}' AS course (READ_ONLY);
            DELETE FROM ratings;
            INSERT INTO ratings FROM course.ratings;
            INSERT INTO ratings (user_id, item_id) SELECT user_id, item_id FROM ratings LIMIT 9"""
        )
    check_migration()


def test_a_migrated_log_takes_guests_and_repeats():
    unpack("format-1-implicit.duckdb.gz")
    rows = [("ann", "tea", "2020-01-10"), ("ann", "tea", "2020-02-01"), (None, "tea", "2020-02-01")]
    with Recommender(write=True) as recommender:
        summary = recommender.load(rows, append=True)
    assert (summary.repeated, summary.guests, summary.events, summary.ratings) == (1, 1, 11, 8)


def test_a_failed_write_does_not_migrate(cli):
    unpack("format-1.duckdb")
    assert cli("unrate 99 99").code == 1
    assert answers()[0] == 1


def test_format_2_with_ratings():
    unpack("format-2.duckdb.gz")
    expected = Recommender.from_ratings(SMALL).predict(1, 12, k=3, min_neighbors=1)[0].score
    with Recommender(write=True) as recommender:
        assert recommender.predict(1, 12)[0].score == near(expected)
        recommender.rate(1, 11, 4)
    past = "SELECT rating FROM uusql_history WHERE user_id = 1 AND item_id = 11"
    assert run_sql(DB, past) == [(3,), (2,), (3,)]


def test_format_2_with_events():
    unpack("format-2-events.duckdb.gz")
    with Recommender(write=True) as recommender:
        assert recommender.recommend("ann", min_neighbors=1)[0][2:4] == ("ham", "Ham")
        recommender.rate("cy", "jam")
        assert recommender.info()["ratings"] == 4
    assert run_sql(DB, "SELECT count(*), sum(quantity) FROM ratings") == [(7, 5)]


# Each line of input has a new child migrate the file. That spares starting Python twenty times.
MIGRATOR = """
import os, signal, sys, time
from uusql import Recommender

for line in sys.stdin:
    reading, writing = os.pipe()
    if not (child := os.fork()):
        with Recommender(write=True) as recommender:
            os.write(writing, b"!")
            recommender.rate(1, 12, 2)
        os._exit(0)
    os.read(reading, 1)
    start = time.monotonic()
    if line.strip():
        time.sleep(float(line))
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    print(time.monotonic() - start, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_kills_during_a_migration_lose_nothing():
    def contents():
        with duckdb.connect(DB, read_only=True) as con:
            queries = (
                "SELECT value FROM uusql_meta WHERE name = 'format'",
                "SELECT user_id, item_id, rating FROM current_ratings ORDER BY ALL",
                "SELECT table_name FROM duckdb_tables() ORDER BY ALL",
                "FROM my_notes",
            )
            return [con.execute(query).fetchall() for query in queries]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", MIGRATOR], **pipes) as migrator:

        def migrate(kill_after=""):
            Path(f"{DB}.wal").unlink(missing_ok=True)
            unpack("format-1.duckdb")
            print(kill_after, file=migrator.stdin, flush=True)
            return float(migrator.stdout.readline())

        unpack("format-1.duckdb")
        old, duration, new = contents(), migrate(), contents()
        assert (old[0], new[0]) == ([("1",)], [("2",)])
        for moment in range(20):
            migrate(duration * (moment + 3) / 20)
            assert contents() in (old, new)
