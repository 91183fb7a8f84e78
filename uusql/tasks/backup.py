"""Copies one state of a database to another file, while reading and writing go on."""

from pathlib import Path

from uusql.core import paths
from uusql.core.errors import UusqlError
from uusql.core.whole_files import check_free
from uusql.engines.instance import Instance, InUseError
from uusql.store.database import Database


def back_up(database: Database, named: Path, *, force: bool) -> None:
    """The copy appears whole, by a rename, so a server that watches `named` never sees a part."""
    instance, target = database.instance, paths.real(named)
    if database.path and target.exists() and target.samefile(database.path):
        raise UusqlError("backup_onto_itself", path=named)
    check_free(named, force)
    with database.reading():  # refuses a file that is not a uusql database
        pass
    with instance.work_file(target, "backup") as work, database.session() as session:
        if database.path:  # a copy of private data is private too
            work.chmod(database.path.stat().st_mode | 0o600)
        with session.transaction():
            session.rows("COPY FROM DATABASE uusql TO backup")
        session.rows("CHECKPOINT backup")
    try:
        _require_no_writer(instance, target)
        Path(f"{target}.wal").unlink(missing_ok=True)
        work.replace(target)
    finally:
        work.unlink(missing_ok=True)


def _require_no_writer(instance: Instance, path: Path) -> None:
    """Whoever is writing to a file that gets replaced loses their writes."""
    try:
        instance.attach(path, "replaced", write=False)
    except InUseError:
        raise
    except UusqlError:  # it is not there, or is no database
        return
    instance.detach("replaced")
