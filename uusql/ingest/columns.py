"""Decides which column is the user, the item, the rating and the time."""

import re

from uusql.core.errors import InputError, UsageError, listed
from uusql.ingest import names
from uusql.ingest.options import ReadOptions
from uusql.ingest.table import Table

_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d\d")
ROLES = ("user", "item", "rating", "time")
_WIDE = (
    "if it is a sheet of users by items, say what its rows are with --wide users or --wide items"
)


def choose(
    table: Table, options: ReadOptions, needed: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[str, int]:
    """The column of each role that has one."""
    stated = {role: _stated(table, role, column) for role, column in options.columns().items()}
    chosen = {role: index for role, index in stated.items() if index is not None}
    if len(set(chosen.values())) < len(chosen):
        raise UsageError(f"{', '.join('--' + role for role in chosen)} must be different columns")
    open_roles = [role for role in ROLES if role in needed + optional and role not in stated]
    if table.header is None:
        _by_position(table, chosen, open_roles, needed)
    else:
        _by_name(table, chosen, open_roles, needed)
    lacking = [role for role in needed if role not in chosen]
    if lacking:
        is_catalog = lacking == ["user"] and names.heads_items(table.header or [])
        found = listed([table.name(index) for index in table.used_columns()], 8)
        raise InputError(
            f"{table.label} has no {' or '.join(lacking)} column among: {found}; "
            + (
                "a file of titles goes with --items"
                if is_catalog
                else _remedy(lacking, needed, optional)
            )
        )
    return chosen


def _remedy(lacking: list[str], needed: tuple[str, ...], optional: tuple[str, ...]) -> str:
    if needed == ("user", "item") and optional:
        return f"name it with {' and '.join('--' + role for role in lacking)} or, {_WIDE}"
    return f"give it a header such as {','.join(role + '_id' for role in needed)}"


def _stated(table: Table, role: str, column: str) -> int | None:
    header = [name.lower() for name in table.header or []]
    if column.strip().lower() in header:
        return header.index(column.strip().lower())
    if column.isdecimal() and 1 <= int(column) <= len(table.types):
        return int(column) - 1
    if column.lower() == "none" and role in ("rating", "time"):
        return None
    found = listed(table.header, 12) if table.header else f"1 to {len(table.types)}"
    raise UsageError(f"--{role} {column}: the columns of {table.label} are {found}")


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
            raise InputError(
                f"{table.label} has {len(table.used_columns())} columns and no header that uusql "
                f"knows; name them with --user, --item and --rating or, {_WIDE}"
            )
    chosen.update(zip(roles, free, strict=False))
    if "time" in roles and "time" in chosen and _look_like_ratings(table.values(chosen["time"])):
        raise InputError(
            f"{table.label}: {table.name(chosen['time'])} does not look like times; say what it "
            f"is with --time {chosen['time'] + 1} or --time none or, {_WIDE}"
        )


def _look_like_ratings(values: list[str]) -> bool:
    return bool(values) and all(re.fullmatch(r"-?(10|\d)([.,]\d+)?", value) for value in values)


def _by_name(
    table: Table, chosen: dict[str, int], roles: list[str], needed: tuple[str, ...]
) -> None:
    for role in roles:
        ranks = {i: rank for i in _free(table, chosen) if (rank := names.rank(table.name(i), role))}
        best = [index for index, rank in ranks.items() if rank == min(ranks.values())]
        if len(best) > 1:
            rivals = " or ".join(table.name(index) for index in best)
            raise InputError(f"{table.label}: the {role} could be {rivals}; choose with --{role}")
        if best:
            chosen[role] = best[0]

    # A data frame's unnamed index is no candidate for anything.
    free = [index for index in _free(table, chosen) if table.header and table.header[index]]
    lacking = [role for role in needed if role not in chosen]
    if len(free) == len(lacking) and (
        len(table.used_columns()) <= 2 or len(lacking) == 1 < len(chosen)
    ):
        chosen.update(zip(lacking, free, strict=True))
    elif "rating" in roles and "rating" not in chosen and not lacking:
        _refuse_unnamed_rating(table, free)


def _refuse_unnamed_rating(table: Table, free: list[int]) -> None:
    """Ratings under an unknown name must not be taken for purchases."""
    for index in free:
        name, values = table.name(index), table.values(index)
        known = any(names.rank(name, role) for role in ("other", "user", "item", "time"))
        known |= (
            re.search(r"(id|price|total|amount|number|quantity)$", names.plain(name)) is not None
        )
        if values and not known and all(map(names.is_number, values)):
            raise InputError(
                f"{table.label}: is {name} the rating? If so, add --rating {name!r}; "
                "for purchases or clicks, add --rating none"
            )
