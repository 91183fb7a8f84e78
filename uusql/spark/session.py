"""Starts Spark for the command line."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from uusql.core.errors import UusqlError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@contextmanager
def spark_session(master: str, memory: int | None = None) -> Iterator["SparkSession"]:
    """`memory` is the driver's, in bytes, which on a local master is all that Spark has."""
    package = find_spec("pyspark")
    if package is None or package.origin is None:
        raise UusqlError(
            "Spark needs pyspark; install uusql with its extra: pip install '.[spark]'"
        )
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(java_home, "bin")) if java_home else None):
        raise UusqlError(
            "Spark needs Java 17 or later; install one, such as OpenJDK, or set JAVA_HOME"
        )
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    config = {
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": f"{(memory or 2**31) // 2**20}m",
        "spark.driver.extraJavaOptions": f"-Dlog4j2.configurationFile={_QUIET.as_uri()}",
    }
    if master.startswith("local"):
        # Nothing on this machine needs to be reached from another.
        config |= dict.fromkeys(("spark.driver.bindAddress", "spark.driver.host"), "127.0.0.1")
        config["spark.ui.enabled"] = "false"
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        # A local cluster launches its executors from these.
        os.environ.setdefault("SPARK_HOME", str(Path(package.origin).parent))
        os.environ.setdefault("SPARK_SCALA_VERSION", "2.13")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        builder = SparkSession.builder.appName("uusql").master(master)
        session = builder.config(map=dict(config)).getOrCreate()
    except (PySparkException, _java_error()) as error:
        raise UusqlError(f"cannot start Spark on {master}: {first_line(error)}") from error
    try:
        yield session
    finally:
        session.stop()


@contextmanager
def spark_errors() -> Iterator[None]:
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, _java_error()) as error:
        raise UusqlError(f"Spark: {first_line(error)}") from error


def first_line(error: BaseException) -> str:
    return str(getattr(error, "java_exception", error)).strip().splitlines()[0][:400]


def _java_error() -> type[Exception]:
    from py4j.protocol import Py4JError

    return Py4JError  # type: ignore[no-any-return]


_QUIET = Path(__file__).with_name("log4j2.properties")
