"""Loads ratings and items into a database, whole or not at all."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from uusql.core.errors import InputError, UsageError, UusqlError
from uusql.core.facts import EVENT_COLUMNS, Facts
from uusql.core.progress import Progress
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.events import Events
from uusql.ingest.items import Items, read_items
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import EMPTY, checked
from uusql.ingest.sources import Reader, Source
from uusql.models import FAMILIES
from uusql.models.settings import resolve
from uusql.store import items as stored_items
from uusql.store import log, ratings, tables
from uusql.store.database import Database
from uusql.store.meta import Meta
from uusql.tasks.load_summary import LoadSummary


def check_mode(database: Database, *, append: bool, replace: bool) -> None:
    if append and replace:
        raise UsageError("append_and_replace")
    if database.is_loaded and not (append or replace):
        raise UusqlError("already_loaded", db=database.label)


def first_settings(*, dated: bool) -> dict[str, object]:
    """What a new database of events stores."""
    return next(filter(None, (each.for_events(dated=dated) for each in FAMILIES.values())))


@dataclass
class Load:
    database: Database
    ratings: Source | None
    items: Source | None
    options: ReadOptions
    append: bool
    replace: bool
    implicit: bool | None
    progress: Progress
    summary: LoadSummary = field(default_factory=LoadSummary)

    def run(self) -> LoadSummary:
        # A source database can be detached only after COMMIT.
        with self.database.writing(), ExitStack() as self._readers:
            if self.ratings is not None:
                check_mode(self.database, append=self.append, replace=self.replace)
            elif self.items is None:
                raise UsageError("nothing_to_load")
            elif not self.database.is_loaded:
                raise UusqlError("items_before_ratings", db=self.database.label)
            touches = ("items",) if self.ratings is None else ("ratings", "items")
            self.database.change(self._change, touches, afresh=self._replaces)
        return self.summary

    @property
    def added_events(self) -> bool:
        return self.summary.rows > self.summary.repeated

    @property
    def _replaces(self) -> bool:
        return self.replace and self.ratings is not None

    def _change(self, session: Session, old: Meta | None) -> Meta:
        reader = self._readers.enter_context(Reader(self.database, session))
        self.progress("Checking the rows", 0, 0)
        kept = None if self._replaces else old
        options, implicit = self.options, self.implicit
        if kept:
            options = replace(options, scale=options.scale or kept.facts.scale)
            implicit = implicit or not kept.facts.has_ratings
        if implicit and options.wide:  # in a table of counts, 0 is a gap
            options = replace(options, missing=(*options.missing, 0))
        sources, found_items = reader.locate_all(self.ratings)
        if options.layout == "baskets" and (kept or len(sources) > 1):
            raise UsageError("baskets_appended")
        inputs = self._read(reader, sources, options, implicit, adds=kept is not None)
        items_source = self.items if self.items is not None else found_items
        items = None if items_source is None else read_items(reader, items_source, options)

        self.progress("Writing the ratings", 0, 0)
        if kept:
            meta = self._add(session, kept, inputs, items, options)
        else:
            meta = self._start_again(session, old, inputs, items)
        if not items:
            self._add_titles(session, meta.facts, inputs)
        if old:
            self.summary.notes += old.facts.type_changes(meta.facts)
        self.summary.tell_of_database(session, meta)
        if items:
            self.summary.tell_of_items(session, meta, items, replaced=not (inputs or self.append))
        self.summary.tell_of_inputs(inputs)
        if inputs and meta.facts.has_ratings and not (kept or meta.stored_settings):
            self.summary.advice = Note("best_lists")
        return meta

    def _read(
        self,
        reader: Reader,
        sources: list[Source],
        options: ReadOptions,
        implicit: bool | None,
        *,
        adds: bool,
    ) -> list[Events]:
        """The inputs that have rows: all of them as ratings, or all as events."""
        inputs, empty, run = [], [], reader.session.rows
        known = ratings.seen_scale(reader.session) if adds and not implicit else None
        for source in sources:
            try:
                table = reader.table(source, options)
                inputs.append(checked(table, options, run, implicit=implicit, known=known))
            except InputError as error:
                if error.code not in EMPTY:
                    raise
                empty.append(error)
        if not (inputs or adds):
            raise empty[0]
        self.summary.notes += [Note("nothing_added", label=e.fields["label"]) for e in empty]

        rated = [each.profile for each in inputs if "rating" in each.chosen]
        values = {value for each in rated for value in (each.lowest, each.highest)} - {None}
        if implicit is None and len(values) > 1:  # one file's ratings may be equal by chance
            for index, each in enumerate(inputs):
                if each.is_log and "rating" in each.chosen:
                    inputs[index] = each.as_ratings()
        return inputs

    def _start_again(
        self, session: Session, old: Meta | None, inputs: list[Events], items: Items | None
    ) -> Meta:
        logs = [each.table.label for each in inputs if each.is_log]
        if logs and self.implicit is False:
            raise UsageError("no_rating_column", label=logs[0])
        if 0 < len(logs) < len(inputs):
            raise InputError("mixed_files", label=logs[0])
        if items:
            stored_items.replace(session, items.query)
        elif old and stored_items.drop_sample(session):
            self.summary.notes.append(Note("kept_titles"))
        text_items = tables.items_need_text(session)
        facts = _widened(Facts(False, text_items, self.options.scale, not logs), inputs)

        first, *others = inputs
        with tables.indexes_kept(session, "ratings"):
            tables.create(session, facts)
            quick, numbered = _typed(first, facts, numbered=False), _typed(first, facts)
            if facts.has_ratings:
                self.summary.superseded = ratings.fill(session, facts, quick, numbered)
            else:  # the order of a log's rows decides only what is taken back
                rows = f"{numbered} ORDER BY position" if first.profile.unratings else quick
                log.add(session, rows, first.facts.event_columns)
        checksum = ratings.checksum(session) if facts.has_ratings else ""
        if old and old.weights:  # they were fitted to what has just gone
            session.rows(f"DROP TABLE IF EXISTS {old.weights['table']}")
        meta = Meta(
            facts, self._kept_settings(old, facts), checksum, views=old.views if old else ()
        )
        meta = self._append(session, meta, others)
        if old or facts.has_ratings:
            return meta
        dated = bool(session.value("SELECT count(rated_at) FROM ratings"))
        return replace(meta, stored_settings=first_settings(dated=dated))

    def _kept_settings(self, old: Meta | None, facts: Facts) -> dict[str, object]:
        if old is None or not old.stored_settings:
            return {}
        try:
            resolve(old.stored_settings, {}, has_ratings=facts.has_ratings)
        except UsageError as error:
            self.summary.notes.append(Note("settings_reset", cause=error.note))
            return {}
        return old.stored_settings

    def _add(
        self,
        session: Session,
        old: Meta,
        inputs: list[Events],
        items: Items | None,
        options: ReadOptions,
    ) -> Meta:
        for events in inputs:
            self._check_same_kind(session, old.facts, events)
        text_items = old.facts.text_items or bool(items and items.text_items)
        facts = _widened(replace(old.facts, text_items=text_items, scale=options.scale), inputs)
        if items:
            stored_items.replace(session, items.query, keep_others=self.append, keep_titles=True)
        tables.reshape(session, facts)
        return self._append(session, replace(old, facts=facts), inputs)

    def _append(self, session: Session, meta: Meta, inputs: list[Events]) -> Meta:
        facts, checksum = meta.facts, meta.checksum
        for events in inputs:
            rows = _typed(events, facts)
            if not facts.has_ratings:
                self.summary.repeated += log.add_new(
                    session, facts, rows, events.facts.event_columns
                )
                continue
            if events.unsure_dates and session.value(render("store/overlap", events=rows)):
                events.ask_date_order()
            superseded, checksum = ratings.merge(session, rows, checksum)
            self.summary.superseded += superseded
        return replace(meta, checksum=checksum)

    def _add_titles(self, session: Session, facts: Facts, inputs: list[Events]) -> None:
        described = [events for events in inputs if "title" in events.chosen]
        count = sum(
            stored_items.add_titles(
                session,
                _typed(events, facts, numbered=False, titled=True),
                events.facts.event_columns,
            )
            for events in described
        )
        if count:
            column = described[0].name("title")
            self.summary.notes.append(Note("titles_from_log", count=count, column=column))

    def _check_same_kind(self, session: Session, facts: Facts, events: Events) -> None:
        names, profile = {"label": events.table.label, "db": self.database.label}, events.profile
        if facts.has_ratings and events.is_log:
            raise InputError("events_into_ratings", **names)
        if not facts.has_ratings and "rating" in events.chosen and not self.implicit:
            usual = session.value("SELECT any_value(rating) FROM ratings")
            if not {profile.lowest, profile.highest} <= {usual, 1.0, None}:
                raise InputError("ratings_into_events", **names)


def _widened(facts: Facts, inputs: list[Events]) -> Facts:
    """With the id types and the columns that the inputs need."""
    every = [facts, *(events.facts for events in inputs)]
    return replace(
        facts,
        text_users=any(each.text_users for each in every),
        text_items=any(each.text_items for each in every),
        event_columns=tuple(c for c in EVENT_COLUMNS if any(c in e.event_columns for e in every)),
    )


def _typed(events: Events, facts: Facts, *, numbered: bool = True, titled: bool = False) -> Sql:
    query = events.query(numbered=numbered, titled=titled)
    return render("store/typed_events", facts=facts, events=query)
