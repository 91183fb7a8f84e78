"""An export's folders on whatever file system the cluster sees, and its temporary views."""

import re
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from uusql.core.errors import UusqlError
from uusql.graph.quoting import Sql

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


class Store:
    """Work is kept in `OUT.uusql-partial` until the result takes the place of `OUT`."""

    def __init__(self, spark: "SparkSession", out: str, force: bool) -> None:
        self.spark, self.label, self.force = spark, out, force
        self._out = self.path(self.qualified(out))
        self._files = self.files(self._out)
        self.work = f"{self._out.toString()}.uusql-partial"
        self._views: list[str] = []
        self._check_free()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in self._views:
            self.spark.catalog.dropTempView(name)

    def path(self, text: str) -> Any:
        jvm: Any = self.spark.sparkContext._jvm
        return jvm.org.apache.hadoop.fs.Path(text)

    def qualified(self, text: str) -> str:
        """A full address. The JVM stays in the folder where it started, so it cannot be asked."""
        path = self.path(text)
        if self.files(path).getScheme() == "file" and not path.isAbsolute():
            path = self.path(str(Path(text).absolute()))
        return str(self.files(path).makeQualified(path).toString())

    def files(self, path: Any) -> Any:
        return path.getFileSystem(self.spark.sparkContext._jsc.hadoopConfiguration())

    def view(self, frame: "DataFrame") -> Sql:
        self._views.append(name := f"uusql_{uuid.uuid4().hex}")
        frame.createTempView(name)
        return Sql(name)

    def read(self, name: str) -> "DataFrame":
        return self.spark.read.parquet(as_pattern(f"{self.work}/{name}"))

    def has(self, name: str) -> bool:
        return bool(self._files.exists(self.path(f"{self.work}/{name}")))

    def write(self, name: str, frame: "DataFrame") -> None:
        """A step is there whole, under its name, or not at all."""
        unfinished = f"{self.work}/unfinished"
        frame.write.mode("overwrite").parquet(unfinished)
        self.move("unfinished", name)

    def upload(self, name: str, file: Path) -> "DataFrame":
        target = self.path(f"{self.work}/{name}")
        self._files.copyFromLocalFile(False, True, self.path(str(file)), target)
        return self.read(name)

    def move(self, name: str, new_name: str) -> None:
        self.delete(new_name)
        target = self.path(f"{self.work}/{new_name}")
        self._files.mkdirs(target.getParent())
        self._rename(self.path(f"{self.work}/{name}"), target)

    def delete(self, name: str = "") -> None:
        self._files.delete(self.path(f"{self.work}/{name}"), True)

    def refuse_as_input(self, files: list[str]) -> None:
        out = self._out.toUri().getRawPath()
        if any(re.match(rf"\w+:(//[^/]*)?{re.escape(out)}(/|$)", file) for file in files):
            raise UusqlError(f"{self.label} holds the input; export to another path")

    def publish(self, name: str) -> None:
        self._check_free()
        if self._files.exists(self._out):
            self.delete("replaced")
            self._rename(self._out, self.path(f"{self.work}/replaced"))
        self._rename(self.path(f"{self.work}/{name}"), self._out)
        self.delete()

    def _rename(self, source: Any, target: Any) -> None:
        if not self._files.rename(source, target):
            raise UusqlError(f"cannot move {source.toString()} to {target.toString()}")

    def _check_free(self) -> None:
        if not self._files.exists(self._out):
            return
        if not self.force:
            raise UusqlError(f"{self.label} exists; add --force to replace it")
        names = [status.getPath().getName() for status in self._files.listStatus(self._out)]
        is_file = self._files.getFileStatus(self._out).isFile()
        pattern = (
            r".*\.parquet" if is_file else r"part-.*\.parquet|_SUCCESS|_(started|committed)_.*"
        )
        if not all(re.fullmatch(pattern, name) for name in names):
            raise UusqlError(
                f"{self.label} holds more than an export, so --force will not replace it"
            )


def as_pattern(path: str) -> str:
    """A path that Spark's readers will not take for a pattern."""
    return re.sub(r"[\[\]{}*?]", lambda found: "\\" + found[0], path)
