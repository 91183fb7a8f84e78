"""Standard error: notes and progress. Users' text reaches the terminal only as text."""

import re
import sys
import threading
from collections.abc import Callable
from typing import Any

from uusql.core.wording import COMMAND_LINE, worded

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

handed_over = threading.Event()
"""Set while another program has the terminal, and with it Ctrl-C."""
_display: Any = None
_parting_words = ""
_stoppers: list[Callable[[], None]] = []


def harmless(value: object) -> str:
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value))


def note(*lines: object) -> None:
    end_progress()
    for line in lines:
        print(harmless(worded(line, COMMAND_LINE)), file=sys.stderr, flush=True)


def progress(label: str, done: int, total: int) -> None:
    """One bar at a time, only on a terminal, and not for a job that is over at once."""
    global _display
    if not sys.stderr.isatty() or (_display is None and 0 < total == done):
        return
    if _display is None:
        _display = _new_display()
        _display.start()
    tasks = {task.description: task for task in _display.tasks}
    text = harmless(label)
    if text not in tasks or done < tasks[text].completed:
        if text in tasks:
            _display.remove_task(tasks[text].id)
        _display.add_task(text, total=total or None)
    for task in _display.tasks:
        current = task.description == text
        _display.update(task.id, visible=current, completed=done if current else None)


def end_progress() -> None:
    global _display
    display, _display = _display, None
    if display:
        display.stop()


def on_interrupt(words: str) -> None:
    global _parting_words
    _parting_words = words


def on_stop(stop: Callable[[], None]) -> None:
    """For a command that finishes its work at the first Ctrl-C or SIGTERM. The second ends it."""
    _stoppers.append(stop)


def wind_down() -> bool:
    """Returns whether the command will end by itself."""
    if not _stoppers:
        return False
    _stoppers.pop()()
    return True


def interrupted() -> None:
    note(*filter(None, [_parting_words]))


def _new_display() -> Any:
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
