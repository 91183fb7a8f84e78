import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import fastexcel
import pytest

from tests.support import COMMAND, SMALL, close_lists, lists_of, parquet_rows
from tests.test_layouts import saved
from uusql import Recommender, UusqlError

TITLES = {10: "=1+1", 11: "+x", 12: "@y", 13: "-z", 14: "a;'b\"{{ c }}\x1b[1m", 15: "007"}


def rows_in(path):
    if path.endswith("parquet"):
        return parquet_rows(path)
    if path.endswith("xlsx"):
        return fastexcel.read_excel(path).load_sheet(0).to_polars().rows()
    with Path(path).open(encoding="utf-8", newline="") as file:
        if path.endswith("jsonl"):
            return [tuple(json.loads(line).values()) for line in file]
        return [
            (int(u), int(r), int(i), t, float(s)) for u, r, i, t, s in list(csv.reader(file))[1:]
        ]


@pytest.mark.parametrize("suffix", ["parquet", "csv", "jsonl", "xlsx"])
def test_each_format_holds_the_lists_and_keeps_text_text(suffix):
    recommender = Recommender.from_ratings([*SMALL, (6, 16, 1)], items=[*TITLES.items(), (16, "x")])
    summary = recommender.export(f"out.{suffix}", model="bias")
    rows = rows_in(f"out.{suffix}")
    assert lists_of(rows) == close_lists(lists_of(recommender.recommend(range(1, 7), model="bias")))
    guard = "'" if suffix == "csv" else ""
    expected = {item: guard + title if item < 14 else title for item, title in TITLES.items()}
    assert {row[2]: row[3] for row in rows} == expected | {16: "x"}
    assert bool(summary.notes) == (suffix == "csv")
    assert [path.name for path in Path().iterdir()] == [f"out.{suffix}"]


@pytest.mark.parametrize(
    ("user", "passes"),
    [("-5", True), ("@ann", True), ("=A1", False), ("-2+3", False), ("@SUM(1)", False)],
)
def test_ids_are_never_altered_in_csv(cli, user, passes):
    with Recommender(write=True) as recommender:
        recommender.load([*SMALL, (user, 10, 3)])
    for command in (
        "export out.csv --model popular",
        f"recommend --model popular --format csv -- '{user}'",
    ):
        outcome = cli(command)
        if passes:
            assert f"\n{user},1," in outcome.out + Path("out.csv").read_text()
        else:
            assert (outcome.code, outcome.out) == (1, "")
            assert "parquet" in outcome.err


def test_nothing_is_replaced_unasked(cli, small_db):
    saved("out.csv", "mine")
    cli("sql --write 'CREATE TABLE Mine AS SELECT 1; CREATE VIEW seen AS SELECT 1'")
    for target in ("out.csv", "--table mine"):
        assert "--force" in cli(f"export {target}").err
        assert cli(f"export {target} --force").code == 0
    for name in ("ratings", "Items", "recommendations", "uusql_meta", "seen"):
        assert "another name" in cli(f"export --table {name} --force").err
    small_db.rename("db.parquet")
    assert "database itself" in cli("export db.parquet --db db.parquet --force").err


def test_too_many_rows_for_a_sheet_are_refused_at_the_start(sample):
    with pytest.raises(UusqlError, match="a sheet holds"):
        sample.export("out.xlsx", 2000)


def test_unknown_users_in_a_list_are_a_note(cli, small_db):
    outcome = cli("export out.parquet --users", saved("users.txt", "1\n77\nann\n"))
    assert "2 unknown users" in outcome.err
    assert set(lists_of(rows_in("out.parquet"))) == {1}


def test_a_table_answers_lookups(small_db):
    with Recommender(write=True) as recommender:
        recommender.export(table="it's mine", model="popular")
        assert (
            recommender.lookup(1, "it's mine").rows
            == recommender.recommend(1, model="popular").rows
        )
        assert len(recommender.lookup("1", "it's mine", n=1)) == 1
        assert not recommender.lookup("01", "it's mine")


@pytest.mark.parametrize("kind", ["user", "item"])
def test_similar_for_all(kind):
    recommender = Recommender.from_ratings(SMALL)
    recommender.export_similar(kind, table="near", n=2)
    similar = getattr(recommender, f"similar_{kind}s")
    ids = sorted({row[kind == "item"] for row in SMALL})
    assert recommender.sql("FROM near").rows == [row for id in ids for row in similar(id, 2).rows]


def test_show_sql_gives_the_same_rows(cli, small_db):
    cli("export out.parquet --blend")
    with Recommender() as recommender:
        shown = recommender.sql(cli("export --blend --show-sql").out)
    assert lists_of(shown) == close_lists(lists_of(rows_in("out.parquet")))


@pytest.mark.parametrize("change", [None, "ratings", "settings"])
def test_an_export_resumes_only_if_nothing_changed(change):
    def stop(label, done, total):
        if done > 100:
            raise KeyboardInterrupt

    with Recommender.sample() as recommender:
        users = range(1, 400)
        recommender.progress = stop
        with pytest.raises(KeyboardInterrupt):
            recommender.export("out.parquet", users=users, preset="top-n")
        assert not Path("out.parquet").exists()
        recommender.progress = lambda *_: None
        if change == "ratings":
            recommender.rate(1, 1, 5)
        options = {"preset": "top-n", "k": 50 if change == "settings" else None}
        summary = recommender.export("out.parquet", users=users, **options)
        expected = close_lists(lists_of(recommender.recommend(users, **options)))
    assert any("resumed" in note for note in summary.notes) == (change is None)
    assert lists_of(rows_in("out.parquet")) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="sends a Unix signal")
def test_ctrl_c_ends_an_export_quietly():
    command = [*COMMAND, "export", "out.csv", "--sample", "--preset", "accurate"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as exporter:
        while not Path(".out.csv.uusql-partial").exists() and exporter.poll() is None:
            time.sleep(0.05)
        exporter.send_signal(signal.SIGINT)
        assert exporter.stderr.read() == "stopped; the same command goes on from here\n"
    assert exporter.returncode == 130
    assert not Path("out.csv").exists()
