"""The options that run a command on Spark."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from typing import Any, Literal

from uusql.cli import terminal
from uusql.cli.options import Connection, option
from uusql.core.errors import UsageError
from uusql.engines.instance import size_in_bytes
from uusql.ingest.options import ReadOptions
from uusql.models.setting import as_bool
from uusql.tasks.exporting.export import ExportSummary


@dataclass
class Cluster:
    PANEL = "Spark"

    engine: Literal["duckdb", "spark"] = option(
        "duckdb", help="What runs the SQL: duckdb or spark."
    )
    master: str | None = option(
        None, metavar="URL", help="The Spark master, or sc://HOST for Connect. Default: local[*]."
    )
    source: str | None = option(
        None, "--from", metavar="PATH", help="Ratings or events, in place of the database's."
    )
    items: str | None = option(None, metavar="PATH", help="Titles to go with --from.")
    load_option: list[str] | None = option(
        None,
        metavar="NAME=VALUE",
        help="An option of load for --from, such as user=3 or missing=0.",
    )
    weights: bool = option(
        False, "--weights", help="In place of lists: the learned model's weights, for train."
    )

    def check(self) -> None:
        if self.engine == "duckdb" and self != Cluster():
            raise UsageError("needs_spark_engine")
        if self.source is None and (self.items or self.load_option):
            raise UsageError("needs_from")

    def export(self, connection: Connection, out: str, options: dict[str, Any]) -> ExportSummary:
        from uusql.spark import export

        if self.source is None:
            with connection.read() as recommender, self._session(connection) as spark:
                return recommender.export_on_spark(spark, out, **options)
        options |= {"items": self.items, "reading": self._reading(), "progress": terminal.progress}
        with self._session(connection) as spark:
            return export(spark, self.source, out, **options)

    def train(self, connection: Connection, out: str, options: dict[str, Any]) -> int:
        from uusql.spark import train

        if self.source is None:
            with connection.read() as recommender, self._session(connection) as spark:
                return recommender.train_on_spark(spark, out, **options)
        options |= {"reading": self._reading(), "progress": terminal.progress}
        with self._session(connection) as spark:
            return train(spark, self.source, out, **options)

    def _session(self, connection: Connection) -> AbstractContextManager[Any]:
        from uusql.spark.session import spark_session

        memory = size_in_bytes(connection.memory_limit) if connection.memory_limit else None
        return spark_session(self.master or f"local[{connection.threads or '*'}]", memory)

    def _reading(self) -> dict[str, Any]:
        known = [*(each.name for each in fields(ReadOptions)), "implicit"]
        reading: dict[str, Any] = {}
        for assignment in self.load_option or []:
            name, _, value = assignment.partition("=")
            name = name.replace("-", "_")
            if name not in known:
                raise UsageError("bad_load_option", given=assignment, names=known)
            if name in ("missing", "ignore"):
                reading[name] = [*reading.get(name, []), value]
            elif name in ("skip_bad_rows", "implicit"):
                reading[name] = as_bool(name, value or "true")
            else:
                reading[name] = value.split(",") if name == "scale" else value
        return reading
