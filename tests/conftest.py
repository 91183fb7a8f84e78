import json
import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import shop_events
from tests.support import SMALL, parquet_rows
from uusql import Recommender
from uusql.cli.run import run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
_COURSE = os.environ.get("UUSQL_COURSE_DATA") and Path(os.environ["UUSQL_COURSE_DATA"]).absolute()
_RETAIL = os.environ.get("UUSQL_RETAIL_DATA") and Path(os.environ["UUSQL_RETAIL_DATA"]).absolute()


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("UUSQL_DB", raising=False)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process."""

    def call(line, *more):
        code = run([*shlex.split(line), *map(str, more)])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def small_db_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("small") / "uusql.duckdb"
    items = [{"id": item, "title": f"Film {item}", "year": 1980 + item} for item in range(10, 17)]
    with Recommender(path, write=True) as recommender:
        recommender.load(SMALL, items=items)
    return path


@pytest.fixture
def small_db(small_db_template):
    """./uusql.duckdb, with five users and six items."""
    return Path(shutil.copy(small_db_template, "uusql.duckdb"))


@pytest.fixture(scope="session")
def sample():
    with Recommender.sample() as recommender:
        yield recommender


@pytest.fixture(scope="session")
def course_folder():
    if not _COURSE:
        pytest.skip("UUSQL_COURSE_DATA does not name the course's data folder")
    return _COURSE


@pytest.fixture(scope="session")
def retail_file():
    if not _RETAIL:
        pytest.skip("UUSQL_RETAIL_DATA does not name the Online Retail log as Parquet")
    return _RETAIL


@pytest.fixture(scope="session")
def course_db(course_folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "course.duckdb"
    with Recommender(path, write=True) as recommender:
        recommender.load(course_folder)
    return path


@pytest.fixture(scope="session")
def spark():
    pytest.importorskip("pyspark", reason="pyspark is not installed (the extra `spark`)")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java, and none is installed")
    from uusql.spark.session import spark_session

    # On tiny data, compiling takes far longer than running.
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    if os.environ.get("UUSQL_SPARK_CONNECT"):
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        builder = SparkSession.builder.remote("local[1]").config("spark.ui.enabled", "false")
        started = builder.config("spark.connect.grpc.binding.address", "127.0.0.1").getOrCreate()
    else:
        started = spark_session("local[1]")
    with started as session:
        session.conf.set("spark.sql.codegen.wholeStage", "false")
        session.conf.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        yield session


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=pytest.mark.spark)])
def exported(request):
    """Exports all users' lists from ratings, on each engine in turn."""

    def export(ratings, n, options):
        with Recommender.from_ratings(ratings) as recommender:
            if request.param == "duckdb":
                recommender.export("out.parquet", n, **options)
            else:
                recommender.export_on_spark(
                    request.getfixturevalue("spark"), "out.parquet", n, **options
                )
        return parquet_rows("out.parquet")

    return export


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    """A small log with the learned model, for tests to copy."""
    path = tmp_path_factory.mktemp("shop") / "shop.duckdb"
    items = [{"item_id": item, "title": f"Mug {item}", "stock": item % 3} for item in range(30)]
    with Recommender(path, write=True) as recommender:
        recommender.load(shop_events(), items=items)
    return path
