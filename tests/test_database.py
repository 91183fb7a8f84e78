"""The file: its format, its locks, the user's own things in it, and crashes."""

import json
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest

from tests import forked
from tests.support import SMALL, as_csv, near, process, stock_shell
from tests.test_layouts import saved
from uusql import Recommender
from uusql.engines import instance
from uusql.plans.macros import MACROS
from uusql.store.formulas import RELEASED_VIEWS

FIXTURES = Path(__file__).parent / "fixtures"


def run_sql(path, sql):
    with duckdb.connect(path) as con:
        return con.execute(sql).fetchall()


def test_format_1_opens_whole(cli):
    shutil.copy(FIXTURES / "format-1.duckdb", "uusql.duckdb")
    expected = Recommender.from_ratings(SMALL).predict(1, 12, k=3, min_neighbors=1)[0].score
    row = cli("predict 1 12 --format json").json[0]
    assert (row["title"], row["score"]) == ("Film 12", near(expected))
    assert cli("rate 6 10 3").code == 0
    assert run_sql("uusql.duckdb", "FROM my_notes") == [("kept",)]
    assert run_sql("uusql.duckdb", "SELECT count(*) FROM ratings WHERE rating IS NULL") == [(1,)]


def test_every_view_and_macro_has_a_comment(small_db):
    query = """SELECT view_name, comment FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT function_name, comment FROM duckdb_functions() WHERE NOT internal"""
    comments = dict(run_sql(small_db, query))
    assert set(comments) >= {*RELEASED_VIEWS, *MACROS}
    assert all("ne row" in text for name, text in comments.items() if "uusql_" not in name)


@pytest.mark.parametrize(
    "view", ["user_similarities", "neighbors", "predictions", "blended_recommendations"]
)
def test_a_filter_on_the_user_reaches_the_self_join(sample, view):
    def largest(node):
        children = map(largest, node.get("children", []))
        return max([node.get("intermediate_rows", 0), *children])

    query = f"EXPLAIN (ANALYZE, FORMAT json) FROM {view} WHERE user_id = 320"
    plan = json.loads(sample.sql(query)[0][1])
    # All users would make 5.8 million rows in the self-join alone.
    assert 1000 < largest({"children": plan["operator"]}) <= 100_004


def test_a_new_version_refreshes_its_views_and_no_others(cli, small_db):
    run_sql(
        small_db,
        """UPDATE uusql_meta SET value = '0.0.1' WHERE name = 'views_by';
        DROP MACRO TABLE predict; DROP VIEW user_means; CREATE TABLE user_means AS SELECT 7""",
    )
    before = small_db.read_bytes()
    assert cli("info").code == 0
    assert small_db.read_bytes() == before
    assert cli("repair").code == 0
    assert run_sql(small_db, "SELECT count(score) FROM predict(1, [12])") == [(1,)]
    assert run_sql(small_db, "SELECT count(*) > 0 FROM recommendations") == [(True,)]
    assert run_sql(small_db, "FROM user_means") == [(7,)]


@pytest.mark.parametrize(
    "command", ["info", "load r.csv --replace", "rate 1 1 1", "sql --write 'SELECT 1'"]
)
@pytest.mark.parametrize("kind", ["newer", "text", "theirs"])
def test_foreign_files_are_refused_untouched(cli, small_db, kind, command):
    saved("r.csv", as_csv(SMALL))
    if kind == "newer":
        run_sql(small_db, "UPDATE uusql_meta SET value = '3' WHERE name = 'format'")
    elif kind == "text":
        small_db.write_text("my notes\n" * 5000)
    else:
        small_db.unlink()
        run_sql(small_db, "CREATE TABLE ratings AS SELECT 1 AS mine")
    before = small_db.read_bytes()
    outcome = cli(command)
    assert outcome.code == 1
    assert ("upgrade uusql" if kind == "newer" else "not a uusql database") in outcome.err
    assert small_db.read_bytes() == before


