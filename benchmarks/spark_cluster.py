"""Spark with executors in processes of their own, on Linux: python benchmarks/spark_cluster.py

Name any of `equality`, `learned`, `default` and `skew` to run only those.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import duckdb
from environment import WORK, print_table, ratings_csv

from uusql import Recommender
from uusql.spark import export, session, train
from uusql.spark.session import spark_session

OUT, LOCAL = str(WORK / "spark-out"), WORK / "duckdb-out.parquet"
BROADCAST = "spark.sql.autoBroadcastJoinThreshold"
# A user has about ten events, all in one aisle of 100 items. The aisles grow in number.
SHOP = """
WITH visits AS (
    SELECT
        range AS id,
        CAST(floor($events / 10 * pow(share(range, 1), 1.3)) AS BIGINT) AS user_id
    FROM range($events)
)
SELECT
    user_id,
    user_id % ($events // 50000) * 100 + floor(100 * pow(share(id, 3), 2.5))::BIGINT AS item_id,
    TIMESTAMP '2024-01-01' + to_seconds(CAST(share(id, 4) * 3e7 AS BIGINT)) AS time
FROM visits
"""


class Cost(NamedTuple):
    seconds: float
    """Of processor time, in this process and all below it."""
    shuffled: int


def shop(events: int, *, skewed: bool = False) -> Path:
    """With `skewed`, a tenth of the events are of one item, and a tenth are one user's."""
    path = WORK / f"shop-{events}{'-skewed' * skewed}.parquet"
    if not path.exists():
        with duckdb.connect() as con:
            con.execute("CREATE MACRO share(id, salt) AS hash(concat(id, ':', salt)) / 2 ** 64")
            con.execute(f"CREATE TABLE events AS {SHOP}", {"events": events})
            if skewed:
                con.execute("UPDATE events SET item_id = 0 WHERE rowid % 10 = 0")
                con.execute("UPDATE events SET user_id = 0 WHERE rowid % 10 = 1")
            con.table("events").write_parquet(str(path))
    return path


def descendants(process: int) -> list[int]:
    found = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):  # a thread has just ended
            found += map(int, listing.read_text().split())
    return [each for child in found for each in (child, *descendants(child))]


def processor_time() -> float:
    ticks = 0
    for process in (os.getpid(), *descendants(os.getpid())):
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def members(sequence) -> list:
    return [sequence.apply(index) for index in range(sequence.size())]


def executors(spark) -> list:
    return members(spark.sparkContext._jsc.sc().statusStore().executorList(False))


def cost(spark, job: Callable[[], object]) -> Cost:
    def shuffled() -> int:
        time.sleep(1)  # Spark's figures trail its tasks
        return sum(executor.totalShuffleWrite() for executor in executors(spark))

    before, start = shuffled(), processor_time()
    job()
    return Cost(processor_time() - start, shuffled() - before)


def on_duckdb(source: Path, **options) -> float:
    start = time.process_time()
    with Recommender.from_ratings(source) as recommender:
        recommender.export(LOCAL, force=True, **options)
    return time.process_time() - start


def check(what: str, key: str = "user_id, rank", same: str = "item_id", near: str = "score"):
    both = f"'{OUT}/*.parquet' a FULL JOIN '{LOCAL}' b USING ({key})"
    differs = f"a.{same} IS DISTINCT FROM b.{same} OR abs(a.{near} - b.{near}) > 1e-9"
    query = f"SELECT count(*), count(*) FILTER ({differs}), max(abs(a.{near} - b.{near}))"
    rows, wrong, most = duckdb.sql(f"{query} FROM {both}").fetchall()[0]
    print(f"{what}: {wrong} of {rows:,} differ from DuckDB's; largest gap {most:.0e}", flush=True)
    if wrong:
        sys.exit(1)


def kill_an_executor(spark) -> None:
    while sum(executor.activeTasks() for executor in executors(spark)) < 2:
        time.sleep(0.05)
    for process in descendants(os.getpid()):
        if b"ExecutorBackend" in Path(f"/proc/{process}/cmdline").read_bytes():
            return os.kill(process, signal.SIGKILL)


