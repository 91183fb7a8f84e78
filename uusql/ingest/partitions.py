"""A folder of Parquet files that together are one table, as warehouses and Spark write it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from uusql.engines.session import Session
from uusql.graph.quoting import exact_path, identifier, literal
from uusql.graph.render import render

_NULLS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


@dataclass(frozen=True)
class Partitions:
    label: str
    files: dict[Path, dict[str, str | None]]
    """Each file, with the values that folders like `year=2024` give its rows."""

    def relation(self, session: Session) -> str:
        """DuckDB's own partitioning would also take values from the folders above this one."""
        paths = [exact_path(path) for path in self.files]
        plain = render("ingest/parquet", paths=paths, added={})
        columns = {row[0].lower() for row in session.rows(f"DESCRIBE {plain}")}
        keys = dict.fromkeys(key for values in self.files.values() for key in values)
        added = {
            identifier(key): literal([values.get(key) for values in self.files.values()])
            for key in keys
            if key.lower() not in columns
        }
        return f"({render('ingest/parquet', paths=paths, added=added)})"


def partitions(folder: Path, label: str) -> Partitions | None:
    """None for any other folder, such as one of ratings and titles."""
    files = {}
    for parent, folders, names in os.walk(folder.absolute()):
        folders[:] = filter(_is_visible, folders)
        steps = [name.partition("=") for name in Path(parent).relative_to(folder.absolute()).parts]
        values = {
            key: None if text in _NULLS else unquote(text)
            for key, is_pair, text in steps
            if is_pair
        }
        for name in filter(_is_visible, names):
            is_part = values or re.match(r"(part|data)[-_.]|\d", name)
            if not (is_part and name.lower().endswith(".parquet")):
                return None
            files[Path(parent, name)] = values
    return Partitions(label, dict(sorted(files.items()))) if files else None


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "_"))
