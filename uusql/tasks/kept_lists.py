"""Users' lists that are kept in memory, each for as long as no write could have changed it."""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import islice

from uusql.core import writes
from uusql.core.ids import as_texts
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.models.settings import Settings
from uusql.plans.lists import Lists, rests_on_others
from uusql.store.state import State
from uusql.tasks.answers.listing import MOST_LIGHT_LISTS
from uusql.tasks.request import Request
from uusql.tasks.together import Outcomes

MOST_BYTES = 64 * 2**20
MOST_AHEAD = 100_000
_BYTES_PER_ENTRY = 200


class Lasting(Enum):
    """Until what a list holds."""

    NOT_AT_ALL = auto()
    ANY_WRITE = auto()
    OWN_WRITES = auto()


class KeptLists:
    """Only full, unfiltered lists are kept. Threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._revisions: Mapping[str, int] = {}
        self._survives_writes = False
        self._columns: list[str] = []
        self._notes: list[str] = []
        self._lists: OrderedDict[str, tuple[int, bytes]] = OrderedDict()
        """With its length, and pickled, in which form it takes a tenth of the memory."""
        self._bytes = 0
        self._ahead: dict[str, None] | None = None

    def get(self, state: State, user: str, n: int) -> Result | None:
        """It runs no query, and waits for none."""
        with self._lock:
            self._catch_up(state)
            kept = self._lists.get(user)
            if kept is None or kept[0] < n:
                return None
            self._lists.move_to_end(user)
        return Result(self._columns, pickle.loads(kept[1])[:n], self._notes)

    def put(self, state: State, request: Request, n: int, outcomes: Outcomes) -> None:
        """The outcomes must come from the state, which is still being read."""
        lasting = _lasting(request)
        lists = {
            user: each for user, each in outcomes.items() if _is_full(each, n, request.settings)
        }
        with self._lock:
            self._catch_up(state)
            self._survives_writes = lasting is Lasting.OWN_WRITES
            for user, result in lists.items() if lasting is not Lasting.NOT_AT_ALL else ():
                assert isinstance(result, Result)
                self._columns, self._notes = result.columns, result.notes
                self._forget(user)
                self._lists[user] = n, pickle.dumps(result.rows)
                self._bytes += len(self._lists[user][1]) + _BYTES_PER_ENTRY
            while self._bytes > MOST_BYTES:
                self._forget(next(iter(self._lists)))

    def to_list_ahead(self, state: State, request: Request, *, is_written: bool) -> list[str]:
        """Some users whose lists are worth making before they are asked for, the latest first."""
        s, lasting = request.settings, _lasting(request)
        will_last = lasting is Lasting.OWN_WRITES or (
            lasting is Lasting.ANY_WRITE and not is_written
        )
        if not (s.family.is_light(s) and will_last):
            return []
        with self._lock:
            self._catch_up(state)
            is_new = self._ahead is None
        if is_new:
            latest = request.dataset.ask("queries/latest_users", n=MOST_AHEAD).column("user_id")
        with self._lock:
            if is_new:
                self._ahead = dict.fromkeys(as_texts(latest))
            if not self._ahead or self._bytes > 0.9 * MOST_BYTES:
                return []
            users = list(islice(self._ahead, MOST_LIGHT_LISTS))
            for user in users:
                del self._ahead[user]
            return users

    def _catch_up(self, state: State) -> None:
        then = self._revisions
        if any(state.revisions[part] < revision for part, revision in then.items()):
            return  # another thread has seen a later state, whose lists are as good an answer
        if state.revisions != then:
            may_stay = self._survives_writes and then
            users = (
                writes.touched(state.writes, then, state.revisions, "user_id") if may_stay else None
            )
            self._revisions = state.revisions
            if users is None:
                self._lists, self._bytes, self._ahead = OrderedDict(), 0, None
            for user in users or ():
                self._forget(user)
                if self._ahead is not None and len(self._ahead) < MOST_AHEAD:
                    self._ahead[user] = None

    def _forget(self, user: str) -> None:
        if kept := self._lists.pop(user, None):
            self._bytes -= len(kept[1]) + _BYTES_PER_ENTRY


def _lasting(request: Request) -> Lasting:
    def find() -> Lasting:
        plan = Lists(request.graph, request.settings, request.filters, 1).direct(fill=False)
        if request.dataset.formulas or any(each.volatile for each in plan.walk()):
            return Lasting.NOT_AT_ALL
        return Lasting.ANY_WRITE if rests_on_others(plan) else Lasting.OWN_WRITES

    return request.dataset.memo.get(("lasting", request.settings), find)


def _is_full(outcome: object, n: int, settings: Settings) -> bool:
    """Whether the model alone has filled it, with nothing to say about this user."""
    if not isinstance(outcome, Result) or len(outcome) < n or _is_about_users(outcome.notes):
        return False
    return settings.fallback == "none" or settings.fallback not in outcome.column("source")


def _is_about_users(notes: Sequence[str]) -> bool:
    return any(isinstance(note, Note) and {"user", "users"} & set(note.fields) for note in notes)
