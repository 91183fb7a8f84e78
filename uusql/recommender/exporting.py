"""The methods that export lists. Each takes the filters and the settings of `recommend`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.ids import checked_n
from uusql.core.result import Result
from uusql.plans.lists import Lists
from uusql.recommender.asking import Asking
from uusql.recommender.base import File
from uusql.tasks import showing
from uusql.tasks.answers import Answers
from uusql.tasks.exporting.export import Export, ExportSummary, Target, check_similar
from uusql.tasks.exporting.targets import FileTarget, TableTarget
from uusql.tasks.request import IdList


class Exporting(Asking):
    def export(
        self,
        path: File | None = None,
        n: int = 10,
        *,
        table: str | None = None,
        users: IdList | None = None,
        force: bool = False,
        **settings: Any,
    ) -> ExportSummary:
        """Write all users' lists to a .parquet, .csv, .jsonl or .xlsx file, or to a `table`."""
        with (
            self._target(path, table, force) as target,
            self._request(settings, filtered=True) as request,
        ):
            return Export(request, n).recommendations(target, users)

    def export_similar(
        self,
        kind: str,
        path: File | None = None,
        n: int = 10,
        *,
        table: str | None = None,
        by: str | None = None,
        force: bool = False,
        **settings: Any,
    ) -> ExportSummary:
        """Write the n nearest to every "user", or to every "item"."""
        options = self._similar_options(kind, settings, by)
        with (
            self._target(path, table, force) as target,
            self._request(options, filtered=kind == "item") as request,
        ):
            return Export(request, n).similar(target, kind, by)

    def export_on_spark(
        self,
        spark: Any,
        path: str,
        n: int = 10,
        *,
        users: IdList | None = None,
        similar: str | None = None,
        by: str | None = None,
        force: bool = False,
        **settings: Any,
    ) -> ExportSummary:
        """`export` or `export_similar`, run by a SparkSession, to a folder of Parquet files."""
        from uusql.spark.jobs import Job

        job = Job(spark, path, force, self.progress, settings)
        return job.export(self._live, n, users, similar, by)

    def export_sql(self, n: int = 10, *, users: IdList | None = None, **settings: Any) -> Result:
        """The SQL that gives `export`'s rows in the DuckDB shell, in one query and unpruned."""
        with self._request(settings, filtered=True) as request:
            if users is not None:
                return Answers(request, "sql").recommend(request.listed_users(users), n)
            plans = Lists(
                showing.shell_graph(request), request.settings, request.filters, checked_n(n)
            )
            return showing.sql(plans.for_everyone(), request.slots)

    def export_plan(
        self, n: int = 10, *, similar: str | None = None, by: str | None = None, **settings: Any
    ) -> Result:
        """The stages that `export`, or `export_similar`, would run."""
        options = self._similar_options(similar, settings, by) if similar else settings
        with self._request(options, filtered=similar != "user") as request:
            return Export(request, n).plan(similar, by)

    def _similar_options(
        self, kind: str, options: dict[str, Any], by: str | None
    ) -> dict[str, Any]:
        check_similar(str(kind), by)
        return self._comparing(kind, options, by)

    @contextmanager
    def _target(self, path: File | None, table: str | None, force: bool) -> Iterator[Target]:
        if table is not None and path is None:
            with self._database.writing():
                yield TableTarget(self._database, table, force)
        elif path is not None and table is None:
            yield FileTarget(self._database, Path(path).expanduser(), force)
        else:
            raise UsageError("file_or_table")