def equality(spark) -> None:
    if "UUSQL_RETAIL_DATA" not in os.environ:
        sys.exit("set UUSQL_RETAIL_DATA to the Online Retail log, as Parquet")
    source = Path(os.environ["UUSQL_RETAIL_DATA"]).absolute()
    killer = threading.Thread(target=kill_an_executor, args=[spark], daemon=True)

    def progress(label: str, done: int, total: int) -> None:
        if label == "Finding neighbors" and done == total:
            killer.start()

    with Recommender.from_ratings(source) as recommender:
        train(spark, source.as_uri(), OUT, force=True, progress=progress)
        assert any(not executor.isActive() for executor in executors(spark))
        weights = recommender.sql("FROM item_weights").to_arrow()
        duckdb.from_arrow(weights).write_parquet(str(LOCAL))
        check("Weights, with an executor killed", "item_id, neighbor_id", "item_id", "weight")
        recommender.export(LOCAL, force=True)
        recommender.train(weights=OUT)
        recommender.export_on_spark(spark, OUT, force=True)
        check("Lists from those weights")


def learned(spark) -> None:
    """The last row is planned as a far larger job would be, which cannot broadcast its weights."""
    rows = []
    for events, settings in ((10**6, {}), (10**7, {}), (10**6, {BROADCAST: "256k"})):
        source = shop(events)
        local = on_duckdb(source)
        with patch.dict(session._SETTINGS, settings):
            spent = cost(spark, partial(export, spark, source.as_uri(), OUT, force=True))
        check(f"{events:,} events: {local:.0f} s, {spent}")
        figures = f"{local:.0f} s", f"{spent.seconds:.0f} s", f"{spent.seconds / local:.1f}"
        rows.append([f"{events:,}", *figures, f"{spent.shuffled / 2**20:,.0f} MiB"])
    print_table(["Events", "DuckDB", "Spark", "Ratio", "Shuffle"], rows)


def default(spark) -> None:
    source, users = ratings_csv("1m"), range(1, 1001)
    local = on_duckdb(source, users=users)
    spent = cost(spark, lambda: export(spark, source, OUT, force=True, users=users))
    check("The default model")
    figures = f"{local:.0f} s", f"{spent.seconds:.0f} s", f"{spent.shuffled / 2**20:,.0f} MiB"
    print_table(["Users", "DuckDB", "Spark", "Shuffle"], [[f"{len(users):,}", *figures]])


def skew(spark) -> None:
    """Planned as for 8 cores. Counts the processor time of every task."""
    store, gateway = spark.sparkContext._jsc.sc().statusStore(), spark.sparkContext._gateway

    def stages() -> set[tuple[int, int]]:
        listed = store.stageList(None, False, False, gateway.new_array(gateway.jvm.double, 0), None)
        return {(each.stageId(), each.attemptId()) for each in members(listed)}

    source, before = shop(10**6, skewed=True), stages()
    spark.conf.set("spark.sql.leafNodeDefaultParallelism", 8)
    export(spark, source.as_uri(), OUT, force=True)
    spark.conf.unset("spark.sql.leafNodeDefaultParallelism")
    tasks = [task for stage in stages() - before for task in members(store.taskList(*stage, 9999))]
    metrics = [task.taskMetrics() for task in tasks]
    times = [each.get().executorCpuTime() / 1e9 for each in metrics if each.isDefined()]
    print(f"Skewed: {len(times)} tasks took {sum(times):.0f} s, and the longest {max(times):.1f} s")


def main() -> None:
    parts = {each.__name__: each for each in (equality, learned, default, skew)}
    WORK.mkdir(exist_ok=True)
    with spark_session("local-cluster[2,1,2048]") as spark:
        for name in sys.argv[1:] or parts:
            parts[name](spark)


if __name__ == "__main__":
    main()
