"""Starts Spark for the command line, and sets any session up for a job."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from uusql.core.errors import UusqlError
from uusql.core.wording import Note

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_OLDEST, _NEWEST = (3, 5), (4, 3)
_OLDEST_CONNECT = (4, 0)  # before that it takes no Arrow table
_TASKS_PER_CORE = 8
_QUIET = Path(__file__).with_name("log4j2.properties")
PARTITIONS = "spark.sql.shuffle.partitions"
_SETTINGS = {
    # What the SQL means must not depend on the session.
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    # A join makes a hundred rows of each that it reads, so a task must read little.
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.files.maxPartitionBytes": "4m",
    "spark.sql.files.openCostInBytes": "64k",
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "4m",
    "spark.sql.adaptive.coalescePartitions.minPartitionSize": "256k",
    # Then the rows of a popular item stay spread over tasks, or are split among them.
    "spark.sql.autoBroadcastJoinThreshold": "32m",
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "8m",
    "spark.sql.adaptive.skewJoin.skewedPartitionFactor": "2",
    "spark.sql.adaptive.forceOptimizeSkewedJoin": "true",
    # These spare a large join a shuffle and a sort.
    "spark.sql.requireAllClusterKeysForCoPartition": "false",
    "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": "64m",
}


@contextmanager
def spark_session(master: str, memory: int | None = None) -> Iterator["SparkSession"]:
    """`memory` is the driver's, in bytes, which on a local master is all that Spark has."""
    package = find_spec("pyspark")
    if package is None or package.origin is None:
        raise UusqlError("no_pyspark")
    java_home = os.environ.get("JAVA_HOME")
    has_java = shutil.which("java", path=str(Path(java_home, "bin")) if java_home else None)
    if not (has_java or master.startswith("sc://")):
        raise UusqlError("no_java")
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    # It would print each error as JSON, beside our own words for it.
    logging.getLogger("SQLQueryContextLogger").disabled = True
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
        if master.startswith("sc://"):
            session = SparkSession.builder.remote(master).create()
        else:
            builder = SparkSession.builder.appName("uusql").master(master)
            session = builder.config(map=dict(config)).getOrCreate()
    except (PySparkException, ImportError, _java_error()) as error:
        raise UusqlError("cannot_start_spark", master=master, cause=_first_line(error)) from error
    try:
        yield session
    finally:
        session.stop()


def is_connect(spark: "SparkSession") -> bool:
    return "connect" in type(spark).__module__


def check_version(version: str, *, connect: bool = False) -> list[str]:
    """Refuses a Spark that is too old, and returns a note about one that is too new."""
    release = tuple(map(int, re.findall(r"\d+", version)[:2]))
    least = _OLDEST_CONNECT if connect else _OLDEST
    oldest, newest = (".".join(map(str, each)) for each in (least, _NEWEST))
    if release < least:
        code = "connect_too_old" if connect else "spark_too_old"
        raise UusqlError(code, version=version, oldest=oldest)
    return [Note("spark_untested", version=version, newest=newest)] if release > _NEWEST else []


@contextmanager
def configured(spark: "SparkSession") -> Iterator[int]:
    """Gives a session the job's settings for as long as that runs. Yields the cluster's cores."""
    # A range has a partition for each core, and Spark Connect has no other way to tell.
    cores = spark.sql("SELECT spark_partition_id() FROM range(20000) ORDER BY id DESC").first()
    count = cores[0] + 1 if cores else 1
    tasks = {
        PARTITIONS: str(_TASKS_PER_CORE * count),
        "spark.sql.adaptive.coalescePartitions.minPartitionNum": str(4 * count),
    }
    with changed(spark, _SETTINGS | tasks):
        yield count


@contextmanager
def changed(spark: "SparkSession", settings: dict[str, str]) -> Iterator[None]:
    before = {name: spark.conf.get(name, None) for name in settings}
    try:
        for name, value in settings.items():
            spark.conf.set(name, value)
        yield
    finally:
        for name, old in before.items():
            if old is None:
                spark.conf.unset(name)
            else:
                spark.conf.set(name, old)


@contextmanager
def spark_errors() -> Iterator[None]:
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, _java_error()) as error:
        raise UusqlError("spark", text=_first_line(error)) from error


def _first_line(error: BaseException) -> str:
    return str(getattr(error, "java_exception", error)).strip().splitlines()[0][:400]


def _java_error() -> type[Exception]:
    from py4j.protocol import Py4JError

    return Py4JError  # type: ignore[no-any-return]
