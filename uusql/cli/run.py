"""Runs a command, and turns whatever ends it into a message and an exit code."""

import io
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from typing import NoReturn

import typer

from uusql.cli import terminal
from uusql.cli.app import make_app
from uusql.core.errors import UsageError, UusqlError
from uusql.core.wording import COMMAND_LINE, worded

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def run(arguments: list[str]) -> int:
    # A space keeps a negative id or rating from being taken for an option. Ids are trimmed.
    arguments = [f" {word}" if re.fullmatch(r"-[\d.]+", word) else word for word in arguments]
    try:
        try:
            app = make_app(arguments[0] if arguments else "")
            code = app(arguments or ["--help"], prog_name="uusql", standalone_mode=False)
            sys.stdout.flush()
        finally:
            terminal.end_progress()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except typer.TyperException as error:
        message = " ".join(error.format_message().split())
        terminal.note(f"error: {message} (see --help)")
        return 2
    except (UusqlError, OSError, UnicodeError) as error:
        terminal.note(f"error: {worded(error, COMMAND_LINE)}")
        return 2 if isinstance(error, UsageError) else 1
    return code or 0


def _terminated(number: int, _: object) -> None:
    if not terminal.wind_down():
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # One folder for all temporary files, so that Ctrl-C leaves none behind.
    tempfile.tempdir = folder = tempfile.mkdtemp(prefix="uusql-")
    codes: list[int] = []
    # Not Thread.join, after whose interruption a running thread may count as ended.
    done = threading.Event()

    def work() -> None:
        try:
            codes.append(run(sys.argv[1:]))
        except SystemExit as leaving:  # how Typer ends on a closed pipe
            codes.append(_PIPE_CLOSED if leaving.code else 0)
        except BaseException:
            traceback.print_exc()
            codes.append(1)
        done.set()

    # A query holds its thread until it ends, so the main thread only waits for Ctrl-C.
    # Every write is all or nothing, which makes it safe to leave at any moment.
    signal.signal(signal.SIGTERM, _terminated)
    threading.Thread(target=work, daemon=True).start()
    while not done.is_set():
        try:
            done.wait(0.2)
        except KeyboardInterrupt:
            if not (terminal.handed_over.is_set() or terminal.wind_down()):
                terminal.interrupted()
                break
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(codes[0] if codes else _INTERRUPTED)
