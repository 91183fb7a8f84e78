"""Puts a message's code and fields into words, in the terms of one interface.

The texts are in messages/*.toml. In a text,

    {name}            is a field: a list is cut short, and {name:,} has separators
    {count:row}       is "1 row" or "2 rows"
    <min_ratings>     is an option, and <wide=users> or <missing={value}> one with a value
    <a command|a call>  is what the command line says, then what Python says
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

_PART = re.compile(r"<([^<>]+)>|\{(\w+)(!r)?(?::([^}]*))?\}")
_FIELD = re.compile(r"\{(\w+)\}")
_MOST_LISTED = 8


class Terms:
    """How Python names things."""

    def text(self, code: str) -> str:
        return texts()[code]

    def option(self, name: str) -> str:
        return name

    def given(self, name: str, value: object) -> str:
        return f"{name}={value if _is_placeholder(value) else repr(value)}"

    def choose(self, alternatives: Sequence[str]) -> str:
        return alternatives[1]


class CommandTerms(Terms):
    """How the command line names things."""

    def option(self, name: str) -> str:
        return f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")

    def given(self, name: str, value: object) -> str:
        if isinstance(value, bool):
            return self.option(name if value else f"no_{name}")
        values = value if isinstance(value, list | tuple) else [value]
        return f"{self.option(name)} {shlex.join(map(str, values))}"

    def choose(self, alternatives: Sequence[str]) -> str:
        return alternatives[0]


PYTHON, COMMAND_LINE = Terms(), CommandTerms()


class Note(str):
    """A message. As text it is in Python's terms; `code` and `fields` are for programs."""

    code: str
    fields: dict[str, Any]

    def __new__(cls, code: str, /, **fields: Any) -> "Note":
        note = super().__new__(cls, _filled(texts()[code], fields, PYTHON))
        note.code, note.fields = code, fields
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.fields


def worded(value: object, terms: Terms) -> str:
    """A note, or an error that carries one, in these terms. Anything else as it prints."""
    note = getattr(value, "note", value)
    if not isinstance(note, Note):
        return str(note)
    return _filled(terms.text(note.code), note.fields, terms)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@cache
def texts() -> dict[str, str]:
    import tomllib

    files = sorted(Path(__file__).with_name("messages").glob("*.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return {code: text for table in tables for code, text in table.items()}


def _filled(text: str, fields: Mapping[str, Any], terms: Terms) -> str:
    """One pass, so that markup in a user's text stays text."""

    def fill(part: re.Match[str]) -> str:
        term, name, as_repr, form = part.groups()
        if not term:
            return repr(fields[name]) if as_repr else _shown(fields[name], form or "", terms)
        if "|" in term:
            return _filled(terms.choose(term.split("|")), fields, terms)
        name, has_value, value = term.partition("=")
        name = _value(name, fields)
        return terms.given(name, _value(value, fields)) if has_value else terms.option(name)

    return _PART.sub(fill, text)


def _shown(value: Any, form: str, terms: Terms) -> str:
    if isinstance(value, list | tuple):
        most = int(form or _MOST_LISTED)
        shown = ", ".join(worded(each, terms) for each in value[:most])
        return shown if len(value) <= most else f"{shown} and {len(value) - most:,} more"
    if len(form) > 1 and form[0].isalpha():
        return counted(value, form)
    return format(value, form) if form else worded(value, terms)


def _value(text: str, fields: Mapping[str, Any]) -> Any:
    if field := _FIELD.fullmatch(text):
        return fields[field[1]]
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return {"true": True, "false": False}.get(text, text)


def _is_placeholder(value: object) -> bool:
    return value in ("FILE", "NAME", "N", "COLUMN")
