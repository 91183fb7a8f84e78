"""Spark with executors in processes of their own: python benchmarks/spark_cluster.py

Checks the export against DuckDB's while an executor is killed, then measures how work grows.
"""

import os
import signal
import subprocess
import sys
import threading
import time

import duckdb
from environment import WORK, print_table, ratings_csv

from uusql import Recommender
from uusql.spark import export
from uusql.spark.session import spark_session

OUT, LOCAL = str(WORK / "spark-out"), WORK / "duckdb-out.parquet"
BLOCK = 100


def check(what: str) -> None:
    both = f"'{OUT}/*.parquet' a FULL JOIN '{LOCAL}' b USING (user_id, rank)"
    differs = "a.item_id IS DISTINCT FROM b.item_id OR abs(a.score - b.score) > 1e-9"
    rows, wrong = duckdb.sql(
        f"SELECT count(*), count(*) FILTER ({differs}) FROM {both}"
    ).fetchall()[0]
    print(f"{what}: {rows:,} rows, {wrong} differ from DuckDB's", flush=True)
    if wrong:
        sys.exit(1)


def executors(spark) -> list:
    listing = spark.sparkContext._jsc.sc().statusStore().executorList(False)
    return [listing.apply(index) for index in range(listing.size())]


def kill_an_executor(spark) -> None:
    while not sum(executor.activeTasks() for executor in executors(spark)):
        time.sleep(0.1)
    ours = f"CoarseGrainedExecutorBackend.*{spark.sparkContext.applicationId}"
    os.kill(int(subprocess.check_output(["pgrep", "-f", ours]).split()[0]), signal.SIGKILL)


def equality(spark) -> None:
    killer = threading.Timer(3, kill_an_executor, [spark])

    def progress(label: str, done: int, total: int) -> None:
        if done == 1:
            killer.start()

    sample = ratings_csv("sample")
    Recommender.from_ratings(sample).export(LOCAL, force=True)
    export(spark, str(sample), OUT, force=True, block_users=250, progress=progress)
    killer.join()
    assert any(not executor.isActive() for executor in executors(spark))
    check("sample, all users, an executor killed in the second block")

    course = ratings_csv("course").parent
    for blend in (False, True):
        Recommender.from_ratings(course).export(LOCAL, force=True, users=[320], blend=blend)
        export(spark, str(course), OUT, force=True, users=[320], blend=blend)
        check(f"course, user 320, blend {blend}")


def growth(spark, name: str) -> list[str]:
    """The second of two blocks, so that the shared steps are not counted."""
    marks = []

    def progress(label: str, done: int, total: int) -> None:
        if done == 1 or label.startswith("Writing"):
            time.sleep(1)  # Spark's figures trail its tasks
            shuffled = sum(executor.totalShuffleWrite() for executor in executors(spark))
            marks.append((time.perf_counter(), shuffled))

    start, users = time.perf_counter(), range(1, 2 * BLOCK + 1)
    export(
        spark,
        str(ratings_csv(name)),
        OUT,
        force=True,
        users=users,
        block_users=BLOCK,
        progress=progress,
    )
    (first, before), (second, after) = marks
    block = second - first - 1
    per_user = [f"{block / BLOCK * 1000:.0f} ms", f"{(after - before) / BLOCK / 2**20:.2f} MiB"]
    return [name, f"{first - start - 1 - block:.0f} s", *per_user]


def main() -> None:
    with spark_session("local-cluster[2,1,2048]") as spark:
        equality(spark)
        rows = [growth(spark, name) for name in ("100k", "1m")]
    print_table(["Data", "Shared steps", "Time per user", "Shuffle per user"], rows)


if __name__ == "__main__":
    main()
