"""Lets `load` and `backup` hand their work to the server that has the file.

A job names paths, so it travels as a file in the server's folder and not as a request. Only the
user who runs the server can write there, and they could read those paths anyway.
"""

import json
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from uusql.core import paths
from uusql.core.errors import UsageError, UusqlError
from uusql.core.wording import COMMAND_LINE, worded
from uusql.engines import served
from uusql.tasks.load_summary import LoadSummary

POLL_SECONDS = 0.1
_LAST_CALL_SECONDS = 3


class Handover:
    """A command's side. It stands in for a Recommender."""

    def __init__(self, database: Path) -> None:
        self._database, self._files = database, ExitStack()

    @classmethod
    def to_server_of(cls, database: Path) -> Self | None:
        database = paths.real(database.expanduser())
        return cls(database) if served.address(database) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def load(self, ratings: list[str] | None, *, items: str | None, **options: Any) -> LoadSummary:
        for name in ("replace", "query"):
            if options.get(name):
                raise UsageError("not_while_served", name=name, path=self._database)
        ratings = ratings and list(map(self._reachable, ratings))
        items = items and self._reachable(items)
        return LoadSummary(**self._do("load", ratings=ratings, items=items, **options))

    def backup(self, path: Path, *, force: bool) -> None:
        self._do("backup", path=str(path.expanduser().absolute()), force=force)

    def _reachable(self, source: str) -> str:
        """A path that means the same to the server, which has other pipes and descriptors."""
        path = Path(source).expanduser().absolute()
        is_own = str(path).startswith(("/dev/fd/", "/dev/stdin", "/proc/self/"))
        if source != "-" and not is_own:
            return str(path)
        copy = self._new_file("input")
        with (
            copy.open("wb") as kept,
            sys.stdin.buffer if source == "-" else path.open("rb") as given,
        ):
            shutil.copyfileobj(given, kept)
        return str(copy)

    def _new_file(self, kind: str) -> Path:
        path = served.folder(self._database) / f"{uuid.uuid4().hex}.{kind}"
        self._files.callback(path.unlink, missing_ok=True)
        return path

    def _do(self, task: str, **arguments: Any) -> Any:
        job = self._new_file("job")
        done = job.with_suffix(".done")
        _write(job, {"task": task, "arguments": arguments})
        while job.exists() and served.address(self._database):
            time.sleep(POLL_SECONDS)
        if not done.exists():
            raise UusqlError("server_stopped", path=self._database)
        reply = json.loads(done.read_bytes())
        done.unlink()
        if "error" in reply:
            kind = UsageError if reply["is_usage"] else UusqlError
            raise kind("from_server", text=reply["error"])
        return reply["result"]


def do_next_job(folder: Path, tasks: dict[str, Callable[..., LoadSummary | None]]) -> None:
    """The server's side."""
    job = next(folder.glob("*.job"), None)
    if job is None:
        return
    reply: dict[str, Any]
    try:
        order = json.loads(job.read_bytes())
        summary = tasks[order["task"]](**order["arguments"])
        reply = {"result": summary and vars(summary) | _in_words(summary)}
    except Exception as error:  # whatever it is, the command is waiting to be told
        reply = {"error": worded(error, COMMAND_LINE), "is_usage": isinstance(error, UsageError)}
    try:
        _write(job.with_suffix(".done"), reply)
    finally:
        job.unlink(missing_ok=True)


def let_replies_be_read(folder: Path) -> None:
    """Before the folder goes. A command that was interrupted never reads its reply."""
    deadline = time.monotonic() + _LAST_CALL_SECONDS
    while any(folder.glob("*.done")) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


def _in_words(summary: LoadSummary) -> dict[str, Any]:
    notes = [worded(note, COMMAND_LINE) for note in summary.notes]
    return {"notes": notes, "advice": worded(summary.advice, COMMAND_LINE)}


def _write(path: Path, content: dict[str, Any]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content, default=str), encoding="utf-8")
    partial.replace(path)
