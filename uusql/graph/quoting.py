"""The one place where values become SQL. Templates pass every value through `literal`."""

import json
import math
from collections.abc import Iterable
from os import PathLike

# Past this many values, one text is far quicker to parse than a literal for each.
_MANY = 100
# Spark would expand ${name} even inside a literal.
_SPARK_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "$": "\\u0024", "\0": "\\u0000"})


class Sql(str):
    """Text that already is SQL. Any other text in a template is quoted."""

    def __html__(self) -> str:
        # Jinja's mark of text that needs no escaping.
        return self


class _Identifier(Sql):
    """Quoted as DuckDB has it."""


def literal(value: object, dialect: str = "duckdb") -> Sql:
    if isinstance(value, _Identifier) and dialect == "spark":
        return Sql("`" + value[1:-1].replace('""', '"').replace("`", "``") + "`")
    if hasattr(value, "__html__"):
        return Sql(value)
    if value is None:
        return Sql("NULL")
    if isinstance(value, bool):
        return Sql(str(value).upper())
    if isinstance(value, int):
        return Sql(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return Sql(f"CAST('{value}' AS DOUBLE)")
        # Without an exponent both engines would read a decimal.
        return Sql(repr(value) if "e" in repr(value) else f"{value!r}e0")
    if isinstance(value, str | PathLike):
        return _text(str(value), dialect)
    if isinstance(value, Iterable):
        return _list(list(value), dialect)
    raise TypeError(f"{value!r} has no SQL literal")


def _list(values: list[object], dialect: str) -> Sql:
    kinds = {type(each) for each in values}
    if dialect == "duckdb" and len(values) > _MANY and kinds in ({int}, {str}):
        kind = "BIGINT" if kinds == {int} else "VARCHAR"
        return Sql(f"CAST(CAST({_text(json.dumps(values), dialect)} AS JSON) AS {kind}[])")
    members = ", ".join(literal(each, dialect) for each in values)
    return Sql(f"array({members})" if dialect == "spark" else f"[{members}]")


def _text(text: str, dialect: str) -> Sql:
    if dialect == "spark":
        return Sql(f"'{text.translate(_SPARK_ESCAPES)}'")
    quoted = "'" + text.replace("'", "''") + "'"
    if quoted.isprintable():
        return Sql(quoted)
    # Spelled out, a control character can neither end the query nor reach a terminal.
    spelled = (
        f"' || chr({ord(c)}) || '" if c < " " or "\x7f" <= c <= "\x9f" else c for c in quoted
    )
    return Sql(f"({''.join(spelled)})")


def identifier(name: str) -> Sql:
    return _Identifier('"' + name.replace('"', '""') + '"')


def exact_path(path: PathLike[str]) -> str:
    """A path that DuckDB's readers will not take for a pattern."""
    return "".join(f"[{c}]" if c in "[*?" else c for c in str(path))


def listed(values: Iterable[object], dialect: str = "duckdb") -> Sql:
    """What follows IN. An empty list matches nothing."""
    return Sql(f"({', '.join(literal(value, dialect) for value in values) or 'NULL'})")


def rows_of(
    columns: Iterable[str], rows: Iterable[Iterable[object]], dialect: str = "duckdb"
) -> Sql:
    """What follows FROM, for some rows."""
    rows = list(rows)
    if dialect == "duckdb" and len(rows) > _MANY:
        lists = zip(columns, zip(*rows, strict=True), strict=True)
        return Sql(f"(SELECT {', '.join(f'unnest({literal(v)}) AS {name}' for name, v in lists)})")
    values = ", ".join(listed(row, dialect) for row in rows)
    return Sql(f"(SELECT * FROM (VALUES {values}) AS given ({', '.join(columns)}))")
