"""From what the user named to a plain file on disk: folders, archives and standard input."""

import glob
import gzip
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO

from uusql.core.errors import InputError
from uusql.ingest.partitions import Partitions, partitions

UNPACKED_LIMIT = 20 * 2**30
# Ratings pack about five to one. Far past that, an archive is a mistake or a trap.
RATIO_LIMIT = 200
_RATIO_APPLIES_FROM = 100 * 2**20

_TABLE = r"\.(csv|tsv|txt|dat|parquet|jsonl?|ndjson|xlsx?|ods)(\.gz)?"
_RATINGS = (
    rf"ratings{_TABLE}",
    r"u\.data",
    r".*\.inter",
    rf".*rating.*{_TABLE}",
    rf"(?!readme).*{_TABLE}",
)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_ITEMS = rf"(movies|items|products|books|bx-books){_TABLE}|.*\.item"


@dataclass(frozen=True)
class File:
    path: Path
    label: str

    def kind(self) -> str:
        with self.path.open("rb") as stream:
            start = stream.read(16)
        if start.startswith(b"PK\x03\x04"):
            with _archive(self) as archive:
                return "workbook" if _WORKBOOK_PARTS & set(archive.namelist()) else "zip"
        if start[8:12] == b"DUCK":
            return "duckdb"
        marks = {b"\x1f\x8b": "gzip", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "workbook"}
        return next((kind for mark, kind in marks.items() if start.startswith(mark)), "text")


def matches(source: str) -> list[str]:
    """The files that a pattern stands for. A name that exists stands for itself."""
    path = Path(source).expanduser()
    if path.exists() or not re.search(r"[*?[]", source):
        return [source]
    # Path.glob takes no absolute pattern, and would match hidden files.
    if found := sorted(glob.glob(str(path), recursive=True)):  # noqa: PTH207
        return found
    raise InputError("no_match", pattern=source)


def locate(source: str | Path, work: Path) -> tuple[File | Partitions, File | None]:
    """The table that `source` names and, if it is a data set, its items."""
    path = Path(source).expanduser()
    if str(source) == "-":
        file = _copied(sys.stdin.buffer, "standard input", work)
    elif path.is_dir():
        parts = partitions(path, str(source))
        return (parts, None) if parts else _data_set(path, str(source), work)
    elif path.is_file():
        file = File(path.absolute(), str(source))
    elif path.exists():  # a pipe can be read only once
        with path.open("rb") as stream:
            file = _copied(stream, str(source), work)
    else:
        raise InputError("no_such_file", path=source)
    if file.kind() == "zip":
        with _archive(file) as archive:
            return _data_set(zipfile.Path(archive), file.label, work)
    return _gunzipped(file, work), None


def temporary(work: Path) -> Path:
    with tempfile.NamedTemporaryFile(dir=work, delete=False) as file:
        return Path(file.name)


def check_unpacked(file: File, size: int) -> None:
    packed = file.path.stat().st_size
    if size > min(UNPACKED_LIMIT, max(_RATIO_APPLIES_FROM, RATIO_LIMIT * packed)):
        limits = {"gib": UNPACKED_LIMIT // 2**30, "ratio": RATIO_LIMIT}
        raise InputError("unpacks_too_large", label=file.label, **limits)


def _archive(file: File) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file.path)
    except zipfile.BadZipFile as error:
        raise InputError("damaged", label=file.label, cause=str(error)) from error
    check_unpacked(file, sum(member.file_size for member in archive.infolist()))
    return archive


def _data_set(folder: Traversable, label: str, work: Path) -> tuple[File, File | None]:
    entries = {e.name: e for e in folder.iterdir() if not e.name.startswith((".", "__", "~$"))}

    def matching(pattern: str) -> list[str]:
        found = (name for name in entries if re.fullmatch(pattern, name, re.IGNORECASE))
        return sorted(name for name in found if entries[name].is_file())

    def file(name: str) -> File:
        entry, full_label = entries[name], f"{label.rstrip('/')}/{name}"
        if isinstance(entry, Path):
            return _gunzipped(File(entry.absolute(), full_label), work)
        try:
            with entry.open("rb") as stream:
                return _gunzipped(_copied(stream, full_label, work), work)
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise InputError("cannot_unpack", label=full_label, cause=str(error)) from error

    items = matching(_ITEMS)
    for pattern in _RATINGS:
        ratings = [name for name in matching(pattern) if name not in items]
        if len(ratings) == 1:
            return file(ratings[0]), file(items[0]) if len(items) == 1 else None
        if ratings:
            raise InputError("several_tables", label=label.rstrip("/"), names=ratings)
    folders = [entry for entry in entries.values() if entry.is_dir()]
    if len(folders) == 1:
        return _data_set(folders[0], f"{label.rstrip('/')}/{folders[0].name}", work)
    raise InputError("no_table_in_folder", label=label)


def _copied(stream: IO[bytes], label: str, work: Path) -> File:
    path = temporary(work)
    with path.open("wb") as out:
        shutil.copyfileobj(stream, out)
    return File(path, label)


def _gunzipped(file: File, work: Path) -> File:
    if file.kind() != "gzip":
        return file
    path = temporary(work)
    try:
        with gzip.open(file.path) as packed, path.open("wb") as out:
            while chunk := packed.read(2**22):
                out.write(chunk)
                check_unpacked(file, out.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("damaged", label=file.label, cause=str(error)) from error
    return File(path, file.label)
