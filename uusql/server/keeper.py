"""What the routes need of whoever has the database: its owner, or a read-only replica."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.wording import Note
from uusql.recommender import Recommender
from uusql.server import limits
from uusql.server.guard import Say
from uusql.server.metrics import Metrics
from uusql.tasks.answers.listing import MOST_LIGHT_LISTS

if TYPE_CHECKING:
    from uusql.server.owner import Owner

_PAUSE_SECONDS = 0.25


@dataclass
class Keeper(ABC):
    path: Path
    limits: Mapping[str, Any]
    """The Recommender's threads and memory."""
    filters: Mapping[str, str]
    metrics: Metrics
    say: Say
    stopping: Event = field(default_factory=Event)

    @abstractmethod
    def opened(self, url: str) -> AbstractContextManager[int]:
        """Have the database ready to answer. Gives the number of queries to run at once."""

    @abstractmethod
    def lent(self) -> AbstractContextManager[Recommender]:
        """The recommender, which stays open until it is given back."""

    @abstractmethod
    def keep_up(self) -> None:
        """Do the work in the background until `stopping` is set."""

    def list_ahead(self) -> None:
        """Make lists before they are asked for, until `stopping` is set."""
        pause = 0.0
        while not self.stopping.wait(pause):
            try:
                with self.lent() as recommender:
                    made = recommender.list_ahead(limits.USUAL_N)
            except UusqlError:  # a request for one of these lists will tell of the cause
                made = 0
            pause = 0 if made >= MOST_LIGHT_LISTS else _PAUSE_SECONDS

    def owner(self) -> "Owner":
        raise UusqlError("served_read_only")

    def probe(self) -> None:
        try:
            with self.lent() as recommender:
                recommender.sql("FROM ratings LIMIT 1")
        except UusqlError as error:
            self.say(Note("request_failed", cause=error))
            raise UusqlError("not_ready") from error

    def warm_up(self, recommender: Recommender) -> None:
        """Make what the first request would wait for, and refuse a filter that does not run."""
        users = recommender.sql("SELECT user_id FROM current_ratings LIMIT 1").column("user_id")
        for name, condition in [("", ""), *self.filters.items()] if users else []:
            try:
                recommender.recommend(users, where=condition)
            except UusqlError as error:
                if error.fields.get("name") != "where":
                    raise
                cause = error.fields.get("cause", error)
                raise UsageError("bad_filter", name=name, cause=cause) from error
