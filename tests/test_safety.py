"""Nothing that was stored is lost, and no answer mixes two states."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support import SMALL, as_csv, near, stock_shell
from tests.test_changes import rating_of
from tests.test_database import run_sql
from tests.test_layouts import saved, stored
from uusql import InputError, Recommender, UusqlError
from uusql.engines import instance

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's locks and fork")


@pytest.mark.parametrize("title", ["naïve™", "Ærø", "µ", "“Ça”", "東京"])
def test_valid_utf8_stays_as_it_is(title):
    items = saved("items.csv", f"item_id,title\n10,{title}\n")
    assert stored(SMALL, "items", items=items) == [(10, title)]


def test_one_accent_does_not_bring_the_file_into_memory():
    rows = "".join(f"{n},{'x' * 1000},{n % 5}\n" for n in range(30_000))
    path = saved("r.csv", f"user,item,rating\n{rows}1,café,1\n")
    tracemalloc.start()
    try:
        recommender = Recommender.from_ratings(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert rating_of(recommender, 1, "café") == [1]


def test_text_in_two_encodings_is_refused():
    path = saved(
        "r.csv", "Zoë,1,1\n".encode() + b"ann,1,2\n" * 200_000 + "é,1,3\n".encode("cp1252")
    )
    with pytest.raises(InputError) as raised:
        stored(path)
    assert raised.value.code == "wrong_encoding"


@pytest.mark.parametrize("append", [False, True])
def test_the_last_undated_rating_counts_in_a_large_file(append):
    pairs = [(n // 100, n % 100) for n in range(300_000)]
    path = saved("r.csv", as_csv([(*pair, rating) for rating in (1, 5) for pair in pairs]))
    recommender = Recommender.from_ratings([(0, 0, 1), (0, 1, 2)])
    recommender.load(path, append=append, replace=not append, missing=list(range(90, 96)))
    counts = recommender.sql("SELECT rating, count(*) FROM current_ratings GROUP BY 1")
    assert counts.rows == [(5, 300_000)]


def can_write_elsewhere(path):
    script = f"import duckdb; duckdb.connect({str(path)!r})"
    return subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@on_linux
def test_a_second_reader_leaves_the_first_its_lock(small_db):
    with Recommender() as first:
        with Recommender() as second:
            assert second.recommend(1).rows == first.recommend(1).rows
        assert not can_write_elsewhere(small_db)
    assert can_write_elsewhere(small_db)


@on_linux
@pytest.mark.parametrize("action", ["copy", "load", "open"])
def test_a_writer_keeps_its_lock(small_db, action, monkeypatch):
    monkeypatch.setattr(instance, "LOCK_WAIT_SECONDS", 0)
    with Recommender(write=True) as writer:
        if action == "copy":
            shutil.copy(small_db, "copy.duckdb")
        elif action == "load":
            writer.load(small_db, table="ratings", append=True)
        else:
            with pytest.raises(UusqlError, match="open elsewhere"):
                Recommender()
        assert not can_write_elsewhere(small_db)
    assert can_write_elsewhere(small_db)


def test_an_open_transaction_is_an_error(cli, small_db):
    insert = "BEGIN; INSERT INTO ratings (user_id, item_id, rating) VALUES (9, 10, 3)"
    outcome = cli("sql --write", insert)
    assert (outcome.code, outcome.out) == (1, "")
    assert "COMMIT" in outcome.err
    assert cli("sql --write", f"{insert}; COMMIT").code == 0
    assert run_sql(small_db, "SELECT rating FROM ratings WHERE user_id = 9") == [(3,)]


def agreed_score(cli, db):
    """What the command and the macro both say."""
    asked = cli("predict 1 12 --format json").json[0]["score"]
    assert json.loads(stock_shell(db, "FROM predict(1, [12]);"))[0]["score"] == near(asked)
    return asked


def test_an_insert_into_a_replaced_table_counts(cli, small_db):
    cli("rate 1 11 2")
    stock_shell(
        small_db,
        """CREATE OR REPLACE TABLE ratings AS FROM ratings WHERE user_id <> 5;
        INSERT INTO ratings (user_id, item_id, rating) VALUES (1, 11, 5);""",
    )
    query = "SELECT rating FROM current_ratings WHERE user_id = 1 AND item_id = 11"
    assert run_sql(small_db, query) == [(5,)]
    before = agreed_score(cli, small_db)
    assert cli("rate 9 99 3").code == 0
    assert run_sql(small_db, query) == [(5,)]
    assert agreed_score(cli, small_db) == near(before)
    insert = "INSERT INTO ratings (user_id, item_id, rating) VALUES (8, 8, 1) RETURNING rated_at"
    assert run_sql(small_db, insert) != [(None,)]


def test_a_column_named_position_is_only_the_users(cli, small_db):
    stock_shell(
        small_db,
        """ALTER TABLE ratings ADD COLUMN position INTEGER DEFAULT 7;
        INSERT INTO ratings VALUES (1, 11, 1, NULL, 1);""",
    )
    changed = [(u, i, 1 if (u, i) == (1, 11) else r) for u, i, r in SMALL]
    expected = Recommender.from_ratings(changed).predict(1, 12)[0].score
    assert agreed_score(cli, small_db) == near(expected)
    assert cli("rate 1 11 2").code == 0
    query = "SELECT rating, position FROM ratings WHERE user_id = 1 AND item_id = 11"
    assert run_sql(small_db, query) == [(2, 1)]


@pytest.mark.parametrize("column", ["user_id", "item_id"])
def test_altered_ids_are_refused_until_repaired(cli, small_db, column):
    before = agreed_score(cli, small_db)
    stock_shell(
        small_db,
        f"""ALTER TABLE ratings ALTER {column} TYPE VARCHAR;
        INSERT INTO ratings (user_id, item_id, rating) VALUES (77, 77, 3);
        UPDATE ratings SET {column} = 'x' WHERE rating = 3 AND user_id = '77';""",
    )
    assert "uusql repair" in cli("predict 1 12").err
    assert cli("repair").code == 0
    assert agreed_score(cli, small_db) == near(before)


def test_altering_through_uusql_repairs_at_once():
    recommender = Recommender.from_ratings(SMALL)
    recommender.sql("ALTER TABLE ratings ALTER user_id TYPE VARCHAR")
    recommender.sql("UPDATE ratings SET user_id = 'ann' WHERE user_id = '1'")
    expected = near(Recommender.from_ratings(SMALL).predict(1, 12)[0].score)
    assert recommender.sql("FROM predict('ann', [12])")[0].score == expected
    assert recommender.predict("ann", 12)[0].score == expected


@pytest.mark.parametrize(
    "change", ["DROP TABLE uusql_history", "CREATE OR REPLACE TABLE items AS SELECT 'x' AS item_id"]
)
def test_the_other_tables_can_be_repaired(cli, small_db, change):
    before = agreed_score(cli, small_db)
    run_sql(small_db, change)
    assert "uusql repair" in cli("predict 1 12").err
    assert cli("repair").code == 0
    assert agreed_score(cli, small_db) == near(before)


def test_a_lost_column_is_named(cli, small_db):
    run_sql(small_db, "ALTER TABLE ratings RENAME rating TO stars")
    for command in ("predict 1 12", "rate 1 12 3", "repair"):
        assert "lacks the column rating" in cli(command).err
    assert cli("sql --write 'ALTER TABLE ratings RENAME stars TO rating'").code == 0
    assert cli("predict 1 12").code == 0
    run_sql(small_db, "DROP TABLE ratings; DROP TABLE items")
    assert cli("load --replace", saved("r.csv", as_csv(SMALL))).code == 0


@pytest.mark.parametrize("kind", ["INDEX", "UNIQUE INDEX"])
def test_the_users_index_survives(cli, small_db, kind):
    run_sql(small_db, f"CREATE {kind} mine ON ratings (user_id, item_id)")
    saved("r.csv", as_csv([*SMALL, (1, 10, 2)]))
    for command in ("rate 1 10 1", "rate ann 10 3", "load r.csv --append", "load r.csv --replace"):
        outcome = cli(command)
        assert outcome.code == 0, outcome.err
        assert run_sql(small_db, "SELECT index_name FROM duckdb_indexes()") == [("mine",)]


@pytest.mark.parametrize("change", ["rate ann 10 3", "load r.csv --append"])
def test_text_ids_can_follow_plain_sql(cli, small_db, change):
    saved("r.csv", "user,item,rating\nann,x,3\n")
    run_sql(small_db, "INSERT INTO ratings (user_id, item_id, rating) VALUES (1, 11, 1)")
    outcome = cli(change)
    assert "user ids were integers and are now text" in outcome.err
    assert run_sql(small_db, "SELECT user_id, rating FROM uusql_history") == [("1", 3)]


def test_text_ids_can_replace_the_sample():
    with Recommender.sample() as recommender:
        summary = recommender.load([("ann", "tea", 1), ("bob", "jam", 2)], replace=True)
        assert [note.code for note in summary.notes] == ["ids_now_text"] * 2
        assert not recommender.sql("FROM items")


def test_an_answer_comes_from_one_state():
    states = [SMALL, [(user, item, 10 * rating) for user, item, rating in SMALL]]

    def answers(recommender):
        return recommender.predict(1, 12)[0].score, recommender.recommend(1)[0].score

    expected = [score for each in states for score in answers(Recommender.from_ratings(each))]
    shared, done = Recommender.from_ratings(SMALL), threading.Event()

    def ask():
        seen = set(answers(shared))
        while not done.is_set():
            seen |= set(answers(shared))
        return seen

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(ask) for _ in range(3)]
        try:
            for turn in range(1, 9):
                shared.load(states[turn % 2], replace=True)
        finally:
            done.set()
    for score in set().union(*(asker.result() for asker in askers)):
        assert near(score) in expected


def test_readers_go_on_while_a_load_reads_its_input():
    recommender, seen = Recommender.from_ratings(SMALL), []

    def rows():
        with ThreadPoolExecutor(1) as pool:
            seen.append(pool.submit(recommender.info).result()["ratings"])
        yield from SMALL[:3]

    recommender.load(rows(), replace=True)
    assert (seen, recommender.info()["ratings"]) == ([len(SMALL)], 3)


def test_revisions_rise_only_for_what_may_have_changed():
    recommender = Recommender.from_ratings(SMALL)

    def raised_by(action, *arguments, **options):
        with recommender._database.reading() as state:
            before = state.revisions
        action(*arguments, **options)
        with recommender._database.reading() as state:
            return {part for part, number in state.revisions.items() if number > before[part]}

    assert raised_by(recommender.configure, k=5) == set()
    assert raised_by(recommender.sql, "FROM ratings") == set()
    assert raised_by(recommender.rate, 1, 12, 3) == {"ratings"}
    assert raised_by(recommender.load, items=[(10, "Ten")]) == {"items"}
    assert raised_by(recommender.sql, "CREATE TABLE t (x INT)") == {"ratings", "items", "other"}


def test_nan_in_parquet_is_refused(cli, small_db):
    rows = {"user": [1, 2, 3], "item": [12, 11, 12], "rating": [1.0, float("nan"), 3.0]}
    pq.write_table(pa.table(rows), "r.parquet")
    for command in ("load r.parquet --replace", "evaluate --test r.parquet"):
        outcome = cli(command)
        assert outcome.code == 1
        assert "row 2: the rating 'nan'" in outcome.err


@pytest.mark.parametrize("form", ["arrow", "polars", "parquet"])
def test_zoned_nanoseconds(form):
    times = pa.array([1_600_000_000_000_001_000] * 2, pa.timestamp("ns", "Europe/Paris"))
    table = pa.table({"user": [1, 2], "item": [1, 1], "rating": [1, 2], "time": times})
    pq.write_table(table, "r.parquet")
    source = {"arrow": table, "polars": pl.from_arrow(table), "parquet": "r.parquet"}[form]
    assert stored(source)[0][3] == datetime(2020, 9, 13, 12, 26, 40, 1)


@on_linux
@pytest.mark.parametrize("write", [False, True])
def test_a_forked_child_never_harms_its_parent(small_db, write):
    script = f"""
        import os, signal, sys
        from uusql import Recommender, UusqlError

        recommender = Recommender(write={write}, threads=4)
        answer = recommender.recommend(1).rows
        if not (child := os.fork()):
            signal.alarm(30)
            try:
                recommender.recommend(1)
            except UusqlError as error:
                print(error.code)
            recommender.close()
            with Recommender({"':memory:'" if write else ""}) as own:
                own.load({SMALL}, items=[(10, "")]) if {write} else None
                print(own.recommend(1)[0].score == answer[0][-1])
            sys.exit()
        print(os.waitpid(child, 0)[1], recommender._instance.folder.exists())
        print(recommender.recommend(1).rows == answer)
    """
    Path("scratch").mkdir()
    options = {"env": os.environ | {"TMPDIR": "scratch"}, "capture_output": True, "text": True}
    outcome = subprocess.run([sys.executable, "-uc", textwrap.dedent(script)], **options)
    assert outcome.stdout.split() == ["forked", "True", "0", "True", "True"], outcome.stderr
    assert not list(Path("scratch").glob("uusql-*"))


def test_the_shell_imports_nothing_from_the_folder_and_gets_its_limits(small_db):
    saved("signal.py", "open('ran', 'w')")
    command = [sys.executable, "-P", "-m", "uusql", "shell", "--memory-limit", "1Gi"]
    query = "SELECT current_setting('memory_limit');"
    outcome = subprocess.run(command, input=query, capture_output=True, encoding="utf-8")
    assert not Path("ran").exists()
    assert (outcome.returncode, "1.0 GiB" in outcome.stdout) == (0, True), outcome.stderr


def test_the_shell_is_optional(cli, small_db, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb_cli", None)
    monkeypatch.setenv("PATH", "")
    assert "extra `shell`" in cli("shell").err


@on_linux
def test_links_are_followed_and_loops_named(cli):
    Path("link.duckdb").symlink_to("real.duckdb")
    assert cli("load --db link.duckdb", saved("r.csv", as_csv(SMALL))).code == 0
    assert Path("link.duckdb").is_symlink()
    assert run_sql("real.duckdb", "SELECT count(*) FROM ratings") == [(len(SMALL),)]
    Path("loop.csv").symlink_to("loop.csv")
    for command in ("export loop.csv --db link.duckdb", "load r.csv --db loop.csv"):
        assert "leads back to itself" in cli(command).err


def test_duckdbs_candidates_are_shown(cli, small_db):
    assert "for_items" in cli("sql 'FROM predict(1)'").err


def test_a_rating_outlasts_a_process_that_never_closes(small_db):
    script = "import os, uusql; r = uusql.Recommender(write=True); r.rate(1, 12, 2); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    with Recommender() as recommender:
        assert rating_of(recommender, 1, 12) == [2]
