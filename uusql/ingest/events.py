"""Checks a table of ratings in SQL, and gives its rows as rating events.

DuckDB and Spark share this: it needs only a way to run a query.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from uusql.core.errors import InputError
from uusql.core.facts import Facts
from uusql.core.wording import Note
from uusql.graph.quoting import Sql, listed, literal
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.columns import best_named
from uusql.ingest.options import EVENT_ROLES, ROLES, ReadOptions
from uusql.ingest.table import Table

Run = Callable[[str], list[Any]]
_TIMESTAMP_SIZE = 1e8
# Times that all lie in one of these ranges are dates like 20200304, or a spreadsheet's days.
_TIME_FORMS = {"compact": (19_000_101, 21_001_231), "serial": (25_569, 73_051)}
_RETURNING = ("return", "returned", "refund", "refunded", "cancel", "canceled", "cancelled")
TEXT_FORM = 2  # the form of an id column that is not all integers

# The faults of sql/ingest/rows.sql: each one's message, and the column that it quotes.
_FAULTS = {
    1: ("empty_user", "user"),
    2: ("empty_item", "item"),
    3: ("unreadable_rating", "rating"),
    4: ("outside_scale", "rating"),
    5: ("unreadable_time", "time"),
    6: ("id_cut_short", "item"),
    7: ("unreadable_quantity", "quantity"),
    8: ("error_as_id", "user"),
    9: ("error_as_id", "item"),
}


class Column(NamedTuple):
    sql: Sql
    kind: str


class Profile(NamedTuple):
    """The columns of sql/ingest/profile.sql."""

    row_count: int
    faults: int
    bad_times: int
    empty: int
    lowest: float | None
    highest: float | None
    user_form: int | None
    item_form: int | None
    order_form: int | None
    commas: int | None
    points: int | None
    totals: int
    unratings: int
    guests: int
    returns: int
    unsigned_returns: int
    paid_back: int
    dated: int
    first_epoch: float | None
    last_epoch: float | None
    day_first: int
    month_first: int
    local_dates: int
    two_way_dates: int


@dataclass
class Events:
    """A checked table. Making one refuses whatever is wrong or ambiguous."""

    table: Table
    chosen: dict[str, int]
    options: ReadOptions
    run: Run
    dialect: str = "duckdb"
    is_log: bool = False
    """Of purchases, plays or clicks, where a row without a user is a guest's."""
    skipped: int = field(init=False, default=0)
    unsure_dates: bool = field(init=False, default=False)
    """The dates read either way round, and no rating depends on which."""
    profile: Profile = field(init=False)

    def __post_init__(self) -> None:
        self._order = self.options.date_order
        self._time_form = "epoch"
        times = self.table.values(self.chosen["time"]) if "time" in self.chosen else []
        # Parsing dates takes a large query, which a column of numbers is spared.
        self._worded = self._column("time").kind == "text" and not all(map(names.is_number, times))
        self._measure()
        if self.profile.bad_times and not self._worded and self._column("time").kind == "text":
            self._worded = True
            self._measure()
        for form, (low, high) in _TIME_FORMS.items():
            if low <= (self.profile.first_epoch or 0) <= (self.profile.last_epoch or 0) <= high:
                self._time_form = form
        self._settle_date_order()
        if self.profile.faults and not self.options.skip_bad_rows:
            self._refuse_fault()
        self.skipped += self.profile.faults
        self._check_ratings()
        if self.profile.totals:
            self._refuse_total()
        if self.unsure_dates:
            self._check_date_order()
        self._refuse_unsigned_returns()

    @property
    def text_users(self) -> bool:
        return self.profile.user_form == TEXT_FORM

    @property
    def text_items(self) -> bool:
        return self.profile.item_form == TEXT_FORM

    @property
    def facts(self) -> Facts:
        """Those of a database that holds just this input."""
        columns = tuple(column for role, column in EVENT_ROLES.items() if role in self.chosen)
        return Facts(self.text_users, self.text_items, self.options.scale, not self.is_log, columns)

    @property
    def varies(self) -> bool:
        """False for implicit feedback: no ratings, or all equal."""
        return self.profile.lowest != self.profile.highest

    @property
    def count(self) -> int:
        return self.profile.row_count - self.profile.faults - self.profile.empty

    def query(self, *, numbered: bool = True, titled: bool = False) -> Sql:
        """Columns user_id, item_id, rating, rated_at, position, and the facts' event columns.

        Without numbering, which costs parallelism, `position` says nothing.
        """
        roles = [role for role in self.chosen if titled or role != "title"]
        return self._query(self._rows(numbered), roles, dated=not self.unsure_dates)

    def as_ratings(self) -> "Events":
        chosen = {role: index for role, index in self.chosen.items() if role in ROLES}
        return replace(self, chosen=chosen, is_log=False)

    def name(self, role: str) -> str:
        return self.table.name(self._read[role]) if role in self._read else role

    def ask_date_order(self) -> NoReturn:
        place, _, cells = self._first("day_first <> month_first")
        raise InputError("two_way_date", place=place, value=cells["time"])

    def _query(self, rows: Sql, roles: list[str], *, dated: bool) -> Sql:
        return render(
            "ingest/events",
            self.dialect,
            rows=rows,
            profile=self.profile,
            roles=roles,
            dated=dated,
            undated_first=dated
            and not self.is_log
            and 0 < self.profile.dated < self.profile.row_count,
            is_spark=self.dialect == "spark",
        )

    @property
    def _amount(self) -> str:
        """The role whose numbers matter."""
        return "quantity" if "quantity" in self.chosen else "rating"

    def _columns(self) -> dict[str, Column]:
        return {role: self._column(role) for role in (*ROLES, *self._read)}

    @cached_property
    def _read(self) -> dict[str, int]:
        """The chosen columns and, to see returns that only it shows, a log's column of money."""
        is_asked = self.is_log and self.options.quantity is None and self.options.event is None
        money = best_named(self.table, self.chosen, "money") if is_asked else []
        return self.chosen | ({"money": money[0]} if money else {})

    def _column(self, role: str) -> Column:
        if role not in self._read:
            absent = {"rating": "1e0", "time": "CAST(NULL AS BIGINT)"}
            return Column(Sql(absent.get(role, "0")), "number")
        name, kind = f"c{self._read[role]}", self.table.types[self._read[role]].upper()
        is_integer = re.fullmatch(r"U?(TINYINT|SMALLINT|INT|INTEGER)|BIGINT", kind)
        if is_integer or (kind == "DOUBLE" and role in ("rating", "time", "quantity")):
            return Column(Sql(name), "number")
        if role == "time" and kind == "TIMESTAMPTZ_NS":  # few functions take that type
            return Column(Sql(f"CAST({name} AS TIMESTAMPTZ)"), "time")
        if role == "time" and re.match("DATE|TIMESTAMP", kind):
            return Column(Sql(name), "time")
        # Through text, a 32-bit 3.7 stays 3.7, and an id 320.0 can become 320.
        text = f"CAST({name} AS STRING)"
        if kind in ("FLOAT", "DOUBLE") and role in ("user", "item", "order"):
            if self.dialect == "spark":  # it would write 12345678.0 as 1.2345678E7
                whole = f"concat(TRY_CAST({name} AS BIGINT), '.0')"
                text = f"if({name} % 1 = 0 AND abs({name}) < 1e16, {whole}, {text})"
            text = f"CASE WHEN NOT isnan({name}) THEN {text} END"  # a data frame's gap
        return Column(Sql(text), "text")

    def _rows(self, numbered: bool, date_order: str | None = None) -> Sql:
        missing, numbers = self.options.missing_texts, self.options.missing_numbers
        readings = {"dmy": "day_first", "mdy": "month_first", None: "month_first, day_first"}
        repeats = self.table.header and self.table.delimiter and not self.options.wide
        return render(
            "ingest/rows",
            self.dialect,
            source=self.table.relation,
            columns=self._columns(),
            is_log=self.is_log,
            padded=self.table.padded,
            position=self.table.position if numbered else 0,
            blank=Sql(" AND ".join(f"{role}_cell IS NULL" for role in self.chosen)),
            header={role: self.table.name(i) for role, i in self.chosen.items() if repeats},
            totals=names.TOTALS,
            decimal=self.options.decimal,
            missing=Sql(", ".join(literal(value, self.dialect) for value in missing)),
            missing_numbers=Sql(", ".join(map(literal, numbers))),
            scale=self.options.scale if "rating" in self.chosen else None,
            worded_times=self._worded,
            time_form=self._time_form,
            date_readings=readings[date_order or self._order],
        )

    def _measure(self) -> None:
        values = {"columns": self._columns(), "amount": self._amount, "is_log": self.is_log}
        values["returning"] = listed(_RETURNING, self.dialect)
        query = render("ingest/profile", self.dialect, rows=self._rows(False), **values)
        self.profile = Profile(*self.run(query)[0])
        self.skipped = self.table.rejected()

    def _settle_date_order(self) -> None:
        """One date like 25/03/2020 tells how all are written."""
        profile = self.profile
        if self._order or not profile.local_dates:
            return
        if profile.day_first == profile.month_first == profile.local_dates:
            self.unsure_dates = profile.two_way_dates > 0
            return
        self._order = "dmy" if profile.day_first > profile.month_first else "mdy"
        if max(profile.day_first, profile.month_first) < profile.local_dates:
            self._measure()

    def _check_date_order(self) -> None:
        if self.is_log:  # its times tell its events apart, and which are recent
            self.ask_date_order()
        readings = {
            name: Sql(f"({self._query(self._rows(True, order), [], dated=True)})")
            for name, order in (("one_way", "dmy"), ("other_way", "mdy"))
        }
        if self.run(render("ingest/order_decides", self.dialect, **readings))[0][0]:
            self.ask_date_order()

    def _first(self, condition: str) -> tuple[str, int, dict[str, str]]:
        """Where the first such row is, its fault, and its cells."""
        roles = list(self._columns())
        values = {"rows": self._rows(True), "condition": Sql(condition), "roles": roles}
        position, fault, *texts = self.run(render("ingest/first_row", self.dialect, **values))[0]
        cells = {role: (text or "")[:60] for role, text in zip(roles, texts, strict=True)}
        return self._place(position), fault, cells

    def _place(self, position: int) -> str:
        return f"{self.table.label}, {self.table.place(position)}"

    def _refuse_fault(self) -> NoReturn:
        place, fault, cells = self._first("fault IS NOT NULL")
        low, high = self.options.scale or (0, 0)
        code, role = _FAULTS[fault]
        problem = Note(code, value=cells[role], column=self.name(role), low=low, high=high)
        count = self.profile.faults
        # With no header to vouch for the columns, many bad rows mean that they were misread.
        if self.table.header is None and count > max(1, self.profile.row_count / 4):
            raise InputError("many_bad_rows", place=place, problem=problem, count=count)
        raise InputError("bad_row", place=place, problem=problem, count=count)

    def _refuse_total(self) -> None:
        roles = [role for role in ("user", "item", "order") if role in self.chosen]
        ids = [self.table.values(self.chosen[role]) for role in roles]
        cells = Sql(", ".join(f"{role}_cell" for role in roles))
        values = {"rows": self._rows(True), "anywhere": all(map(names.are_codes, ids))}
        values["amount"] = Sql(self._amount)
        query = render("ingest/first_total", self.dialect, cells=cells, **values)
        for position, labels in self.run(query):
            raise InputError("closing_total", place=self._place(position), labels=labels)

    def _refuse_unsigned_returns(self) -> None:
        label = self.table.label
        if (count := self.profile.unsigned_returns) and self.options.event is None:
            raise InputError(
                "unsigned_returns", count=count, label=label, column=self.name("event")
            )
        if self.profile.paid_back:
            values = {"rows": self._rows(False), "has_quantity": "quantity" in self.chosen}
            if count := self.run(render("ingest/paid_back", self.dialect, **values))[0][0]:
                kept = self.name("quantity") if "quantity" in self.chosen else "none"
                about = {"label": label, "column": self.name("money"), "kept": kept}
                raise InputError("paid_back", count=count, **about)

    def _check_ratings(self) -> None:
        profile = self.profile
        if not self.options.scale and (profile.highest or 0) >= _TIMESTAMP_SIZE:
            place, _, cells = self._first(f"rating >= {_TIMESTAMP_SIZE} AND NOT is_empty")
            value, column = cells["rating"], self.name("rating")
            raise InputError("rating_like_time", place=place, value=value, column=column)
        european = self.table.delimiter == ";" or profile.commas
        mark = "," if profile.commas == 1 else "." if profile.points == 1 and european else None
        if mark and not self.options.decimal:
            place, _, cells = self._first(f"contains({self._amount}_cell, '{mark}')")
            raise InputError("two_way_number", place=place, value=cells[self._amount], mark=mark)
