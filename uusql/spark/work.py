"""The folder in which a job keeps its tables, so that a later run can go on from them.

A table is a folder of Parquet files. It is whole only if a marker, written after it, names the
files that it holds now.
"""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Self

from uusql.graph.quoting import Sql
from uusql.spark.files import as_pattern, files_of, visible
from uusql.spark.session import PARTITIONS, changed

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.types import StructType

_WHOLE = ".whole-"
_BYTES_PER_TASK = 2**24


class Work:
    def __init__(self, spark: "SparkSession", out: str) -> None:
        self.spark, self.files = spark, files_of(spark)
        self.root = self.files.qualified(out) + ".uusql-partial"
        self._views: dict[str, int] = {}
        """With the bytes of each, where those are known."""
        self._unmarked: set[str] = set()
        self._is_used = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for name in self._views:
            self.spark.catalog.dropTempView(name)
        if not self._is_used:
            return
        if failure and any(_WHOLE in name for name in self.files.listing(self.root) or ()):
            for folder in list(self._unmarked):
                self.delete(folder)
        else:
            self.files.delete(self.root)

    def new_folder(self, group: str) -> str:
        self._is_used = True
        self._unmarked.add(folder := f"{self.root}/{group}/{uuid.uuid4().hex}")
        return folder

    def mark(self, folder: str) -> None:
        self.files.write_text(f"{folder}{_WHOLE}{_digest(self._parts(folder))}", "whole")
        self._unmarked.discard(folder)

    def whole_folders(self, group: str) -> list[str]:
        """Those of a group that can be trusted. What is left of any other is deleted."""
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for path, size in visible(self.files.listing(f"{self.root}/{group}")).items():
            name, _, below = path.partition("/")
            found[name][below] = size
        whole = []
        for name in sorted(name for name in found if _WHOLE not in name):
            if f"{name}{_WHOLE}{_digest(found[name])}" in found:
                whole.append(f"{self.root}/{group}/{name}")
            else:
                self.delete(f"{self.root}/{group}/{name}")
        return whole

    def read(self, folders: Iterable[str], schema: "StructType | None" = None) -> "DataFrame":
        """A known schema spares Spark a job."""
        reader = self.spark.read.schema(schema) if schema else self.spark.read
        return reader.option("recursiveFileLookup", "true").parquet(*map(as_pattern, folders))

    def view(self, frame: "DataFrame", name: str = "") -> Sql:
        name = f"uusql_{name or uuid.uuid4().hex}"
        self._views[name] = 0
        frame.createOrReplaceTempView(name)
        return Sql(name)

    def table(self, folders: Sequence[str], schema: "StructType | None") -> Sql:
        name = self.view(self.read(folders, schema))
        self._views[name] = sum(sum(self._parts(folder).values()) for folder in folders)
        return name

    def sized_for(self, sql: str) -> AbstractContextManager[None]:
        """Splits a statement so finely that a task's part of any of its tables fits in memory."""
        largest = max((size for name, size in self._views.items() if name in sql), default=0)
        tasks = max(int(self.spark.conf.get(PARTITIONS) or 1), largest // _BYTES_PER_TASK)
        return changed(self.spark, {PARTITIONS: str(tasks)})

    def delete(self, folder: str) -> None:
        self.files.delete(folder)
        self._unmarked.discard(folder)

    def _parts(self, folder: str) -> dict[str, int]:
        return visible(self.files.listing(folder))


def _digest(files: dict[str, int]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
