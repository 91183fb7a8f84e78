"""Loads ratings and items into a database, whole or not at all."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from uusql.core.errors import InputError, UsageError, UusqlError, listed
from uusql.core.facts import Facts
from uusql.core.progress import Progress
from uusql.core.wording import counted
from uusql.engines.session import Session
from uusql.graph.render import render
from uusql.ingest.events import Events
from uusql.ingest.items import Items, read_items
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import read_ratings
from uusql.ingest.sources import Reader, Source
from uusql.settings import resolve
from uusql.store import items as stored_items
from uusql.store import log, ratings, state, tables
from uusql.store.database import Database
from uusql.store.meta import Meta
from uusql.store.ratings import checksum as ratings_checksum


@dataclass
class LoadSummary:
    """What a load took from its input, and what the database now holds."""

    columns: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    superseded: int = 0
    empty: int = 0
    skipped: int = 0
    ratings: int = 0
    users: int = 0
    items: int = 0
    scale: tuple[float, float] | None = None
    implicit: bool = False
    notes: list[str] = field(default_factory=list)


def check_mode(database: Database, *, append: bool, replace: bool) -> None:
    if append and replace:
        raise UsageError("--append and --replace make no sense together")
    if database.is_loaded and not (append or replace):
        raise UusqlError(
            f"{database.label} already has ratings; add --append to add to them, "
            "or --replace to start again"
        )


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
        if self.ratings is not None:
            check_mode(self.database, append=self.append, replace=self.replace)
        elif self.items is None:
            raise UsageError("name the ratings to load, or the items with --items")
        elif not self.database.is_loaded:
            raise UusqlError(f"{self.database.label} has no ratings yet; load those first")
        with ExitStack() as self._readers:  # a source database can be detached only after COMMIT
            self.database.change(self._change, afresh=self.replace and self.ratings is not None)
        return self.summary

    def _change(self, session: Session, old: Meta | None) -> Meta:
        reader = self._readers.enter_context(Reader(self.database, session))
        self.progress("Checking the rows", 0, 0)
        ratings, found_items = reader.locate(self.ratings)
        appending = old is not None and (ratings is None or not self.replace)
        options = self.options
        if old and appending:
            options = replace(options, scale=options.scale or old.facts.scale)
        implicit = not old.facts.has_ratings if old and appending else self.implicit
        if implicit and options.wide:  # in a table of counts, 0 is a gap
            options = replace(options, missing=(*options.missing, 0))
        events = None if ratings is None else read_ratings(reader, ratings, options)
        items_source = self.items if self.items is not None else found_items
        items = None if items_source is None else read_items(reader, items_source, options)

        self.progress("Writing the ratings", 0, 0)
        if old and appending:
            meta = self._add(session, old, events, items, options)
        else:
            assert events
            meta = self._start_again(session, old, events, items)
        self._summarize(session, meta, events, items)
        return replace(meta, checksum=ratings_checksum(session))

    def _start_again(
        self, session: Session, old: Meta | None, events: Events, items: Items | None
    ) -> Meta:
        if old and not items:
            stored_items.drop_sample(session)
        text_items = items.text_items if items else bool(old) and tables.items_need_text(session)
        has_ratings = events.varies if self.implicit is None else not self.implicit
        facts = Facts(
            events.text_users, events.text_items or text_items, self.options.scale, has_ratings
        )
        if items:
            stored_items.replace(session, items.query)
        tables.create(session, facts)
        plain, numbered = (
            render("store/typed_events", facts=facts, events=events.query(numbered=n))
            for n in (False, True)
        )
        if has_ratings:
            self.summary.superseded = ratings.fill(session, plain, numbered)
        else:
            log.add(session, plain)
        if events.unsure_dates:
            session.rows("UPDATE ratings SET rated_at = NULL")
        if not items and old and session.value("SELECT count(*) FROM items"):
            self.summary.notes.append("kept the titles from before; --items FILE replaces them")
        tables.reshape(session, facts)

        if self.implicit is False and "rating" not in events.chosen:
            raise UsageError(f"--no-implicit needs a rating column in {events.table.label}")
        meta = Meta(facts)
        return replace(meta, stored_settings=self._kept_settings(old, meta))

    def _kept_settings(self, old: Meta | None, new: Meta) -> dict[str, object]:
        if old is None or not old.stored_settings:
            return {}
        try:
            resolve(old.stored_settings, {}, has_ratings=new.facts.has_ratings)
        except UsageError as error:
            self.summary.notes.append(f"reset the stored settings, because {error}")
            return {}
        return old.stored_settings

    def _add(
        self,
        session: Session,
        old: Meta,
        events: Events | None,
        items: Items | None,
        options: ReadOptions,
    ) -> Meta:
        facts = Facts(
            old.facts.text_users or bool(events and events.text_users),
            old.facts.text_items or any(each.text_items for each in (events, items) if each),
            options.scale,
            old.facts.has_ratings,
        )
        if items:
            stored_items.replace(session, items.query, keep_others=self.append)
        tables.reshape(session, facts)
        if events:
            self._check_same_kind(session, old, events)
            typed = render("store/typed_events", facts=facts, events=events.query(numbered=True))
            if facts.has_ratings:
                self.summary.superseded = ratings.merge(session, typed, old.checksum)[0]
            else:
                log.add_new(session, facts, typed, ())
        return replace(old, facts=facts)

    def _check_same_kind(self, session: Session, old: Meta, events: Events) -> None:
        label, profile = events.table.label, events.profile
        if old.facts.has_ratings and ("rating" not in events.chosen or self.implicit):
            raise InputError(
                f"{label} has implicit feedback (no ratings), and {self.database.label} holds "
                "ratings; load it into another database with --db"
            )
        if not old.facts.has_ratings and "rating" in events.chosen and not self.implicit:
            usual = session.value("SELECT any_value(rating) FROM ratings")
            if not {profile.lowest, profile.highest} <= {usual, 1.0, None}:
                raise InputError(
                    f"{label} has ratings, and {self.database.label} holds implicit feedback; "
                    "add --implicit to use only who touched what, or load it elsewhere with --db"
                )

    def _summarize(
        self, session: Session, meta: Meta, events: Events | None, items: Items | None
    ) -> None:
        summary = self.summary
        counts = render("store/info", ratings=state.current_ratings(meta, tidy=True))
        summary.ratings, summary.users, summary.items, low, high = session.rows(counts)[0]
        summary.implicit = not meta.facts.has_ratings
        scale = meta.facts.scale
        if (
            scale
            and summary.ratings
            and not summary.implicit
            and (low < scale[0] or high > scale[1])
        ):
            raise InputError(f"the stored ratings run from {low:g} to {high:g}, outside --scale")
        if meta.facts.has_ratings and summary.ratings:
            summary.scale = scale or (low, high)
        if items:
            summary.notes += items.notes
            titled = session.value("SELECT count(*) FROM items SEMI JOIN ratings USING (item_id)")
            if titled < summary.items:
                lacking = counted(summary.items - titled, "rated item")
                summary.notes.append(f"the items file lacks {lacking}, which will have no title")
                if not (events or self.append):
                    summary.notes.append("it replaced the stored items; --append would add to them")
        if events:
            table = events.table
            summary.columns = {role: table.name(index) for role, index in events.chosen.items()}
            summary.rows = events.count
            summary.empty, summary.skipped = events.profile.empty, events.skipped
            summary.notes += table.notes
            unused = [i for i in table.used_columns() if i not in events.chosen.values()]
            if unused:
                summary.notes.append(f"did not use: {listed([table.name(i) for i in unused], 8)}")
            if events.profile.lowest == 0 and (summary.implicit or self.options.wide):
                summary.notes.append(
                    "zeros count like any other value; --missing 0 leaves them out"
                )
            if events.profile.placeholders:
                rows = counted(events.profile.placeholders, "row")
                summary.notes.append(
                    f"kept {rows} with an id like NULL or N/A, as one user or item"
                )
            if events.profile.unratings:
                rows = counted(events.profile.unratings, "dated row")
                summary.notes.append(f"took {rows} with an empty rating as taking a rating back")
            if events.unsure_dates:
                summary.notes.append(
                    "the dates can be read day first or month first, so they were left out; "
                    "--date-order dmy or mdy keeps them"
                )
