"""Checks a table of ratings in SQL, and gives its rows as rating events.

DuckDB and Spark share this: it needs only a way to run a query.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from uusql.core.errors import InputError
from uusql.graph.quoting import Sql, literal
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.options import ReadOptions
from uusql.ingest.table import Table

Run = Callable[[str], list[Any]]
_TIMESTAMP_SIZE = 1e8
# Times that all lie in one of these ranges are dates like 20200304, or a spreadsheet's days.
_TIME_FORMS = {"compact": (19_000_101, 21_001_231), "serial": (25_569, 73_051)}
TEXT_FORM = 2  # the form of an id column that is not all integers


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
    commas: int | None
    points: int | None
    totals: int
    unratings: int
    placeholders: int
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
    skipped: int = 0
    unsure_dates: bool = False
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
            self._refuse_closing_total()
        if self.unsure_dates:
            self._check_date_order()

    @property
    def text_users(self) -> bool:
        return self.profile.user_form == TEXT_FORM

    @property
    def text_items(self) -> bool:
        return self.profile.item_form == TEXT_FORM

    @property
    def varies(self) -> bool:
        """False for implicit feedback: no ratings, or all equal."""
        return self.profile.lowest != self.profile.highest

    @property
    def count(self) -> int:
        return self.profile.row_count - self.profile.faults - self.profile.empty

    def query(self, *, numbered: bool = False, date_order: str | None = None) -> Sql:
        """Columns user_id, item_id, rating, rated_at, position. Numbering costs parallelism."""
        forms = {"user_form": self.profile.user_form or 0, "item_form": self.profile.item_form or 0}
        return render("ingest/events", self.dialect, rows=self._rows(numbered, date_order), **forms)

    def ask_date_order(self) -> NoReturn:
        place, _, _, time = self._first("day_first <> month_first")
        raise InputError(
            f"{place}: {time} can be read day first or month first, and that decides which rating "
            "counts; add --date-order dmy or --date-order mdy"
        )

    def _column(self, role: str) -> Column:
        if role not in self.chosen:
            absent = {"rating": "1e0", "time": "CAST(NULL AS BIGINT)"}
            return Column(Sql(absent.get(role, "0")), "number")
        name, kind = f"c{self.chosen[role]}", self.table.types[self.chosen[role]].upper()
        is_integer = re.fullmatch(r"U?(TINYINT|SMALLINT|INT|INTEGER)|BIGINT", kind)
        if is_integer or (kind == "DOUBLE" and role in ("rating", "time")):
            return Column(Sql(name), "number")
        if role == "time" and re.match("DATE|TIMESTAMP", kind):
            return Column(Sql(name), "time")
        # Through text, a 32-bit 3.7 stays 3.7, and an id 320.0 can become 320.
        return Column(Sql(f"CAST({name} AS STRING)"), "text")

    def _rows(self, numbered: bool, date_order: str | None = None) -> Sql:
        columns = {role: self._column(role) for role in ("user", "item", "rating", "time")}
        missing = [str(value).strip() for value in self.options.missing]
        numbers = [float(value.replace(",", ".")) for value in missing if names.is_number(value)]
        readings = {"dmy": "day_first", "mdy": "month_first", None: "month_first, day_first"}
        repeats = self.table.header and self.table.delimiter and not self.options.wide
        return render(
            "ingest/rows",
            self.dialect,
            source=self.table.relation,
            columns=columns,
            padded=self.table.padded,
            position=self.table.position if numbered else 0,
            blank=Sql(" AND ".join(f"{role}_cell IS NULL" for role in self.chosen)),
            header={role: self.table.name(i) for role, i in self.chosen.items() if repeats},
            decimal=self.options.decimal,
            missing=Sql(", ".join(literal(value, self.dialect) for value in missing)),
            missing_numbers=Sql(", ".join(map(literal, numbers))),
            scale=self.options.scale if "rating" in self.chosen else None,
            worded_times=self._worded,
            time_form=self._time_form,
            date_readings=readings[date_order or self._order],
        )

    def _measure(self) -> None:
        columns = {role: self._column(role) for role in ("user", "item", "rating")}
        query = render("ingest/profile", self.dialect, rows=self._rows(False), columns=columns)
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
        readings = {
            name: Sql(f"({self.query(numbered=True, date_order=order)})")
            for name, order in (("one_way", "dmy"), ("other_way", "mdy"))
        }
        if self.run(render("ingest/order_decides", self.dialect, **readings))[0][0]:
            self.ask_date_order()

    def _first(self, condition: str) -> tuple[str, int, str, str]:
        query = render(
            "ingest/first_row", self.dialect, rows=self._rows(True), condition=Sql(condition)
        )
        position, fault, rating, time = self.run(query)[0]
        return f"{self.table.label}, {self.table.place(position)}", fault, rating, time

    def _name(self, role: str) -> str:
        return self.table.name(self.chosen[role]) if role in self.chosen else role

    def _refuse_fault(self) -> NoReturn:
        place, fault, rating, time = self._first("fault IS NOT NULL")
        low, high = self.options.scale or (0, 0)
        rating, column = (rating or "")[:60], self._name("rating")
        problems = {
            1: "the user id is empty",
            2: "the item id is empty",
            3: f"the rating {rating!r} ({column}) is not a finite number; if it stands for no "
            f"rating, add --missing {rating!r}",
            4: f"the rating {rating} ({column}) lies outside the scale {low:g} to {high:g}",
            5: f"{(time or '')[:60]!r} ({self._name('time')}) is not a date or a timestamp like "
            "the others; --time none ignores that column",
            6: "a spreadsheet has cut an id short, as in 4.00638E+12; save that column as text",
        }
        is_sheet = fault < 3 and self.table.header is None and len(self.table.types) > 2
        raise InputError(
            f"{place}: {problems[fault]}. --skip-bad-rows skips such rows ({self.profile.faults:,})"
            + ("; a sheet of users by items needs --wide" if is_sheet else "")
        )

    def _refuse_closing_total(self) -> None:
        query = render("ingest/closing_total", self.dialect, rows=self._rows(True))
        for position, labels in self.run(query):
            raise InputError(
                f"{self.table.label}, {self.table.place(position)}: ({labels}) looks like a total "
                "or an average; delete that row or column or, if it is data, move it from the end"
            )

    def _check_ratings(self) -> None:
        profile = self.profile
        if not self.options.scale and (profile.highest or 0) >= _TIMESTAMP_SIZE:
            place, _, rating, _ = self._first(f"rating >= {_TIMESTAMP_SIZE} AND NOT is_empty")
            raise InputError(
                f"{place}: the rating {rating} ({self._name('rating')}) looks like a timestamp; "
                "name the columns with --rating and --time, or state the --scale"
            )
        european = self.table.delimiter == ";" or profile.commas
        mark = "," if profile.commas == 1 else "." if profile.points == 1 and european else None
        if mark and not self.options.decimal:
            place, _, rating, _ = self._first(f"contains(rating_cell, '{mark}')")
            raise InputError(
                f"{place}: in {rating} the {mark!r} could be a decimal mark or group thousands; "
                "name the decimal mark with --decimal ',' or --decimal '.'"
            )
