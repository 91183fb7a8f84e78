"""Writes a file whole or not at all, and over another only if asked to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from uusql.core import paths
from uusql.core.errors import UusqlError


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise UusqlError("is_a_folder", path=path)
    if not path.absolute().parent.is_dir():
        raise UusqlError("no_folder_to_write", path=path, folder=path.parent)
    if path.exists() and not force:
        raise UusqlError("exists", what=path)


@contextmanager
def whole_file(path: Path, force: bool) -> Iterator[Path]:
    """Yields a hidden file to write, which then takes the place of `path` in one step."""
    real = paths.real(path)
    hidden = real.with_name(f".{real.name}.uusql-writing")
    try:
        hidden.unlink(missing_ok=True)
        yield hidden
        with hidden.open("r+b") as written:
            os.fsync(written.fileno())
        check_free(path, force)
        if real.exists():
            hidden.chmod(real.stat().st_mode)
        hidden.replace(real)
    except OSError as error:
        raise UusqlError("cannot_write", path=path, cause=error.strerror or error) from error
    finally:
        hidden.unlink(missing_ok=True)
