"""The file system that the cluster sees. Nothing here renames, since object stores cannot."""

import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import unquote

from uusql.spark.session import is_connect

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_SCHEME = re.compile(r"[A-Za-z][\w+.-]+:(//[^/]*)?(?=/)")
_UPLOAD_ROWS = 1_000_000
_DOWNLOAD_BYTES = 2**24


class Files(Protocol):
    lists_hidden: bool

    def is_local(self, path: str) -> bool:
        """Whether it names something of this machine's."""

    def qualified(self, path: str) -> str: ...

    def listing(self, path: str) -> dict[str, int] | None:
        """The size of each file, by its path below this one. A file lists itself as ''."""

    def delete(self, path: str) -> None: ...

    def write_text(self, folder: str, text: str) -> None:
        """Make a folder with one file in it."""

    def upload(self, parquet: Path, folder: str) -> None: ...

    def download(self, path: str, file: Path) -> None: ...


def files_of(spark: "SparkSession") -> Files:
    return _ConnectFiles(spark) if is_connect(spark) else _HadoopFiles(spark)


def as_pattern(path: str) -> str:
    """A path that Spark's readers will not take for a pattern."""
    return re.sub(r"[\[\]{}*?]", lambda found: "\\" + found[0], path)


def bare(path: str) -> str:
    """Without its scheme and host."""
    scheme = _SCHEME.match(path)
    return path[scheme.end() :] if scheme else path


def visible(listing: dict[str, int] | None) -> dict[str, int]:
    """Without checksums, markers and what a task left unfinished."""
    return {name: n for name, n in (listing or {}).items() if not re.search(r"(^|/)[._]", name)}


class _HadoopFiles:
    lists_hidden = True

    def __init__(self, spark: "SparkSession") -> None:
        jvm: Any = spark.sparkContext._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        self._configuration = spark.sparkContext._jsc.hadoopConfiguration()

    def is_local(self, path: str) -> bool:
        return bare(path) == path and self._system(".").getScheme() == "file"

    def qualified(self, path: str) -> str:
        # The JVM stays in the folder where it started, so it cannot be asked.
        if self.is_local(path):
            path = f"file:{Path(path).expanduser().absolute()}"
        return str(self._system(path).makeQualified(self._path(path)).toString())

    def listing(self, path: str) -> dict[str, int] | None:
        system, root = self._system(path), self._path(path)
        if not system.exists(root):
            return None
        found, start, pending = {}, len(root.toString()) + 1, [root]
        while pending:
            for status in system.listStatus(pending.pop()):
                if status.isDirectory():
                    pending.append(status.getPath())
                else:
                    found[status.getPath().toString()[start:]] = status.getLen()
        return found

    def delete(self, path: str) -> None:
        self._system(path).delete(self._path(path), True)

    def write_text(self, folder: str, text: str) -> None:
        stream = self._system(folder).create(self._path(f"{folder}/part-0.txt"))
        try:
            stream.write(text.encode())
        finally:
            stream.close()

    def upload(self, parquet: Path, folder: str) -> None:
        target = self._path(f"{folder}/part-0.parquet")
        self._system(folder).copyFromLocalFile(self._path(f"file:{parquet}"), target)

    def download(self, path: str, file: Path) -> None:
        if path.startswith("file:"):  # Hadoop would look for a checksum, and trip over a colon
            shutil.copyfile(bare(path), file)
        else:
            target = self._path(f"file:{file}")
            self._system(path).copyToLocalFile(False, self._path(path), target, True)

    def _system(self, path: str) -> Any:
        return self._path(path).getFileSystem(self._configuration)


class _ConnectFiles:
    """Spark Connect reaches files only by reading and writing data frames."""

    lists_hidden = False

    def __init__(self, spark: "SparkSession") -> None:
        self._spark = spark

    def is_local(self, path: str) -> bool:
        return bare(path) == path and Path(path).expanduser().parent.is_dir()

    def qualified(self, path: str) -> str:
        return os.path.abspath(path) if bare(path) == path else path.rstrip("/")  # noqa: PTH100

    def listing(self, path: str) -> dict[str, int] | None:
        from pyspark.errors import AnalysisException

        try:
            found = self._read(path).select("_metadata.file_path", "length").collect()
        except AnalysisException as error:
            if "PATH_NOT_FOUND" not in str(error):
                raise
            return None
        return {unquote(uri).partition(bare(path))[2].lstrip("/"): size for uri, size in found}

    def delete(self, path: str) -> None:
        """It can only empty a folder. With no partition to write, no file is made."""
        nothing = self._spark.sql("SELECT 0 AS folder, 0 AS value LIMIT 0")
        writer = nothing.write.option("partitionOverwriteMode", "static")
        writer.parquet(path, mode="overwrite", partitionBy="folder")

    def write_text(self, folder: str, text: str) -> None:
        self._spark.createDataFrame([(text,)], "value STRING").write.text(folder)

    def upload(self, parquet: Path, folder: str) -> None:
        import pyarrow
        import pyarrow.parquet
        from pyspark.sql.pandas.types import from_arrow_schema

        with pyarrow.parquet.ParquetFile(parquet) as file:
            schema = from_arrow_schema(file.schema_arrow, prefer_timestamp_ntz=True)
            self._spark.createDataFrame([], schema).write.parquet(folder)
            for batch in file.iter_batches(_UPLOAD_ROWS):
                rows = self._spark.createDataFrame(pyarrow.Table.from_batches([batch]), schema)
                rows.write.parquet(folder, mode="append")

    def download(self, path: str, file: Path) -> None:
        starts = f"explode(sequence(1, greatest(length(content), 1), {_DOWNLOAD_BYTES})) AS start"
        chunks = self._read(path).selectExpr("content", starts)
        chunks = chunks.selectExpr(f"substring(content, start, {_DOWNLOAD_BYTES})")
        with file.open("wb") as stream:
            for (chunk,) in chunks.toLocalIterator():
                stream.write(chunk)

    def _read(self, path: str) -> Any:
        reader = self._spark.read.format("binaryFile").option("recursiveFileLookup", "true")
        return reader.load(as_pattern(path))
