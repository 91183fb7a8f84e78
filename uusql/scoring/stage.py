"""Tables derived from the ratings and kept in memory, so that later questions are quick.

Nothing derived is ever written to the database file, so nothing there can go stale.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from uusql.graph.quoting import Sql
from uusql.settings import Settings
from uusql.store.database import Database
from uusql.store.state import State
from uusql.templating.graph import Graph, Step
from uusql.templating.model import model

# A row for each user or item: small, and each worth a pass over the ratings.
_SUMMARIES = (
    "overall",
    "item_popularity",
    "item_biases",
    "user_biases",
    "user_means",
    "user_norms",
    "swapped_user_means",
    "swapped_user_norms",
    "user_codes",
    "item_codes",
)
_MOST_TABLES = 60
_MOST_COPIES = 3


class Sizes(NamedTuple):
    users: int
    items: int
    ratings: int
    top_tier: int


class Stage:
    """One set of ratings, ready for any settings. Threads may share it."""

    def __init__(self, database: Database, ratings: Sql) -> None:
        self.database = database
        self.ratings = ratings
        self._session = database.session()
        self._tables: dict[Sql, Sql] = {}
        self._lock = threading.RLock()
        self._copies = 0
        self.plain = lru_cache(64)(self._plain)
        self.coded = lru_cache(64)(self._coded)
        self._queries: dict[Any, Sql] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.__exit__()

    @property
    def is_full(self) -> bool:
        return (
            len(self._tables) > _MOST_TABLES
            or self._copies > _MOST_COPIES
            or len(self._queries) > 100 * _MOST_TABLES
        )

    @cached_property
    def sizes(self) -> Sizes:
        with self.database.session() as session:
            return Sizes(*session.rows(self.plain(Settings()).query("batch/sizes"))[0])

    def remembered(self, key: Any, render: Callable[[], Sql]) -> Sql:
        """Rendering would take as long as a small query."""
        if key not in self._queries:
            self._queries[key] = render()
        return self._queries[key]

    def store(self, name: str, query: Sql) -> Sql:
        """The table for a query. Settings that lead to the same query share it."""
        with self._lock:
            if query not in self._tables:
                self._tables[query] = self._session.scratch(name, query)
                self._copies += name.endswith("ratings")
            return self._tables[query]

    def _plain(self, settings: Settings) -> Graph:
        """The model on the stored ids."""
        graph = model(settings, self.database.meta.facts).using(
            current_ratings=self.ratings,
            items=Sql("uusql.main.items"),
            user_codes=Step("batch/user_codes"),
            item_codes=Step("batch/item_codes"),
        )
        return graph.storing(self.store, *_SUMMARIES)

    def _coded(self, settings: Settings) -> Graph:
        """The model on dense integer codes, with the centered ratings in a table."""
        plain = self.plain(settings)

        def coded(source: str, key: str, codes: str) -> Step:
            return Step("batch/coded", {"source": source, "codes": codes}, {"key": Sql(key)})

        def ratings(source: str, user: str, item: str) -> Step:
            columns = {"user_column": Sql(user), "item_column": Sql(item)}
            values = columns | {"by_tier": user == "user_id"}
            return Step("batch/coded_ratings", {"source": source}, values)

        recodings = {
            "item_popularity": coded("item_popularity", "item_id", "item_codes"),
            "item_biases": coded("item_biases", "item_id", "item_codes"),
            "swapped_user_means": coded("swapped_user_means", "user_id", "item_codes"),
            "items": Step("batch/coded_items"),
            "centered_ratings": ratings("centered_ratings", "user_id", "item_id"),
            "swapped_centered_ratings": ratings("swapped_centered_ratings", "item_id", "user_id"),
        }
        sources = plain.using(**{f"coded_{name}": step for name, step in recodings.items()})
        sources = sources.storing(self.store, *(f"coded_{name}" for name in recodings))
        tables = {name: sources.stored[f"coded_{name}"] for name in recodings}
        tables |= {name: plain.stored[name] for name in ("overall", "user_codes", "item_codes")}

        facts = replace(self.database.meta.facts, text_users=False, text_items=False)
        graph = replace(model(settings, facts), stored=tables)
        graph = graph.using(item_peaks=Step("batch/item_peaks"))
        return graph.storing(self.store, "user_norms", "swapped_user_norms", "item_peaks")


class LiveStage:
    """The stage for a database's current ratings. An outdated one goes once nobody is using it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._stage: Stage | None = None
        self._revisions: object = None
        self._users: dict[Stage, int] = {}
        self._lock = threading.Lock()

    @contextmanager
    def borrow(self, state: State) -> Iterator[Stage]:
        with self._lock:
            if self._stage is None or self._stage.is_full or self._revisions != state.revisions:
                self._stage = Stage(self._database, state.current_ratings)
                self._revisions = state.revisions
            stage = self._stage
            self._users[stage] = self._users.get(stage, 0) + 1
        try:
            yield stage
        finally:
            with self._lock:
                self._users[stage] -= 1
                self._drop_idle()

    def _drop_idle(self) -> None:
        for stage, users in list(self._users.items()):
            if not users and stage is not self._stage:
                del self._users[stage]
                stage.__exit__()
