"""All users' lists on Spark, from a data frame, from files, or from a local database."""

import tempfile
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from uusql.core.errors import UsageError, listed
from uusql.core.facts import Facts
from uusql.core.ids import as_texts, checked_n
from uusql.core.progress import Progress, silent
from uusql.core.wording import counted
from uusql.engines.instance import Instance
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, literal
from uusql.graph.render import render
from uusql.ingest import lists
from uusql.ingest.items import read_items
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Reader, Source
from uusql.models.settings import Settings, resolve
from uusql.scoring.request import IdList, Request, is_table
from uusql.spark.blocks import Blocks
from uusql.spark.inputs import read_events
from uusql.spark.session import spark_errors
from uusql.spark.store import Store
from uusql.store.database import Database
from uusql.tasks.exporting.export import ExportSummary
from uusql.templating.questions import Filters

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def export(
    spark: "SparkSession",
    ratings: "DataFrame | str",
    out: str,
    n: int = 10,
    *,
    items: "DataFrame | Source | None" = None,
    users: IdList | None = None,
    force: bool = False,
    where: str | None = None,
    min_ratings: int = 0,
    allow: IdList | None = None,
    exclude: IdList | None = None,
    reading: dict[str, Any] | None = None,
    block_users: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> ExportSummary:
    """Write every user's top n to `out`, as a folder of Parquet files.

    `ratings` is a data frame, or the path of Parquet or CSV that the cluster can see; `reading`
    holds the options of `Recommender.load` for it. `items` is a data frame with `item_id` and
    `title`, or a local file. The filters and settings are those of `Recommender.export`.
    """
    options = ReadOptions(**(reading or {}))
    n = checked_n(n)
    resolve({}, settings)
    instance = Instance()
    database = Database(instance, None, write=True)
    try:
        # The local DuckDB reads only the small things: titles, and lists of ids.
        with (
            spark_errors(),
            Store(spark, out, force) as store,
            database.session() as session,
            Reader(database, session) as reader,
        ):
            if isinstance(ratings, str | PathLike):
                ratings, found_items = _data_set(reader, str(ratings))
                items = found_items if items is None else items
            progress("Checking the rows", 0, 0)
            events = read_events(store, ratings, options)
            chosen = resolve({}, settings, has_ratings=events.varies)
            titles = _items(store, reader, items, options)
            text_items = events.text_items or dict(titles.dtypes)["item_id"] == "string"
            facts = Facts(events.text_users, text_items, options.scale)
            numbered = Sql(f"({events.query(numbered=True)})")
            counting = render("ingest/spark_ratings", "spark", events=numbered, **vars(facts))
            frame = spark.sql(counting)
            titles = titles.withColumn(
                "item_id", titles.item_id.cast(dict(frame.dtypes)["item_id"])
            )

            def item_ids(source: IdList) -> tuple[str, ...]:
                names = _ids(reader, source, "item")
                titled = titles.where(titles.title.isin(names)).select("item_id").collect()
                return (*names, *(str(item) for (item,) in titled))

            filters = Filters(
                where or None,
                min_ratings,
                None if allow is None else item_ids(allow),
                () if exclude is None else item_ids(exclude),
            )
            notes = [] if events.varies else ["this is implicit feedback: each pair counts once"]
            notes += [f"skipped {counted(events.skipped, 'bad row')}"] * bool(events.skipped)
            subjects = None
            if users is not None:
                subjects = _subjects(spark, frame, _ids(reader, users, "user"), chosen, notes)
            blocks = Blocks(store, chosen, facts, n, filters, progress, block_users)
            summary = blocks.export(frame, titles, subjects)
    finally:
        instance.close()
    summary.notes += notes
    return summary


def export_database(
    spark: "SparkSession",
    request: Request,
    out: str,
    n: int,
    *,
    users: IdList | None,
    filters: Filters,
    force: bool,
    progress: Progress,
) -> ExportSummary:
    """The same for a local database, whose ratings are first copied to where `out` is."""
    own = request.stage.database.path
    if own and Path(out).exists() and own.samefile(out):
        raise UsageError(f"{out} is the database itself; name another path")
    with spark_errors(), Store(spark, out, force) as store:
        query = f"SELECT user_id, item_id, rating FROM {request.stage.ratings}"
        ratings = _uploaded(store, request.session, "given_ratings", query)
        items = _uploaded(store, request.session, "given_items", "FROM uusql.main.items")
        subjects = None
        if users is not None:
            texts = as_texts(request.listed_users(users))
            subjects = _subjects(spark, ratings, texts, request.settings, [])
        blocks = Blocks(store, request.settings, request.facts, checked_n(n), filters, progress)
        summary = blocks.export(ratings, items, subjects)
    summary.notes += request.notes
    return summary


def _data_set(reader: Reader, source: str) -> tuple[str, Source | None]:
    """A local MovieLens folder holds more than ratings."""
    if any(
        (Path(source) / name).is_file()
        for name in ("ratings.csv", "ratings.dat", "u.data", "ratings.parquet")
    ):
        ratings, items = reader.locate(source)
        return str(ratings.path), items
    return source, None


def _items(store: Store, reader: Reader, source: Any, options: ReadOptions) -> "DataFrame":
    if source is None:
        return store.spark.sql("SELECT 0L AS item_id, '' AS title LIMIT 0")
    if not hasattr(source, "sparkSession"):
        return _uploaded(
            store, reader.session, "given_items", read_items(reader, source, options).query
        )
    if not {"item_id", "title"} <= set(source.columns):
        raise UsageError(
            f"the items need the columns item_id and title, not {listed(source.columns)}"
        )
    return source.dropDuplicates(["item_id"])  # type: ignore[no-any-return]


def _uploaded(store: Store, session: Session, name: str, query: str) -> "DataFrame":
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.parquet")
        session.rows(f"COPY ({query}) TO {literal(file)}")
        return store.upload(name, file)


def _ids(reader: Reader, source: IdList, role: str) -> list[str]:
    return lists.read_ids(reader, source, role) if is_table(source) else as_texts(source)


def _subjects(
    spark: "SparkSession",
    ratings: "DataFrame",
    texts: Iterable[str],
    settings: Settings,
    notes: list[str],
) -> "DataFrame":
    """The listed users. One without ratings stays only where the model can answer for them."""
    kind = dict(ratings.dtypes)["user_id"]
    listing = f"SELECT DISTINCT explode({literal(list(texts), 'spark')}) AS id"
    asked = spark.sql(listing).selectExpr("id", f"TRY_CAST(id AS {kind}) AS user_id")
    fitting = asked.where("CAST(user_id AS STRING) = id")
    known = fitting.join(ratings, "user_id", "semi")
    if unknown := [row.id for row in asked.join(known.select("id"), "id", "anti").collect()]:
        notes.append(f"{counted(len(unknown), 'unknown user')}: {listed(unknown)}")
    return (known if settings.needs_history else fitting).select("user_id")
