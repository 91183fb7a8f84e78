"""Renders one template of sql/."""

from functools import cache
from typing import Any

import jinja2

from uusql.core import paths
from uusql.graph.quoting import Sql, literal
from uusql.version import __version__

# Compiling the templates would take longer than running a small query.
_COMPILED = jinja2.FileSystemBytecodeCache(pattern=f"uusql-{__version__}-%s.cache")


def render(template: str, dialect: str = "duckdb", /, **values: Any) -> Sql:
    return Sql(_environment(dialect).get_template(template + ".sql").render(values).strip())


def description(template: str) -> str:
    """The comment that opens a template, as one line."""
    lines = []
    for line in (paths.SQL / f"{template}.sql").read_text(encoding="utf-8").splitlines():
        if not line.startswith("--"):
            break
        lines.append(line.removeprefix("--").strip())
    return " ".join(lines)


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
    for name in ("macros.sql", f"dialects/{dialect}.sql"):
        macros = vars(environment.get_template(name).module)
        environment.globals.update({key: macros[key] for key in macros if key[0] != "_"})
    return environment
