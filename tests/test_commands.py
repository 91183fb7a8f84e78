"""The command line: its messages, formats and use of the sample."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pytest

from tests.support import COMMAND, near, process, stock_shell
from tests.test_layouts import saved
from uusql import Recommender
from uusql.cli.app import COMMANDS


@pytest.mark.parametrize(
    ("command", "code", "named"),
    [
        ("predict 99 10", 1, "unknown user 99"),
        ("recommend 1 01", 1, "unknown user 01"),
        ("similar item 99", 1, "unknown item 99"),
        ("load nowhere.csv --append", 1, "nowhere.csv"),
        ("predict --pairs nowhere.csv", 1, "nowhere.csv"),
        ("info --db nowhere.duckdb", 1, "nowhere.duckdb"),
        ("export no/where.csv", 1, "does not exist"),
        ("sql 'DELETE FROM ratings'", 1, "--write"),
        ("sql 'FROM nothing'", 1, "nothing"),
        ("evaluate --last 1", 1, "no dates"),
        ("predict 1", 2, "items"),
        ("predict 1 10 --bogus", 2, "--bogus"),
        ("predict 1 10 -k 0", 2, "--neighbors"),
        ("predict 1 10 -k 1", 2, "--min-neighbors"),
        ("predict 1 10 --min-similarity nan", 2, "--min-similarity"),
        ("predict 1 10 --model svd", 2, "svd"),
        ("predict 1 10 --model bias -k 5", 2, "--neighbors needs --model"),
        ("predict 1 10 --implicit --similarity msd", 2, "msd"),
        ("predict 1 10 --memory-limit lots", 2, "--memory-limit"),
        ("recommend 1 -n 0", 2, "-n"),
        ("recommend 1 --no-blend --blend-weight 0.5", 2, "--blend-weight"),
        ("recommend 1 --where 'colour = 1'", 2, "year"),
        ("recommend", 2, "name a user"),
        ("export out.txt", 2, ".parquet"),
        ("export out.csv --master local", 2, "--engine spark"),
        ("evaluate --folds 3 --holdout 0.2", 2, "--folds and --holdout"),
        ("evaluate --metrics auc", 2, "auc"),
        ("config set colour red", 2, "colour"),
        ("rate 1 10 good", 2, "good"),
        ("download ml-2m --replace", 2, "ml-100k"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(cli, small_db, command, code, named):
    outcome = cli(command)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1)
    assert named in outcome.err


@pytest.mark.parametrize("command", ["", *(name for group in COMMANDS.values() for name in group)])
def test_help_shows_no_python_types(cli, command):
    assert "--help" in (shown := cli(f"{command} --help").out)
    assert "<bool>" not in shown
    assert "<list[" not in shown


def test_the_sample_is_not_advised_into_other_ratings(cli, small_db):
    assert "name a new file with --db" in (said := cli("download sample").err)
    assert "--append" not in said


def test_no_score_comes_with_its_reason(cli, small_db):
    assert cli("predict 1 16 99 12 --min-neighbors 9").out.splitlines()[1:] == [
        "  12 (Film 12): no score: too few neighbors: 2, and a score needs 9",
        "  16 (Film 16): no score: nobody has rated this item",
        "  99: no score: unknown item",
    ]
    assert cli("predict 1 99 --format json").json == [
        {"user_id": 1, "item_id": 99} | dict.fromkeys(["title", "prediction", "score", "neighbors"])
    ]


def test_the_fallback_answers_and_says_so(cli, small_db):
    assert "(bias fallback)" in cli("predict 99 10 --fallback bias").out
    assert cli("predict 1 12 --fallback bias --format json").json[0]["source"] == "user"


def test_pairs_keep_their_order_and_count_the_unknown(cli, small_db):
    outcome = cli("predict --format csv --pairs", saved("p.csv", "2,11\nann,10\n1,12\n2,11\n"))
    rows = list(csv.DictReader(io.StringIO(outcome.out)))
    assert [row["user_id"] for row in rows] == ["2", "ann", "1", "2"]
    assert "1 pair: unknown user" in outcome.err


@pytest.mark.parametrize(
    "command",
    [
        "predict 1 12 14",
        "predict --pairs p.csv",
        "recommend 1 2 --blend --where 'year > 1990' --exclude p.csv",
        "recommend --ratings me.csv --preset accurate",
        "explain 1 12",
        "similar item 10 11 --similarity jaccard",
        "search film",
    ],
)
def test_show_sql_gives_the_answer_in_the_shell(cli, small_db, command):
    saved("p.csv", "user,item\n2,11\n1,12\n")
    saved("me.csv", "10,5\n13,1\n")
    answer = cli(f"{command} --format json").json
    assert answer
    shown = json.loads(stock_shell(small_db, cli(f"{command} --show-sql").out))
    assert shown == [
        {k: near(v) if isinstance(v, float) else v for k, v in r.items()} for r in answer
    ]


def test_the_sample_answers_only_text_and_leaves_nothing(cli):
    outcome = cli("predict 320 260 153")
    assert outcome.out.startswith("predictions for user 320:\n  153 (Batman Forever (1995)): 2.747")
    assert "sample" in outcome.err
    for command in ("predict 320 260 --format json", "export out.csv", "rate 1 1 1"):
        assert cli(command).code == 1
    assert cli("info --sample --format json").json[0]["ratings"] == 100_004
    assert not list(Path().iterdir())


def test_settings_stack(cli, small_db):
    def settings():
        return {row["setting"]: row["value"] for row in cli("config --format json").json}

    cli("config set similarity msd k 7")
    assert (settings()["similarity"], settings()["neighbors"]) == ("msd", 7)
    with Recommender() as recommender:
        stacked = recommender.settings(preset="top-n", k=3)
    assert (stacked.similarity, stacked.neighbors, stacked.implicit) == ("cosine", 3, True)
    cli("config reset k")
    assert (settings()["similarity"], settings()["neighbors"]) == ("msd", 30)
    cli("config reset")
    assert settings()["similarity"] == "cosine"


HOSTILE = [
    "o'b\"; DROP TABLE ratings; --",
    "{{ 7 * 7 }}",
    "[bold]x[/bold]",
    "\x1b[2Jx\x07",
    "a\\b%_&<",
    "x\ny",
]


def test_users_text_stays_text(cli):
    database = "it's [a] {{ b }};.duckdb"
    ratings = [
        (u, i, (3 * a + b * b) % 5)
        for a, u in enumerate(HOSTILE)
        for b, i in enumerate(HOSTILE)
        if a != b
    ]
    with Recommender(database, write=True) as recommender:
        recommender.load(ratings, items=[{"id": item, "title": item} for item in HOSTILE])
    for text in HOSTILE:
        options = ("--preset", "accurate", "--db", database)
        row = cli("recommend --format json", text, *options).json[0]
        assert (row["user_id"], row["item_id"], row["title"]) == (text,) * 3
        shown = stock_shell(database, cli("predict --show-sql", text, text, *options).out)
        assert json.loads(shown)[0]["score"] == near(row["score"])
        printed = (
            cli("explain", text, text, *options).out
            + cli("unrate", text, text, "--db", database).err
        )
        assert printed.replace("\n", "").isprintable()
        assert text in printed or not text.isprintable()


def test_the_shell_is_read_only_unless_asked(small_db):
    assert "Film 12" in process("shell", input="FROM predict(1, [12]);").stdout
    assert process("shell", input="DELETE FROM ratings;").returncode == 1
    assert process("shell", "--write", input="DELETE FROM ratings;").returncode == 0


def test_a_closed_pipe_is_quiet():
    command = [*COMMAND, "sql", "FROM ratings"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read().count("\n") == 1  # the note about the sample
