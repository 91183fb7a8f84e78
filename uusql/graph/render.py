"""Renders one template of sql/."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from uusql.core import paths
from uusql.graph.quoting import Sql, literal
from uusql.version import __version__

# Compiling the templates would take longer than running a small query.
_COMPILED = jinja2.FileSystemBytecodeCache(pattern=f"uusql-{__version__}-%s.cache")


def render(template: str | Path, dialect: str = "duckdb", /, **values: Any) -> Sql:
    """A template by its name in sql/, or by the path of a file elsewhere."""
    environment = _environment(dialect)
    if isinstance(template, Path):
        found = environment.from_string(template.read_text(encoding="utf-8"))
    else:
        found = environment.get_template(template + ".sql")
    return Sql(found.render(values).strip())


@cache
def _environment(dialect: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(paths.SQL),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Autoescaping marks what macros return as SQL; `finalize` quotes everything else.
        autoescape=True,
        # Taking the context keeps Jinja from folding constants, which would go unquoted.
        finalize=jinja2.pass_context(lambda _, value: literal(value, dialect)),
        bytecode_cache=_COMPILED,
    )
    environment.globals["include"] = lambda name, **values: render(name, dialect, **values)
    for name in (f"dialects/{dialect}.sql", "macros.sql"):
        macros = vars(environment.get_template(name).module)
        environment.globals.update({key: macros[key] for key in macros if key[0] != "_"})
    return environment
