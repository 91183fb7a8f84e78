"""Bounded queues, in which requests that wait together are done together."""

import asyncio
import math
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from uusql.core.errors import UusqlError
from uusql.server import limits
from uusql.server.metrics import Metrics

Work = Callable[[list[Any]], Sequence[Any]]
"""Takes what several requests asked, and returns for each its answer or its exception."""
_FEWEST_TO_SPLIT, _MOST_TOGETHER = 8, 64
_LONGEST_PAUSE = 0.005


class _Waiting(NamedTuple):
    kind: Hashable
    work: Work
    asked: Any
    since: float
    answer: "asyncio.Future[Any]"


class Queue:
    """It belongs to the event loop. Only the work itself runs on its threads."""

    def __init__(self, name: str, threads: int, most_waiting: int, metrics: Metrics) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._threads, self._most_waiting = threads, most_waiting
        self._idle, self._working = threads, 0
        self._waiting: list[_Waiting] = []
        self._batch_sizes = metrics.batch_sizes.labels(name)
        metrics.waiting.labels(name).set_function(lambda: len(self._waiting))

    async def together(self, kind: Hashable, work: Work, asked: Any) -> Any:
        """Of the waiting requests of one `kind`, the first one's `work` is done for them all."""
        now, loop = time.monotonic(), asyncio.get_running_loop()
        is_stuck = self._waiting and now - self._waiting[0].since > limits.WAIT_SECONDS
        if is_stuck or len(self._waiting) >= self._most_waiting:
            raise UusqlError("overloaded")
        answer = loop.create_future()
        self._waiting.append(_Waiting(kind, work, asked, now, answer))
        if self._idle:
            loop.call_soon(self._start)  # after the other requests that have just been read
        return await answer

    async def alone(self, work: Callable[[], Any]) -> Any:
        return await self.together(object(), lambda _: [work()], None)

    def close(self) -> None:
        self._pool.shutdown()

    def _start(self) -> None:
        while self._waiting and time.monotonic() - self._waiting[0].since > limits.WAIT_SECONDS:
            _settle(self._waiting.pop(0), UusqlError("overloaded"))
        while self._idle and self._waiting:
            first = self._waiting[0]
            # Leave their share to the other threads that have no work.
            share = math.ceil(len(self._waiting) / (self._threads - self._working))
            size = min(max(share, _FEWEST_TO_SPLIT), _MOST_TOGETHER)
            batch = [each for each in self._waiting if each.kind == first.kind][:size]
            taken = set(map(id, batch))
            self._waiting = [each for each in self._waiting if id(each) not in taken]
            self._idle, self._working = self._idle - 1, self._working + 1
            self._batch_sizes.observe(len(batch))
            asked = [each.asked for each in batch]
            running = asyncio.get_running_loop().run_in_executor(self._pool, first.work, asked)
            running.add_done_callback(partial(self._finish, batch, time.monotonic()))

    def _finish(
        self, batch: list[_Waiting], start: float, running: "asyncio.Future[Sequence[Any]]"
    ) -> None:
        self._working -= 1
        error = running.exception()
        answers = [error] * len(batch) if error else running.result()
        for waiting, answer in zip(batch, answers, strict=True):
            _settle(waiting, answer)
        # Most of a query's cost is the same for any number of users. So where traffic is dense
        # enough to share queries, a short pause that gathers more of it pays for itself.
        if 1 < len(batch) < _MOST_TOGETHER:
            pause = min((time.monotonic() - start) / 5, _LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._resume)
        else:
            self._resume()

    def _resume(self) -> None:
        self._idle += 1
        self._start()


def _settle(waiting: _Waiting, answer: object) -> None:
    if waiting.answer.cancelled():
        return
    if isinstance(answer, BaseException):
        waiting.answer.set_exception(answer)
    else:
        waiting.answer.set_result(answer)
