"""Where the SQL and the sample are: inside the package in a wheel, beside it in a checkout."""

import os
from pathlib import Path

from uusql.core.errors import UusqlError

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SQL = _ROOT / "sql"
SAMPLE = _ROOT / "data"


def real(path: Path) -> Path:
    """The file that a path leads to, through any links, whether or not it exists yet."""
    found = Path(os.path.realpath(path))
    if found.is_symlink():
        raise UusqlError("link_loop", path=path)
    return found
