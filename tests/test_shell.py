"""The file in DuckDB's own shell: attached, backed up, and asked through the macros."""

import json
import subprocess

import pytest

from tests.logs import made_log, shop
from tests.support import near, stock_shell


def answer(database, sql):
    return json.loads(stock_shell(database, sql))


def alike(rows):
    return [{k: near(v) if isinstance(v, float) else v for k, v in row.items()} for row in rows]


@pytest.fixture(params=["ratings", "events"])
def either(request):
    if request.param == "ratings":
        return request.getfixturevalue("small_db")
    with shop(made_log(1), "uusql.duckdb") as recommender:
        recommender.configure(model="learned", trend=1, fallback="popular")
    return "uusql.duckdb"


def test_an_attached_file_and_a_restored_backup_answer_alike(cli, either):
    rows = answer(either, "FROM recommend(1);")
    assert rows
    attached = f"ATTACH '{either}' AS rec; CREATE TABLE predictions AS SELECT 1;"
    assert answer(":memory:", f"{attached} FROM rec.recommend(1);") == alike(rows)
    stock_shell(either, "EXPORT DATABASE 'backup';")
    stock_shell("restored.duckdb", "IMPORT DATABASE 'backup';")
    assert answer("restored.duckdb", "FROM recommend(1);") == alike(rows)
    assert cli("recommend 1 --format json --db restored.duckdb").json == alike(rows)
    assert "replaced" not in cli("steps --db restored.duckdb").out


def test_a_restored_backup_is_a_database_like_the_first(cli, small_db):
    rows = cli("recommend 1 --format json").json
    stock_shell(small_db, "EXPORT DATABASE 'backup';")
    small_db.unlink()
    stock_shell(small_db, "IMPORT DATABASE 'backup';")
    assert cli("recommend 1 --format json").json == alike(rows)
    assert "replaced" not in cli("steps").out
    assert cli("config set similarity msd").code == 0
    assert (
        answer(small_db, "FROM recommend(1);")
        == alike(cli("recommend 1 --format json").json)
        != rows
    )


@pytest.mark.parametrize(("kind", "id"), [("user", 1), ("item", 10)])
def test_the_macros_for_similar_equal_the_command(cli, small_db, kind, id):
    rows = cli(f"similar {kind} {id} -n 2 --format json").json
    assert answer(small_db, f"FROM similar_{kind}s({id}, n := 2);") == alike(rows) != []


@pytest.mark.parametrize(
    "call", ["recommend(77)", "predict(77, [10])", "explain_score(77, 10)", "similar_users(77)"]
)
def test_a_macro_says_why_an_unknown_user_has_no_rows(small_db, call):
    with pytest.raises(subprocess.CalledProcessError) as failed:
        stock_shell(small_db, f"FROM {call};")
    assert "unknown user 77" in failed.value.stderr


@pytest.mark.parametrize("settings", ["model bias", "preset accurate", "fallback bias blend on"])
def test_a_macro_answers_for_strangers_where_the_command_does(cli, small_db, settings):
    cli(f"config set {settings}")
    for call, command in (
        ("recommend(77)", "recommend 77"),
        ("predict(77, [10, 99])", "predict 77 10 99"),
        ("predict(1, [12, 99])", "predict 1 12 99"),
    ):
        assert cli("sql --format json", f"FROM {call}").json == alike(
            cli(f"{command} --format json").json
        )
