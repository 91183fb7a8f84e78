"""Decides which column is the user, the item, the rating, the time, and so on."""

import re
from collections.abc import Iterable

from uusql.core.errors import InputError, UsageError
from uusql.core.wording import Note
from uusql.ingest import names
from uusql.ingest.options import EVENT_ROLES, ROLES, ReadOptions
from uusql.ingest.table import Table

_DATE = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})($|[ T,])")
_WORDED_DATE = re.compile(r"(\d\d?[ -][A-Za-z]{3,9}[ -]|[A-Za-z]{3,9} \d\d?, )(\d\d){1,2}($| \d)")
# Dates of the user or the item, not of what passed between them.
_OTHER_DATES = re.compile(r"birth|born|dob|release|publi|launch|expir|since|signup|regist|join")


def choose(
    table: Table, options: ReadOptions, needed: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, int]:
    """The column of each role that has one."""
    stated = {role: _stated(table, role, column) for role, column in options.columns().items()}
    chosen = {role: index for role, index in stated.items() if index is not None}
    if len(set(chosen.values())) < len(chosen):
        raise UsageError("same_column_twice", options=_options(chosen))
    open_roles = [role for role in ROLES if role in needed + optional and role not in stated]
    if table.header is None:
        if "quantity" in chosen:  # it stands where a rating would
            open_roles = [role for role in open_roles if role != "rating"]
        _by_position(table, chosen, open_roles, needed)
        _refuse_unlikely_ids(table, chosen)
    else:
        _by_name(table, chosen, open_roles, needed)
    lacking = [role for role in needed if role not in chosen]
    if lacking:
        found = [table.name(index) for index in table.used_columns()]
        found.sort(key=lambda name: not any(names.hints_at(name, role) for role in lacking))
        raise InputError(
            "no_column",
            label=table.label,
            roles=" or ".join(lacking),
            found=found,
            remedy=_remedy(table, lacking, needed, optional),
        )
    return chosen


def with_event_columns(
    table: Table, options: ReadOptions, chosen: dict[str, int]
) -> dict[str, int]:
    """For a log: also its quantity, order, kind of event and titles, where its header has them."""
    chosen = dict(chosen)
    _find_named(table, chosen, [role for role in EVENT_ROLES if role not in options.columns()])
    # Beside a rating, a title is as likely a review's.
    if "rating" not in chosen and (titles := best_named(table, chosen, "title")):
        chosen["title"] = titles[0]
    return chosen


def _options(roles: Iterable[str]) -> list[Note]:
    return [Note("column_option", role=role) for role in roles]


def _remedy(
    table: Table, lacking: list[str], needed: tuple[str, ...], optional: tuple[str, ...]
) -> Note:
    if "user" in lacking and names.heads_items(table.header or []):
        return Note("is_items_file")
    if needed == ("user", "item") and optional:
        return Note("name_columns", options=_options(lacking), wide=Note("maybe_wide"))
    return Note("give_header", header=",".join(f"{role}_id" for role in needed))


def _stated(table: Table, role: str, column: str) -> int | None:
    header = [name.lower() for name in table.header or []]
    if column.strip().lower() in header:
        return header.index(column.strip().lower())
    if column.isdecimal() and 1 <= int(column) <= len(table.types):
        return int(column) - 1
    if column.lower() == "none" and role not in ("user", "item"):
        return None
    found = table.header or [f"1 to {len(table.types)}"]
    raise UsageError(
        "no_such_input_column", role=role, column=column, label=table.label, found=found
    )


def _free(table: Table, chosen: dict[str, int]) -> list[int]:
    return [index for index in table.used_columns() if index not in chosen.values()]


