"""The tables of stages that are kept between requests, for as long as their sources stand."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from uusql.engines.engine import Frame, Pile
from uusql.plans.stages import Stage

_MOST_SMALL = 50
_MOST_LARGE = 5
Make = Callable[["Outdated | None"], Pile]


class Outdated(NamedTuple):
    """A stage's table, some of whose rows may still hold."""

    pile: Pile
    revisions: Mapping[str, int]


@dataclass
class _Entry:
    pile: Pile
    revisions: dict[str, int]
    is_large: bool
    can_be_patched: bool
    users: int = 0


class Shelf:
    """Threads may share it, as long as they read the same state of the data at any one time."""

    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}  # the last used come last
        self._lock = threading.Lock()
        self._making = threading.RLock()

    def borrow(self, stage: Stage, revisions: Mapping[str, int], frame: Frame, make: Make) -> Pile:
        """The stage's table, made if need be. It stays until it is given back."""
        wanted = {source: revisions[source] for source in stage.relation.sources}
        if pile := self._take(stage.key, wanted):
            return pile
        with self._making:
            if pile := self._take(stage.key, wanted):
                return pile

            def is_useless(entry: _Entry) -> bool:
                is_outdated = any(revisions[s] != n for s, n in entry.revisions.items())
                return is_outdated and not entry.can_be_patched

            self._drop(frame, is_useless)
            with self._lock:
                old = self._entries.pop(stage.key, None)
            try:
                pile = make(Outdated(old.pile, old.revisions) if old else None)
            finally:
                if old:
                    old.pile.drop(frame)
            is_large, can_be_patched = not stage.relation.is_summary, stage.relation.apart
            entry = _Entry(pile, wanted, is_large, can_be_patched, users=1)
            with self._lock:
                self._entries[stage.key] = entry
            self._make_room(frame)
            return entry.pile

    def give_back(self, stage: Stage) -> None:
        with self._lock:
            self._entries[stage.key].users -= 1

    def clear(self, frame: Frame) -> None:
        self._drop(frame, lambda entry: True)

    def _take(self, key: str, revisions: dict[str, int]) -> Pile | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None or entry.revisions != revisions:
                return None
            entry.users += 1
            self._entries[key] = self._entries.pop(key)
            return entry.pile

    def _make_room(self, frame: Frame) -> None:
        with self._lock:
            entries = list(self._entries.values())
        large, small = ([id(e) for e in entries if e.is_large is kind] for kind in (True, False))
        oldest = {*large[:-_MOST_LARGE], *small[:-_MOST_SMALL]}
        self._drop(frame, lambda entry: id(entry) in oldest)

    def _drop(self, frame: Frame, unwanted: Callable[[_Entry], bool]) -> None:
        with self._lock:
            keys = [key for key, e in self._entries.items() if not e.users and unwanted(e)]
            piles = [self._entries.pop(key).pile for key in keys]
        for pile in piles:
            pile.drop(frame)
