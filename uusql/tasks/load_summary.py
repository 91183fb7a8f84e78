"""What a load tells its caller."""

from dataclasses import dataclass, field

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.render import render
from uusql.ingest.events import Events
from uusql.ingest.items import Items
from uusql.store.meta import Meta
from uusql.store.state import current_ratings


@dataclass
class LoadSummary:
    """What a load took from its input, and what the database now holds.

    Each row of the input is among `rows`, `empty` or `skipped`.
    """

    columns: dict[str, str] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)
    """The first value of each of those columns."""
    files: int = 0
    rows: int = 0
    superseded: int = 0
    """Ratings that a later one of the same user and item has replaced."""
    guests: int = 0
    """Rows without a user, other than returns."""
    returns: int = 0
    """Rows with a quantity of 0 or less."""
    repeated: int = 0
    """Rows that the log had already."""
    empty: int = 0
    skipped: int = 0
    events: int = 0
    """The rows of the stored log."""
    ratings: int = 0
    """The pairs of a user and an item that count, in the whole database."""
    users: int = 0
    items: int = 0
    scale: tuple[float, float] | None = None
    implicit: bool = False
    trained: bool = False
    advice: str = ""
    """Which command gives the best lists, where the stored settings do not."""
    notes: list[str] = field(default_factory=list)

    def tell_of_database(self, session: Session, meta: Meta) -> None:
        counts = render("store/info", ratings=current_ratings(meta, tidy=True))
        self.ratings, self.users, self.items, low, high = session.rows(counts)[0]
        self.implicit = not meta.facts.has_ratings
        if self.implicit:
            self.events = session.value("SELECT count(*) FROM ratings")
        elif self.ratings:
            self.scale = meta.facts.scale or (low, high)
            if low < self.scale[0] or high > self.scale[1]:
                raise InputError("stored_outside_scale", low=low, high=high)

    def tell_of_items(self, session: Session, meta: Meta, items: Items, *, replaced: bool) -> None:
        self.notes += items.notes
        rated = current_ratings(meta, tidy=True)
        titled = session.value(f"SELECT count(*) FROM items SEMI JOIN {rated} USING (item_id)")
        if titled < self.items:
            self.notes.append(Note("untitled_items", count=self.items - titled))
            self.notes += [Note("items_replaced")] * replaced

    def tell_of_inputs(self, inputs: list[Events]) -> None:
        notes: list[str] = []
        self.files = len(inputs)
        for events in inputs:
            table, profile = events.table, events.profile
            self.columns = {role: events.name(role) for role in events.chosen} | self.columns
            firsts = {role: table.values(index)[:1] for role, index in events.chosen.items()}
            self.examples = {role: v[0] for role, v in firsts.items() if v} | self.examples
            self.rows += events.count
            self.guests += profile.guests
            self.returns += profile.returns
            self.empty += profile.empty
            self.skipped += events.skipped
            notes += table.notes
            if unused := [i for i in table.used_columns() if i not in events.chosen.values()]:
                notes.append(Note("unused_columns", names=[table.name(i) for i in unused]))
            if profile.lowest == 0 and (self.implicit or events.options.wide):
                notes.append(Note("zeros_count"))
            if events.unsure_dates:
                notes.append(Note("dates_left_out"))
        if count := sum(events.profile.unratings for events in inputs):
            notes.append(Note("took_back", count=count))
        self.notes += dict.fromkeys(notes)
