"""Reads an items file: an id, a title, and whatever else it has."""

import re
from dataclasses import dataclass
from typing import Any

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.graph.quoting import Sql, identifier
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.advice import without_options
from uusql.ingest.events import TEXT_FORM
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table

COLUMN_LIMIT = 1_000
_SHEETS = "item|movie|film|product|book|title"
_AMOUNT = re.compile(r"[$€£]?\s?-?\d[\d.,\s]*[$€£%]?")
# MovieLens's item files have no header.
_MOVIELENS = {
    ("::", 3): "item_id title genres",
    ("|", 24): """item_id title release_date video_release_date imdb_url unknown action adventure
        animation children comedy crime documentary drama fantasy film_noir horror musical mystery
        romance sci_fi thriller war western""",
}


@dataclass(frozen=True)
class Items:
    query: Sql
    text_items: bool
    notes: list[str]


def read_items(reader: Reader, source: Source, options: ReadOptions) -> Items:
    """Only the options that are about the file, not about its columns, apply."""
    options = ReadOptions(
        encoding=options.encoding, decimal=options.decimal, skip_bad_rows=options.skip_bad_rows
    )
    with without_options("several_sheets", "no_such_table", "heading_lines"):
        table, session = reader.table(source, options, sheet=_SHEETS), reader.session
    known = _MOVIELENS.get((table.delimiter, len(table.types)))
    table.header = table.header or (known.split() if known else None)
    indexes = table.used_columns()
    if len(indexes) > COLUMN_LIMIT:
        raise InputError("too_many_item_columns", label=table.label, most=COLUMN_LIMIT)
    if not table.sample:
        raise InputError("no_items", label=table.label)
    id_index, title = _id_and_title(table, indexes)
    texts = [i for i in indexes if table.types[i] == "VARCHAR" or i in (id_index, title)]
    rows = session.temporary(
        "item_texts",
        render(
            "ingest/item_texts", source=table.relation, indexes=indexes, texts=texts, id=id_index
        ),
    )
    skipped = table.rejected()
    errors = session.value(render("ingest/item_errors", texts=texts))
    anywhere = names.are_codes(table.values(id_index))
    ids = render(
        "ingest/item_ids", id=id_index, title=title, totals=names.TOTALS, anywhere=anywhere
    )
    empty, first, distinct, total, label = session.rows(ids)[0]
    if total:
        place = f"{table.label}, {table.place(total)}"
        raise InputError("closing_total", place=place, labels=label)
    if empty and not options.skip_bad_rows:
        place = f"{table.label}, {table.place(first)}"
        raise InputError("bad_row", place=place, problem=Note("empty_item"), count=empty)

    profiles = session.rows(render("ingest/item_forms", indexes=[i for i in texts if i != title]))
    id_form = next(form for index, form, *_ in profiles if index == id_index)
    forms = _forms(table, [row for row in profiles if row[0] != id_index], options.decimal)
    columns: dict[str, tuple[int | None, int | str]]
    columns = {"item_id": (id_index, id_form), "title": (title, TEXT_FORM)}
    for index in indexes:
        if index not in (id_index, title) and (table.header is None or table.header[index]):
            name = table.name(index).removesuffix(":token").removesuffix(":token_seq")
            while name.lower() in map(str.lower, columns):
                name += "_"
            columns[name] = (index, forms.get(index, TEXT_FORM))

    notes = list(table.notes)
    if skipped + empty:
        notes.append(Note("skipped_items", count=skipped + empty, label=table.label))
    if errors:
        notes.append(Note("errors_in_items", count=errors, label=table.label))
    if rows - empty > distinct:
        notes.append(Note("repeated_items", label=table.label, count=rows - empty - distinct))
    for index in [index for index, form in forms.items() if form == TEXT_FORM]:
        if value := _unlike_a_number(table.values(index)):
            notes.append(Note("numbers_as_text", column=table.name(index), value=value))
    listed = [(identifier(name), index, form) for name, (index, form) in columns.items()]
    query = render("ingest/items", columns=listed, id=id_index, id_form=id_form)
    return Items(query, id_form == TEXT_FORM, notes)


def _forms(table: Table, profiles: list[Any], decimal: str | None) -> dict[int, int | str]:
    """1.200 reads two ways. The file's other numbers, or failing them its delimiter, tell which."""
    sure = {"." if point else "," for _, _, point, comma, _ in profiles if point != comma}
    usual = decimal or (sure.pop() if len(sure) == 1 else None)
    forms: dict[int, int | str] = {}
    for index, form, fits_point, fits_comma, marked in profiles:
        if form == 0 or not (fits_point or fits_comma):
            forms[index] = form
        elif fits_point != fits_comma:
            forms[index] = form if form == 1 else "." if fits_point else ","
        elif usual or (table.delimiter != ";" and "," not in marked):
            forms[index] = usual or "."
        else:
            raise InputError(
                "two_way_item_number", label=table.label, value=marked, column=table.name(index)
            )
    return forms


def _unlike_a_number(values: list[str]) -> str | None:
    """In a column that is mostly amounts, the first value that keeps it from being numbers."""
    amounts = sum(bool(_AMOUNT.fullmatch(value)) for value in values)
    odd = (value for value in values if not names.is_number(value))
    return next(odd, None) if amounts > len(values) / 2 else None


def _id_and_title(table: Table, indexes: list[int]) -> tuple[int, int | None]:
    named = [index for index in indexes if table.header is None or table.header[index]]
    plain = {index: names.plain(table.name(index)) for index in named}
    titles = [i for title in (*names.TITLES, "description") for i in named if plain[i] == title]
    others = [index for index in named if index not in titles]
    ranks = {i: rank for i in others if (rank := names.rank(table.name(i), "item"))}
    ids = [*sorted(ranks, key=ranks.__getitem__), *(i for i in named if plain[i] == "id"), *named]
    if not titles:
        titles = [i for i in named if i != ids[0] and _may_hold_titles(table, i)]
    return ids[0], titles[0] if titles else None


def _may_hold_titles(table: Table, index: int) -> bool:
    """Under a header, words that many items share are a category, whatever it is called."""
    values = table.values(index)
    is_shared = table.header is not None and len(set(values)) <= len(values) / 2
    is_trait = is_shared or names.is_item_trait(table.name(index))
    return not (is_trait or all(map(names.is_number, values)))
