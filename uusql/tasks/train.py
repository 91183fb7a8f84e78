"""Fits a model's weights and stores them, whole or not at all."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from uusql.core.errors import UusqlError
from uusql.core.progress import Progress
from uusql.core.wording import Note
from uusql.engines.duck import Duck
from uusql.engines.session import Session
from uusql.engines.shelf import Shelf
from uusql.graph.quoting import Sql, literal
from uusql.models.settings import Settings
from uusql.plans.stages import staged
from uusql.store import formulas
from uusql.store.meta import Meta
from uusql.tasks.dataset import Dataset, Memo
from uusql.tasks.live import Live

_OLD_SHARE = 0.2
_NICENESS = 10


@dataclass(frozen=True)
class Fit:
    """Weights in a table that is not yet the database's."""

    table: Sql
    about: dict[str, Any]

    def store(self, session: Session, meta: Meta) -> Meta:
        """Within a change of the database."""
        name = self.about["table"]
        if name in formulas.users_relations(session):
            raise UusqlError("weights_name_taken", name=name)
        comment = f"{formulas.MARK}Weights, fitted at {self.about['fitted_at']} UTC."
        if name in meta.views:
            session.rows(f"DROP VIEW {name}")
        # In this order, a user's items find their rows without a scan of the rest.
        session.rows(
            f"CREATE OR REPLACE TABLE {name} AS FROM {self.table} ORDER BY neighbor_id, item_id;"
            f"COMMENT ON TABLE {name} IS {literal(comment)}"
        )
        return replace(meta, weights=self.about, views=tuple(v for v in meta.views if v != name))


def fitted(dataset: Dataset, settings: Settings, progress: Progress) -> Fit:
    """Its table stays on the data set's shelf."""
    if not settings.family.fitted:
        raise UusqlError("nothing_to_train", model=settings.model)
    about = {
        "table": settings.family.fitted,
        "signature": dataset.signature(settings),
        "fitted_at": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}",
        "events": event_count(dataset),
    }
    with dataset.run(progress=progress) as run:
        table = run.table(staged(dataset.fitting(settings), dataset.engine.dialect))
    progress("Writing the weights", 0, 0)
    return Fit(table, about)


@contextmanager
def fitting(dataset: Dataset, settings: Settings, progress: Progress) -> Iterator[Fit]:
    dataset = replace(dataset, shelf=Shelf())  # nothing that the fit makes is needed after it
    try:
        yield fitted(dataset, settings, progress)
    finally:
        dataset.close()


def train(live: Live, progress: Progress, stored: Mapping[str, Any] | None = None) -> None:
    """Fit under the stored settings. With `stored`, those are new, and are stored too."""
    database = live.database
    with database.writing(), live.reading() as dataset, database.instance.with_headroom():
        meta = database.meta
        new = dict(meta.stored_settings if stored is None else stored)
        with fitting(dataset, replace(meta, stored_settings=new).settings(), progress) as fit:
            database.change(
                lambda session, old: fit.store(session, replace(old or meta, stored_settings=new)),
                ("other",),
            )


def train_aside(live: Live, progress: Progress) -> None:
    """Writers wait only while the events are copied, and while the weights are stored."""
    from concurrent.futures import ThreadPoolExecutor

    database = live.database
    with database.session() as session, ExitStack() as stack:
        with database.writing(), live.reading() as dataset:
            before, events = database.meta, event_count(dataset)
            copies = {
                name: each.but(text=session.scratch(name, f"FROM {each.text}"))
                for name, each in dataset.tables.items()
                if name != "ratings" or dataset.formulas  # the stock steps read its other forms
            }
        engine = Duck(database.instance, database.session)
        engine.workers = max(1, engine.workers // 2)
        still = replace(dataset, engine=engine, tables={**dataset.tables, **copies}, memo=Memo())
        with ThreadPoolExecutor(1, initializer=_give_way) as aside:
            fitted = fitting(still, before.settings(), progress)
            fit = aside.submit(stack.enter_context, fitted).result()

        def store(session: Session, old: Meta | None) -> Meta:
            old = old or before
            if (old.weights, old.facts.text_items) != (before.weights, before.facts.text_items):
                raise UusqlError("changed_while_training")
            return replace(fit, about=fit.about | {"events": events}).store(session, old)

        database.change(store, ("other",))


def _give_way() -> None:
    """On Linux this lowers the priority of one thread, and of those that it starts."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


def event_count(dataset: Dataset) -> int:
    def count() -> list[Any]:
        with dataset.engine.frame() as frame:
            return frame.rows(f"SELECT count(*) FROM {dataset.tables['ratings'].text}")

    return int(dataset.memo.get(("events", dataset.revisions.get("ratings")), count)[0][0])


def notes(dataset: Dataset, meta: Meta, settings: Settings) -> list[Note]:
    """What a command should say about the weights that it is about to use."""
    if not settings.family.fitted:
        return []
    if not (meta.weights and dataset.has_weights_for(settings)):
        return [Note("fitted_in_memory")]
    events = event_count(dataset)
    since = abs(events - meta.weights["events"])
    return [Note("weights_are_old", since=since, events=events)] * (since > _OLD_SHARE * events)
