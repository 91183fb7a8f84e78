"""Every example in the docs runs, in an empty folder for each page."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import Server
from tests.support import stock_shell
from uusql.cli.app import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "sql/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def bash(script):
    if sys.platform == "win32" or not shutil.which("bash"):
        pytest.skip("the examples are written for bash")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-e"],
        input=script,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def on_its_engine(page):
    marks = [pytest.mark.spark] if page.name == "spark.md" else []
    return pytest.param(page, marks=marks, id=str(page.relative_to(ROOT)))


@pytest.mark.parametrize(
    "page",
    [on_its_engine(page) for page in PAGES if any(kind != "text" for kind, _ in blocks(page))],
)
def test_examples_run(page, request):
    names = {"spark": request.getfixturevalue("spark")} if page.name == "spark.md" else {}
    for kind, code in blocks(page):
        if kind == "bash":
            assert bash(code)
        elif kind == "sql":
            assert "{" in stock_shell("uusql.duckdb", code)
        elif kind == "python":
            exec(code, names)


def test_the_examples_that_need_a_server():
    """They are marked `console`, and the first of them starts it."""
    if not shutil.which("curl"):
        pytest.skip("the examples need curl")
    page = blocks(ROOT / "docs/serving.md")
    bash(next(code for kind, code in page if kind == "bash"))
    start, *scripts = [code for kind, code in page if kind == "console"]
    with Server(Path("uusql.duckdb"), *shlex.split(start)[2:]) as server:
        said = bash("\n".join(scripts).replace("http://127.0.0.1:8000", server.url))
    assert said.count('{"rows":[{') == 3
    assert "copied the database" in said


def test_the_readmes_first_answer():
    (_, commands), (_, answer), *_ = blocks(ROOT / "README.md")
    assert bash(commands.splitlines()[0].removeprefix("uv run ")) == answer


def test_the_examples_in_the_help_run(cli):
    cli("download sample")
    for group in COMMANDS.values():
        for name, command in group.items():
            example = command.__doc__.partition("Example: uusql ")[2].strip()
            if example and name not in ("load", "download", "tune"):
                assert cli(example).code == 0, example


def test_the_commands_page_is_current():
    made = runpy.run_path(str(ROOT / "docs/make_commands.py"))
    assert made["PAGE"].read_text(encoding="utf-8") == made["page"](), "run docs/make_commands.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]*)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