def _by_position(
    table: Table, chosen: dict[str, int], roles: list[str], needed: tuple[str, ...]
) -> None:
    free = _free(table, chosen)
    starts_with_one_id = len(free) >= 3 and len(set(table.values(free[0]))) == 1
    if "user" in roles and "user" not in needed and not starts_with_one_id:
        roles = roles[1:]  # one person's ratings may lack their id
    last = table.values(free[-1]) if free else []
    if "time" in roles and len(free) == len(roles) - 1 and last and all(map(_DATE.match, last)):
        roles = [role for role in roles if role != "rating"]  # dated purchases
    if "time" in roles:
        spare = len(free) > len(roles)
        if spare and chosen:  # the user is picking columns, and has not picked these
            roles = [role for role in roles if role != "time"]
        if spare and (not chosen or roles):
            count = len(table.used_columns())
            raise InputError(
                "unknown_header", label=table.label, count=count, wide=Note("maybe_wide")
            )
    chosen.update(zip(roles, free, strict=False))
    if "time" in roles and "time" in chosen and _look_like_ratings(table.values(chosen["time"])):
        name, number = table.name(chosen["time"]), chosen["time"] + 1
        raise InputError(
            "not_times", label=table.label, name=name, number=number, wide=Note("maybe_wide")
        )


def _refuse_unlikely_ids(table: Table, chosen: dict[str, int]) -> None:
    """Without a header, only the values show that the columns are in another order."""
    for role in [role for role in ("user", "item") if role in chosen]:
        values = table.values(chosen[role])
        odd = [value for value in values if names.is_fraction(value) or _DATE.match(value)]
        if len(odd) > max(1, len(values) / 5) and len(table.types) > 2:
            name = table.name(chosen[role])
            raise InputError("not_ids", label=table.label, name=name, role=role, value=odd[0])


def _look_like_ratings(values: list[str]) -> bool:
    return bool(values) and all(re.fullmatch(r"-?(10|\d)([.,]\d+)?", value) for value in values)


def best_named(table: Table, chosen: dict[str, int], role: str) -> list[int]:
    ranks = {i: rank for i in _free(table, chosen) if (rank := names.rank(table.name(i), role))}
    return [index for index, rank in ranks.items() if rank == min(ranks.values())]


def _find_named(table: Table, chosen: dict[str, int], roles: list[str]) -> None:
    for role in roles:
        best = best_named(table, chosen, role)
        if role == "time" and len(best) > 1:  # what has happened has a time in every row
            best = [i for i in best if len(table.values(i)) == len(table.sample)] or best
        if len(best) > 1:
            rivals = " or ".join(table.name(index) for index in best)
            raise InputError("rival_columns", label=table.label, role=role, rivals=rivals)
        if best:
            chosen[role] = best[0]


def _by_name(
    table: Table, chosen: dict[str, int], roles: list[str], needed: tuple[str, ...]
) -> None:
    _find_named(table, chosen, roles)
    if "time" in roles and "time" not in chosen:
        dated = [index for index in _free(table, chosen) if _holds_times(table, index)]
        if len(dated) == 1:
            chosen["time"] = dated[0]

    # A data frame's unnamed index is no candidate for anything.
    free = [index for index in _free(table, chosen) if table.header and table.header[index]]
    lacking = [role for role in needed if role not in chosen]
    header = set(map(names.plain, table.header or []))
    if "user" in needed and "user" in roles and header & {"myrating", "yourrating"}:
        user = names.rank(table.name(chosen["user"]), "user") if "user" in chosen else None
        if not user or user[0]:  # such as a book's author
            raise InputError("one_persons_export", label=table.label)
    if "user" in lacking and header & {"id", "title"} and names.heads_items(table.header or []):
        return
    if len(free) == len(lacking) and (
        len(table.used_columns()) <= 2 or len(lacking) == 1 < len(chosen)
    ):
        chosen.update(zip(lacking, free, strict=True))
    elif "rating" in roles and "rating" not in chosen and not lacking:
        _refuse_unnamed_rating(table, free)


def _holds_times(table: Table, index: int) -> bool:
    values = table.values(index)
    is_other = _OTHER_DATES.search(names.plain(table.name(index)))
    are_dates = all(_DATE.match(value) or _WORDED_DATE.match(value) for value in values)
    return bool(values) and are_dates and not is_other


def _refuse_unnamed_rating(table: Table, free: list[int]) -> None:
    """Ratings under an unknown name must not be taken for purchases."""
    for index in free:
        name, values = table.name(index), table.values(index)
        known = any(
            names.rank(name, role)
            for role in ("other", "money", "user", "item", "time", *EVENT_ROLES)
        )
        ending = r"(id|price|total|amount|number|quantity|zip|phone)$"
        known |= re.search(ending, names.plain(name)) is not None
        if values and not known and all(map(names.is_number, values)):
            raise InputError("maybe_rating", label=table.label, name=name)
