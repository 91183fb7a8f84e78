"""The methods that export lists."""

from pathlib import Path
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.ids import checked_n
from uusql.core.result import Result
from uusql.exporting.export import Export, ExportSummary
from uusql.exporting.targets import FileTarget, TableTarget, Target
from uusql.recommender.asking import Asking
from uusql.recommender.base import File
from uusql.scoring.request import IdList


class Exporting(Asking):
    def export(
        self,
        path: File | None = None,
        n: int = 10,
        *,
        table: str | None = None,
        users: IdList | None = None,
        force: bool = False,
        where: str | None = None,
        min_ratings: int = 0,
        allow: IdList | None = None,
        exclude: IdList | None = None,
        **settings: Any,
    ) -> ExportSummary:
        """Write all users' lists to a .parquet, .csv, .jsonl or .xlsx file, or to a `table`."""
        target = self._target(path, table, force)
        with self._request(settings) as request:
            filters = request.filters(where, min_ratings, allow, exclude)
            export = Export(request, target, checked_n(n), self.progress)
            return export.recommendations(users, filters)

    def export_on_spark(
        self,
        spark: Any,
        path: str,
        n: int = 10,
        *,
        users: IdList | None = None,
        force: bool = False,
        where: str | None = None,
        min_ratings: int = 0,
        allow: IdList | None = None,
        exclude: IdList | None = None,
        **settings: Any,
    ) -> ExportSummary:
        """`export`, run by a SparkSession, to a folder of Parquet files."""
        from uusql.spark.exports import export_database

        with self._request(settings) as request:
            filters = request.filters(where, min_ratings, allow, exclude)
            return export_database(
                spark,
                request,
                path,
                n,
                users=users,
                filters=filters,
                force=force,
                progress=self.progress,
            )

    def export_sql(
        self,
        n: int = 10,
        *,
        users: IdList | None = None,
        where: str | None = None,
        min_ratings: int = 0,
        allow: IdList | None = None,
        exclude: IdList | None = None,
        **settings: Any,
    ) -> Result:
        """The SQL that gives `export`'s rows in the DuckDB shell, in one query and unpruned."""
        with self._asking(settings, show_sql=True) as answers:
            request = answers.request
            filters = request.filters(where, min_ratings, allow, exclude)
            askers = None if users is None else request.listed_users(users)
            return answers.recommend_sql(askers, n, filters)

    def export_similar(
        self,
        kind: str,
        path: File | None = None,
        n: int = 10,
        *,
        table: str | None = None,
        force: bool = False,
        **settings: Any,
    ) -> ExportSummary:
        """Write the n nearest to every "user", or to every "item"."""
        if kind not in ("user", "item"):
            raise UsageError(f"--similar takes user or item, not {kind!r}")
        target = self._target(path, table, force)
        with self._request(self._comparing(kind, settings)) as request:
            return Export(request, target, checked_n(n), self.progress).similar(kind)

    def _target(self, path: File | None, table: str | None, force: bool) -> Target:
        if table is not None and path is None:
            return TableTarget(self._database, table, force)
        if path is not None and table is None:
            return FileTarget(self._database, Path(path).expanduser(), force)
        raise UsageError("name a file to export to, or a table with --table; not both")
