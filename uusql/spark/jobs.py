"""Exports and trains on Spark: from a data frame, from files, or from a local database."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.ids import checked_n
from uusql.core.progress import Progress, silent
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation, table
from uusql.graph.render import render
from uusql.ingest.sources import Reader, Source
from uusql.models import FAMILIES
from uusql.models.lists import FILTERS
from uusql.models.settings import Settings, comparing, normalized, resolve
from uusql.spark.engine import Spark, SparkFrame, SparkShelf
from uusql.spark.inputs import Data, Inputs, empty_database
from uusql.spark.session import check_version, configured, is_connect, spark_errors
from uusql.spark.target import FolderTarget
from uusql.spark.work import Work
from uusql.store.state import PARTS
from uusql.tasks import checks
from uusql.tasks.answers import similarity_step
from uusql.tasks.dataset import Dataset
from uusql.tasks.exporting.export import Export, ExportSummary, check_similar
from uusql.tasks.live import Live
from uusql.tasks.request import IdList, Request
from uusql.tasks.train import fitted
from uusql.tasks.weights import ABOUT

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

FEW_EVENTS = 50_000


def export(
    spark: "SparkSession",
    ratings: "DataFrame | Source",
    out: str,
    n: int = 10,
    *,
    items: "DataFrame | Source | None" = None,
    users: IdList | None = None,
    similar: str | None = None,
    by: str | None = None,
    force: bool = False,
    reading: dict[str, Any] | None = None,
    block_users: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> ExportSummary:
    """Write every user's top n to `out`, as a folder of Parquet files.

    `ratings` is a data frame, or anything that `Recommender.load` takes, whose options go in
    `reading`. With `similar`, the lists are the nearest to every "user", or to every "item". The
    filters and settings are those of `Recommender.export`.
    """
    job = Job(spark, out, force, progress, settings, block_users, ratings, items, reading or {})
    return job.export(None, n, users, similar, by)


def train(
    spark: "SparkSession",
    ratings: "DataFrame | Source",
    out: str,
    *,
    force: bool = False,
    reading: dict[str, Any] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> int:
    """Fit the learned model, write its weights to the folder `out`, and count them.

    `Recommender.train(weights=out)` stores them in a local database.
    """
    job = Job(spark, out, force, progress, settings, ratings=ratings, reading=reading or {})
    return job.train(None)


@dataclass
class Job:
    """Its methods take a local database or, where the job has its own `ratings`, None."""

    spark: "SparkSession"
    out: str
    force: bool
    progress: Progress
    options: dict[str, Any]
    """The settings and the filters."""
    block_users: int | None = None
    ratings: Any = None
    items: Any = None
    reading: dict[str, Any] = field(default_factory=dict)

    def export(
        self, live: Live | None, n: int, users: IdList | None, side: str | None, by: str | None
    ) -> ExportSummary:
        n = checked_n(n)
        is_filtered = any(self.options.get(name) for name in FILTERS)
        check_similar(side, by, has_users=users is not None, is_filtered=is_filtered)
        with self._request(live, side, by) as (request, target):
            job = Export(request, n)
            return job.similar(target, side, by) if side else job.recommendations(target, users)

    def train(self, live: Live | None) -> int:
        with self._request(live, fits=True) as (request, target):
            fit = fitted(request.dataset, request.settings, self.progress)
            frame = SparkFrame(target.work)
            count = int(frame.rows(f"SELECT count(*) FROM {fit.table}")[0][0])
            target.write(frame, Sql(f"SELECT * FROM {fit.table}"), None)
            about = json.dumps(fit.about | {"weights": count})
            target.work.files.write_text(f"{target.path}/{ABOUT}", about)
            return count

    @contextmanager
    def _request(
        self, live: Live | None, side: str | None = None, by: str | None = None, fits: bool = False
    ) -> Iterator[tuple[Request, FolderTarget]]:
        options = {name: value for name, value in self.options.items() if name not in FILTERS}
        steps = options.pop("step", None)
        if steps and not live:
            raise UsageError("formula_on_spark", steps=list(steps))
        normalized(options)  # a slip is refused before anything is read

        def chosen(stored: dict[str, Any], has_ratings: bool) -> Settings:
            given = comparing(stored, options, side, by) if side else options
            if fits and not (given.get("model") or resolve(stored, {}).family.fitted):
                given = given | {"model": next(n for n, f in FAMILIES.items() if f.fitted)}
            return resolve(stored, given, has_ratings=has_ratings)

        with spark_errors(), ExitStack() as stack:
            notes = check_version(self.spark.version, connect=is_connect(self.spark))
            cores = stack.enter_context(configured(self.spark))
            work = stack.enter_context(Work(self.spark, str(self.out)))
            target = FolderTarget(work, str(self.out), self.force)
            home = live or stack.enter_context(empty_database())
            session = stack.enter_context(home.database.session())
            new_reader = partial(Reader, home.database, session)
            inputs = Inputs(work, home, stack.enter_context(new_reader()), self.progress)
            if live:
                inputs.paths.append(str(live.database.path))
                with live.reading(steps) as local:
                    settings = chosen(live.database.meta.stored_settings, local.facts.has_ratings)
                    _refuse_formulas(Request(local, settings, new_reader), side, by, fits)
                    data = inputs.of_database(local, None if fits else settings)
            else:
                data = inputs.read(self.ratings, self.items, self.reading)
                settings = chosen(data.stored_settings, data.facts.has_ratings)
            target.refuse_as_input(inputs.paths)

            engine = Spark(work, cores, self.block_users, takes_codes=_codes_pay(data, settings))
            dataset = _dataset(work, data, engine)
            checks.check_settings(dataset, settings, normalized(options))
            request = Request(dataset, settings, new_reader)
            request.progress, request.notes = self.progress, notes + data.notes
            request.filter(*(self.options.get(name) for name in FILTERS))
            checks.check_conditions(dataset, settings, request.filters)
            yield request, target


def _refuse_formulas(local: Request, side: str | None, by: str | None, fits: bool) -> None:
    """A user's formula is in DuckDB's SQL, which can mean something else to Spark."""
    if not local.dataset.formulas:
        return
    last = similarity_step(local, side, by) if side else "recommendations"
    graph = local.dataset.unfitted_graph(local.settings)
    needed = graph.rests_on((fits and local.settings.family.fitted) or last)
    if steps := sorted(set(local.dataset.formulas) & (needed | graph.rests_on("known_users"))):
        raise UusqlError("formula_on_spark", steps=steps)


def _codes_pay(data: Data, settings: Settings) -> bool:
    """They take a dozen more jobs, which only pruning, or the end of text ids, makes up for."""
    gains = settings.family.sides(settings) or data.facts.text_users or data.facts.text_items
    return bool(gains) and data.events.count() >= FEW_EVENTS


def _dataset(work: Work, data: Data, engine: Spark) -> Dataset:
    def source(name: str, frame: "DataFrame", revision: str) -> Relation:
        """Named by its checksum, so that no table made from other rows is ever taken up."""
        checksum = SparkFrame(work).rows(render("queries/checksum", "spark", rows=work.view(frame)))
        digest = hashlib.sha256(repr((checksum, frame.dtypes)).encode()).hexdigest()[:24]
        return table(name, work.view(frame, f"{name}_{digest}"), source=revision)

    events = source("all_events", data.events, "ratings")
    tables = {
        "ratings": events,
        "all_events": events,
        "items": source("items", data.items, "items"),
    }
    if data.facts.has_ratings:
        tables["current_ratings"] = events.but(name="current_ratings")
    weights = data.weights and (data.weights[0], source("weights", data.weights[1], "other"))
    revisions = dict.fromkeys(PARTS, 0)
    dataset = Dataset(engine, data.facts, tables, {}, weights, revisions, SparkShelf(work))
    return replace(dataset, takes_back=data.takes_back)
