"""What the design promises: models as parts, plans as data, and messages as codes."""

import ast
import json
import re
import tomllib
from pathlib import Path

import pytest

import uusql
from tests.support import made_ratings, near, parquet_rows
from tests.test_layouts import saved
from tests.toy import Toy
from uusql import Recommender
from uusql.core.facts import Facts
from uusql.core.wording import texts
from uusql.engines.duck import DuckFrame
from uusql.graph.narrowing import Narrowed
from uusql.models import FAMILIES
from uusql.models.settings import Settings
from uusql.models.wiring import model_graph

SOURCES = {
    path: path.read_text(encoding="utf-8") for path in Path(uusql.__file__).parent.rglob("*.py")
}


def test_a_family_from_one_module_works_in_every_command(cli, small_db, monkeypatch):
    monkeypatch.setitem(FAMILIES, "toy", Toy())
    score = near(10 / 3 + 0.5)  # item 12 is rated 3, 2 and 5
    saved("pairs.csv", "user,item\n1,12\n")
    saved("me.csv", "item,rating\n10,5\n")
    assert cli("predict 1 12 --model toy --bonus 0.5 --format json").json[0]["score"] == score
    assert "--bonus needs --model" in cli("predict 1 12 --bonus 1").err
    assert cli("config set model toy bonus 0.5").code == 0
    for command in (
        "predict --pairs pairs.csv",
        "recommend 1",
        "recommend --ratings me.csv --where 'year = 1992'",
        "explain 1 12",
        "sql 'FROM recommend(1)'",
        "sql 'FROM explain_score(1, 12)'",
    ):
        rows = cli(f"{command} --format json").json
        assert [row["score"] for row in rows if row["item_id"] == 12] == [score], command
    cli("export out.parquet")
    assert [row[4] for row in parquet_rows("out.parquet") if row[0] == 1 and row[2] == 12] == [
        score
    ]
    assert "toy_scores" in cli("steps").out
    assert cli("evaluate --folds 2 --format json").json[0]["model"] == "toy"
    assert cli("tune --bonus 0,9 --format json").json[0]["bonus"] == 0
    for command in ("similar item 10", "recommend 1 --blend", "recommend 1 --show-plan", "info"):
        assert cli(command).code == 0


def test_only_a_familys_own_module_tests_its_name():
    for path, source in SOURCES.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Compare) and getattr(node.left, "attr", "") == "model":
                words = [each for part in node.comparators for each in ast.walk(part)]
                assert not any(isinstance(each, ast.Constant) for each in words), path


def test_an_unknown_name_is_an_error():
    graph = model_graph(Settings(), Facts(), {})
    with pytest.raises(LookupError, match="user_mean"):
        Narrowed(graph).giving(user_mean=None)


def test_a_plan_is_printed_and_not_run(cli, small_db):
    plan = cli("export --show-plan --model item").out
    assert "item_means, once, and kept" in plan
    assert "answer, in blocks of askers" in plan
    assert [path.name for path in Path().iterdir()] == [small_db.name]


@pytest.mark.parametrize("options", [{}, {"model": "item"}], ids=["users", "items"])
def test_pruning_keeps_most_candidates_from_being_sorted(monkeypatch, options):
    recommender = Recommender.from_ratings(made_ratings(1, users=300, items=300))
    options = options | {"k": 5}
    users, fetched, local = list(range(25, 95, 7)), [], DuckFrame.local

    def counting(frame, name, sql):
        table = local(frame, name, sql)
        fetched.extend(frame.rows(f"SELECT count(*) FROM {table}")[0] * name.endswith("fetched"))
        return table

    monkeypatch.setattr(DuckFrame, "local", counting)
    monkeypatch.setattr("uusql.plans.lists.MEDIUM_JOB", 0)
    recommender.recommend(users, **options)
    candidates = recommender.recommend(users, show_sql=True, **options)[0].sql.split(
        "), neighbors AS"
    )[0]
    side = options.get("model", "user")
    rows = recommender.sql(
        f"{candidates}) SELECT count(*) FROM {side}_candidates WHERE user_id IN {tuple(users)}"
    )
    assert 0 < sum(fetched) < rows[0][0] / 4


def test_no_two_messages_share_a_code():
    files = Path(uusql.__file__).with_name("core").glob("messages/*.toml")
    assert sum(len(tomllib.loads(file.read_text("utf-8"))) for file in files) == len(texts())


def test_every_message_is_used_and_python_is_never_told_a_flag():
    code = "\n".join(SOURCES.values())
    codes = {name.removeprefix("http_").removesuffix("_plain") for name in texts()}
    assert [name for name in codes if json.dumps(name) not in code] == []
    with pytest.raises(uusql.UsageError) as refused:
        Settings().family.check(Settings(min_neighbors=40))
    assert (refused.value.code, refused.value.fields) == (
        "too_many_required",
        {"fewest": 40, "most": 30},
    )
    assert str(refused.value).startswith("min_neighbors=40 is more than k=30")
    command_only = re.compile(r"<[^<>|]*\|")
    assert [name for name, text in texts().items() if " --" in command_only.sub("", text)] == []