def test_loading_beside_the_users_own_tables(cli):
    run_sql(
        "uusql.duckdb",
        "CREATE TABLE votes AS FROM (VALUES (1, 2, 3), (1, 3, 4)) v (user_id, item_id, rating)",
    )
    for mode in ("", "--replace", "--append"):
        assert "2 ratings" in cli(f"load uusql.duckdb --table votes {mode}").out
    assert len(run_sql("uusql.duckdb", "FROM votes")) == 2


def test_readers_share_the_file_and_a_holder_is_named(cli, small_db, monkeypatch):
    monkeypatch.setattr(instance, "LOCK_WAIT_SECONDS", 0.2)
    shell = [sys.executable, "-m", "duckdb_cli", "-readonly", "-list", "-noheader", small_db]
    with subprocess.Popen(
        shell, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as holder:
        holder.stdin.write("SELECT 'ready';\n")
        holder.stdin.flush()
        while "ready" not in holder.stdout.readline():
            pass
        assert cli("predict 1 12").code == 0
        assert re.search(r"in use by duckdb\S* \(PID \d+\).*\.quit", cli("rate 1 12 3").err)
    assert cli("rate 1 12 3").code == 0


def many_ratings(name, first_user, users=2_500):
    rng = random.Random(first_user)
    rows = [
        (first_user + u, i, rng.randint(1, 5))
        for u in range(users)
        for i in rng.sample(range(200), 20)
    ]
    return saved(name, as_csv(rows))


WRITES = {
    "load --replace": ["load", "new.csv", "--replace"],
    "load --append": ["load", "new.csv", "--append"],
    "export": ["export", "out.csv", "--force", "--model", "bias"],
    "export --table": ["export", "--table", "lists", "--force", "--model", "bias"],
}


def state():
    with Recommender() as recommender:
        tables = ("current_ratings", "lists", "mine", "similar_items(1)")
        counts = [recommender.sql(f"SELECT count(*) FROM {table}").rows for table in tables]
    return counts, Path("out.csv").read_text().count("\n")


@pytest.fixture
def restore():
    """Sets up a database and an export, and returns what puts them back."""
    many_ratings("new.csv", 10_000)
    with Recommender(write=True) as recommender:
        recommender.load(many_ratings("old.csv", 0, users=400))
        recommender.sql("CREATE TABLE mine AS SELECT 1; CREATE TABLE lists AS SELECT 1")
    saved("out.csv", "old\n")
    files = {path: path.read_bytes() for path in Path().iterdir()}

    def put_back():
        Path("uusql.duckdb.wal").unlink(missing_ok=True)
        for path, content in files.items():
            path.write_bytes(content)

    return put_back


@pytest.mark.parametrize("write", WRITES)
def test_a_kill_leaves_the_old_state_or_the_new(restore, write, tmp_path_factory):
    def run(seconds=None):
        start = time.monotonic()
        writer = forked.start(WRITES[write], {"TMPDIR": folder})
        writer.join(seconds)
        writer.kill()
        writer.join()
        assert seconds or writer.exitcode == 0
        return time.monotonic() - start

    folder, old = str(tmp_path_factory.mktemp("killed")), state()
    forked.start(["--version"], {}).join()  # the first fork waits for the imports
    duration, new = run(), state()
    assert new != old
    rng = random.Random(write)
    for _ in range(20):
        restore()
        run(duration * rng.uniform(0.2, 1))
        assert state() in (old, new)
    run()
    assert state() == new


@pytest.mark.parametrize("write", WRITES)
def test_a_full_disk_leaves_the_old_state(restore, write):
    resource = pytest.importorskip("resource")
    old = state()
    outcome = process(
        *WRITES[write], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2)
    )
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert state() == old
    assert process(*WRITES[write]).returncode == 0


def test_the_file_does_not_grow_with_use(small_db):
    with Recommender(write=True) as recommender:
        sizes = []
        for round_number in range(12):
            recommender.load(SMALL, replace=True)
            recommender.configure(k=5 + round_number)
            sizes.append(small_db.stat().st_size)
    assert sizes[-1] <= 2 * sizes[1]
    assert json.loads(stock_shell(small_db, "SELECT count(*) AS n FROM ratings;")) == [
        {"n": len(SMALL)}
    ]
