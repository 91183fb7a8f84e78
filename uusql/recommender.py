"""The Python interface. Every command is one call to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Self

from uusql import paths
from uusql.errors import UsageError
from uusql.exporting.export import Export, ExportSummary
from uusql.exporting.lookup import Lookup
from uusql.exporting.targets import FileTarget, TableTarget, Target
from uusql.ids import Id, as_text, checked_n, is_integer
from uusql.loading import Load, LoadSummary, check_mode
from uusql.measuring import evaluation, tuning
from uusql.measuring.metrics import Measurer
from uusql.measuring.splits import Split
from uusql.progress import Progress, silent
from uusql.reading.options import ReadOptions
from uusql.reading.sources import Source
from uusql.result import Result
from uusql.scoring.answers import Answers
from uusql.scoring.request import IdList, Request
from uusql.scoring.stage import LiveStage
from uusql.settings import Settings
from uusql.storage import editing
from uusql.storage.database import Database, default_path
from uusql.storage.engine import Engine
from uusql.storage.meta import FORMAT
from uusql.templating.render import render

File = str | PathLike[str]


class Recommender:
    """A uusql database, read-only unless `write` is set. Threads may share it.

    `db` is a file, or ":memory:"; by default `UUSQL_DB`, else ./uusql.duckdb. Methods that score
    take the model's settings as keywords, such as `k=50` or `preset="top-n"`. With `show_sql`
    they return one row: the SQL that gives their answer in the DuckDB shell.
    """

    def __init__(
        self,
        db: File | None = None,
        *,
        write: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        path = None if db == ":memory:" else Path(db).expanduser() if db else default_path()
        self._engine = Engine(threads, memory_limit)
        try:
            self._database = Database(self._engine, path, write=write)
        except BaseException:
            self._engine.close()
            raise
        self._stage = LiveStage(self._database)
        self._lookup = Lookup(self._database)
        self.progress: Progress = silent
        """Set this to be told how far a long job is."""

    @classmethod
    def sample(cls, db: File = ":memory:", **connection: Any) -> Self:
        """The bundled MovieLens sample, in memory or in a new file."""
        recommender = cls(db, write=True, **connection)
        recommender.load(paths.SAMPLE)
        return recommender

    @classmethod
    def from_ratings(cls, ratings: Source, **load_options: Any) -> Self:
        """A recommender in memory. It takes what `load` takes."""
        recommender = cls(":memory:")
        recommender.load(ratings, **load_options)
        return recommender

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Changing the database

    def load(
        self,
        ratings: Source | None = None,
        *,
        items: Source | None = None,
        append: bool = False,
        replace: bool = False,
        implicit: bool | None = None,
        **reading: Any,
    ) -> LoadSummary:
        """Load a file, folder, zip, data frame or list of rows. `reading` is as in ReadOptions."""
        options = ReadOptions(**reading)
        load = Load(
            self._database, ratings, items, options, append, replace, implicit, self.progress
        )
        with self._changing():
            return load.run()

    def check_load(self, *, append: bool = False, replace: bool = False) -> None:
        """Raise now what `load` would raise about its mode, before a download is spent on it."""
        check_mode(self._database, append=append, replace=replace)

    def rate(self, user: Id, item: Id, rating: float | None = None) -> list[str]:
        """Set one rating, as of now, and return notes. With implicit feedback, leave it out."""
        with self._changing():
            return editing.rate(self._database, as_text(user), self._item_id(item), rating)

    def unrate(self, user: Id, item: Id) -> None:
        """Take one rating back, as of now."""
        with self._changing():
            editing.unrate(self._database, as_text(user), self._item_id(item))

    def configure(self, **settings: Any) -> None:
        """Store settings, which commands, Python and the views then follow."""
        editing.configure(self._database, settings, None)

    def reset(self, *names: str) -> None:
        """Put the named settings, or all, back to their defaults."""
        editing.configure(self._database, {}, list(names))

    def refresh_views(self) -> None:
        """Renew the views and macros if another version wrote them. Any change does so too."""
        self._database.refresh_views()

    # Asking

    def predict(
        self,
        user: Id | None = None,
        items: Id | Iterable[Id] = (),
        *,
        ratings: Source | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """Predictions for a user, or for a newcomer's `ratings`. Items are ids or exact titles."""
        with self._asking(settings, show_sql) as answers:
            return answers.predict(answers.request.askers(_one(user), ratings), items)

    def predict_pairs(self, pairs: Source, *, show_sql: bool = False, **settings: Any) -> Result:
        """Predictions for (user, item) pairs, in their order."""
        with self._asking(settings, show_sql) as answers:
            return answers.predict_pairs(pairs, ReadOptions())

    def recommend(
        self,
        users: Id | Iterable[Id] | None = None,
        n: int = 10,
        *,
        ratings: Source | None = None,
        where: str | None = None,
        min_ratings: int = 0,
        allow: IdList | None = None,
        exclude: IdList | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """The best n unrated items for each user, or for a newcomer's `ratings`.

        `where` is SQL on the items' columns, and so for trusted input only.
        """
        with self._asking(settings, show_sql) as answers:
            filters = answers.request.filters(where, min_ratings, allow, exclude)
            return answers.recommend(answers.request.askers(users, ratings), n, filters)

    def explain(
        self,
        user: Id | None = None,
        item: Id | None = None,
        *,
        ratings: Source | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """The neighbors behind a score: `start` plus every `contribution` is `score`."""
        if item is None:
            raise UsageError("name the item to explain")
        with self._asking(settings, show_sql) as answers:
            return answers.explain(answers.request.askers(_one(user), ratings), item)

    def similar_users(
        self, user: Id, n: int = 10, *, show_sql: bool = False, **settings: Any
    ) -> Result:
        with self._asking(self._comparing("user", settings), show_sql) as answers:
            return answers.similar("user", [user], n)

    def similar_items(
        self, items: Id | Iterable[Id], n: int = 10, *, show_sql: bool = False, **settings: Any
    ) -> Result:
        """The items nearest to one item or, by the sum of positive similarities, to a basket."""
        with self._asking(self._comparing("item", settings), show_sql) as answers:
            return answers.similar("item", items, n)

    def search(self, text: str, n: int = 20, *, show_sql: bool = False) -> Result:
        """Items whose title has every word, whatever the case and accents."""
        with self._asking({}, show_sql) as answers:
            return answers.search(text, n)

    def lookup(self, user: Id, table: str, n: int | None = None) -> Result:
        """A user's list from a table that `export` made: a snapshot, and the quickest answer."""
        return self._lookup.rows(table, as_text(user), n)

    def settings(self, **options: Any) -> Settings:
        """The settings in effect: those stored, under any options."""
        return self._database.meta.settings(**options)

    def info(self) -> dict[str, Any]:
        meta = self._database.meta
        with self._request({}) as request:
            counts = request.session.result(render("queries/info", ratings=request.stage.ratings))
        info = counts.to_dicts()[0]
        if meta.facts.scale:
            info["lowest"], info["highest"] = meta.facts.scale
        info["density"] = info["ratings"] / max(1, info["users"] * info["items"])
        info["feedback"] = "ratings" if meta.has_ratings else "implicit"
        return info | {"format": FORMAT, "settings": asdict(self.settings())}

    def sql(self, query: str, parameters: object = None) -> Result:
        """Run SQL on the database. Pass values as `parameters`, for the query's `?` marks."""
        self.settings()  # refuses a file that is not a uusql database
        try:
            with self._database.session() as session:
                return session.result(query, parameters)
        finally:
            if self._database.writable:
                self._stage.outdate()
                self._database.reread()

    # Exporting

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

    # Measuring

    def evaluate(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: str | date | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: str | Iterable[str] | None = None,
        n: int = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        **settings: Any,
    ) -> Result:
        """Measure the model on held-out ratings (by default 5 folds), beside bias and popular."""
        split = Split(folds, holdout, last, split_at, test, seed)
        chosen = self.settings(**settings)
        names = evaluation.chosen_metrics(metrics, chosen.predicts)
        measurer = Measurer(self._database, names, n, relevant_from, max_users, seed, self.progress)
        split = split if split.given else Split(folds=5, seed=seed)
        return evaluation.evaluate(measurer, self._database.current_ratings(), split, chosen)

    def tune(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: str | date | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: str | Iterable[str] | None = None,
        n: int = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        **grid: Any,
    ) -> tuning.Tuning:
        """Try every combination, as in `k=[10, 30], similarity=["cosine", "pearson"]`.

        The first of `metrics` ranks them. Store the winner with `configure(**tuning.best)`.
        """
        split = Split(folds, holdout, last, split_at, test, seed)
        combinations = tuning.make_grid(self._database.meta, grid)
        usual = "rmse,coverage" if combinations.predicts else "ndcg,recall"
        names = evaluation.chosen_metrics(metrics or usual, combinations.predicts)
        measurer = Measurer(self._database, names, n, relevant_from, max_users, seed, self.progress)
        split = split if split.given else Split(holdout=0.2, seed=seed)
        return tuning.tune(measurer, self._database.current_ratings(), split, combinations)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._stage.outdate()

    @contextmanager
    def _request(self, options: dict[str, Any]) -> Iterator[Request]:
        settings = self.settings(**options)
        with self._stage.borrow() as stage, self._database.session() as session:
            yield Request(stage, session, settings)

    @contextmanager
    def _asking(self, options: dict[str, Any], show_sql: bool) -> Iterator[Answers]:
        with self._request(options) as request:
            yield Answers(request, self.progress, show_sql)

    def _item_id(self, item: Id) -> str:
        if is_integer(as_text(item)) and not self._database.meta.facts.text_items:
            return as_text(item)  # without reading the ratings
        with self._request({}) as request:
            return request.item_to_rate(item)

    def _comparing(self, kind: str, options: dict[str, Any]) -> dict[str, Any]:
        """The options under which users, or items, are compared as the model would."""
        if self.settings(**options).model == "hybrid":
            return options
        return options | {"model": kind}

    def _target(self, path: File | None, table: str | None, force: bool) -> Target:
        if table is not None and path is None:
            return TableTarget(self._database, table, force)
        if path is not None and table is None:
            return FileTarget(self._database, Path(path).expanduser(), force)
        raise UsageError("name a file to export to, or a table with --table; not both")


def _one(user: Id | None) -> list[Id] | None:
    return None if user is None else [user]
