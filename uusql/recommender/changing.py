"""The methods that change a database."""

from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.ids import Id, as_text
from uusql.core.result import Result
from uusql.graph.render import render
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Query, Source
from uusql.recommender.asking import Asking
from uusql.tasks import edit
from uusql.tasks import train as training
from uusql.tasks.load import Load, check_mode
from uusql.tasks.load_summary import LoadSummary


class Changing(Asking):
    def load(
        self,
        ratings: Source | None = None,
        *,
        items: Source | None = None,
        query: str | None = None,
        append: bool = False,
        replace: bool = False,
        implicit: bool | None = None,
        train: bool = True,
        **reading: Any,
    ) -> LoadSummary:
        """Load a file, folder, zip, pattern, list of files, data frame or list of rows.

        `query` is a SELECT to load instead, and so for trusted input only. `reading` is as in
        ReadOptions. Where the stored model has weights, this fits them too, unless `train` is off.
        """
        if query is not None:
            if ratings is not None:
                raise UsageError("query_and_file")
            ratings = Query(query)
            self._database.need_views()
        options = ReadOptions(**reading)
        load = Load(
            self._database, ratings, items, options, append, replace, implicit, self.progress
        )
        with self._database.writing():
            summary = load.run()
            if train and self.settings().family.fitted and load.added_events:
                training.train(self._live, self.progress)
                summary.trained = True
        return summary

    def check_load(self, *, append: bool = False, replace: bool = False) -> None:
        """Raise now what `load` would raise about its mode, before a download is spent on it."""
        check_mode(self._database, append=append, replace=replace)

    def rate(self, user: Id, item: Id, rating: float | None = None) -> list[str]:
        """Set one rating, as of now, and return notes. With implicit feedback, leave it out."""
        with self._database.writing():
            return edit.rate(self._database, as_text(user), self._item_id(item), rating)

    def unrate(self, user: Id, item: Id) -> None:
        """Take one rating back, as of now."""
        with self._database.writing():
            edit.unrate(self._database, as_text(user), self._item_id(item))

    def repair(self) -> None:
        """Mend tables that plain SQL has altered, and renew the views. Any change does so too."""
        self._database.repair()

    def info(self) -> dict[str, Any]:
        with self._database.reading() as state, self._database.session() as session:
            info = session.result(render("store/info", ratings=state.current_ratings)).to_dicts()[0]
            events = session.value("SELECT count(*) FROM ratings")
        meta = state.meta
        if meta.facts.scale:
            info["lowest"], info["highest"] = meta.facts.scale
        info["density"] = info["ratings"] / max(1, info["users"] * info["items"])
        info["feedback"] = "ratings" if meta.facts.has_ratings else "implicit"
        fitted = meta.weights if meta.has_weights_for(meta.settings()) else None
        info["fitted_at"] = fitted and fitted["fitted_at"]
        info["events_since"] = fitted and max(0, events - fitted["events"])
        info["events"] = None if meta.facts.has_ratings else events
        return info | {"format": meta.format, "settings": dict(meta.settings())}

    def sql(self, query: str, parameters: object = None) -> Result:
        """Run SQL on the database. Pass values as `parameters`, for the query's `?` marks."""
        database = self._database
        database.need_views()
        with database.session() as session:
            if not database.writable or set(session.statement_kinds(query)) <= {"SELECT"}:
                with database.reading():
                    return session.result(query, parameters)
        with database.unguarded() as session:
            result = session.result(query, parameters)
            if session.roll_back():
                raise UusqlError("open_transaction")
        return result
