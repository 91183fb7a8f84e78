"""The folder of Parquet files that Spark exports to."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from uusql.core.errors import UusqlError
from uusql.core.result import Result
from uusql.graph.quoting import Sql
from uusql.spark.engine import SparkFrame, SparkPile
from uusql.spark.files import bare, visible
from uusql.spark.work import Work
from uusql.tasks.exporting.export import Target
from uusql.tasks.weights import ABOUT

_OURS = rf"part-[^/]*\.parquet|_SUCCESS|_(started|committed)_\d+|(_temporary|{ABOUT})/.*|\..*\.crc"
_PUBLISHING = "publishing"


class FolderTarget(Target):
    """It is whole once it holds `_SUCCESS`, which Spark writes last."""

    def __init__(self, work: Work, out: str, force: bool) -> None:
        self.label, self.work, self._force = out, work, force
        self.path = work.files.qualified(out)
        self._pile: SparkPile | None = None
        self._check_free()

    def refuse_as_input(self, paths: Iterable[str]) -> None:
        if any(f"{bare(path)}/".startswith(f"{bare(self.path)}/") for path in paths):
            raise UusqlError("holds_the_input", out=self.label)

    def check(self, frame: SparkFrame, most_rows: int, ids: Sql) -> None:
        """Parquet holds any number of rows, and any id."""

    @contextmanager
    def unfinished(self, frame: SparkFrame, fingerprint: str) -> Iterator[SparkPile]:
        self._pile = SparkPile(self.work, f"lists_{fingerprint}", lasting=True)
        yield self._pile

    def write(self, frame: SparkFrame, rows: Sql, fallback: Result | None) -> list[str]:
        work, pile = self.work, self._pile
        if pile and set(pile.folders) - set(work.whole_folders(pile.group)):
            raise UusqlError("part_went_missing", folder=work.root)
        self._check_free()
        # With this marker, the next run may finish what an interruption leaves half written.
        work.files.write_text(folder := work.new_folder(_PUBLISHING), self.path)
        work.mark(folder)
        work.spark.sql(rows).write.parquet(self.path, mode="overwrite")
        return []

    def _check_free(self) -> None:
        found = self.work.files.listing(self.path)
        if found is None:
            return
        is_half_written = not {"_SUCCESS", ""} & set(found) and self._was_publishing()
        if not (self._force or is_half_written):
            raise UusqlError("exists", what=self.label)
        if list(found) == [""]:
            is_ours = self.path.endswith(".parquet")
        elif found:
            is_ours = all(re.fullmatch(_OURS, name) for name in found)
        else:
            is_ours = is_half_written or self.work.files.lists_hidden
        if not is_ours:
            raise UusqlError("more_than_an_export", out=self.label)

    def _was_publishing(self) -> bool:
        return bool(visible(self.work.files.listing(f"{self.work.root}/{_PUBLISHING}")))
