"""The methods that answer a question."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.ids import Id, as_text, is_integer
from uusql.core.result import Result
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Source
from uusql.recommender.base import Base
from uusql.scoring.answers import Answers
from uusql.scoring.request import IdList, Request


class Asking(Base):
    def predict(
        self,
        user: Id | None = None,
        items: Id | Iterable[Id] = (),
        *,
        ratings: Source | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """Predictions for a user, or for a newcomer's `ratings`. Items are ids or exact titles."""
        with self._asking(settings, show_sql) as answers:
            return answers.predict(answers.request.askers(_one(user), ratings), items)

    def predict_pairs(self, pairs: Source, *, show_sql: bool = False, **settings: Any) -> Result:
        """Predictions for (user, item) pairs, in their order."""
        with self._asking(settings, show_sql) as answers:
            return answers.predict_pairs(pairs, ReadOptions())

    def recommend(
        self,
        users: Id | Iterable[Id] | None = None,
        n: int = 10,
        *,
        ratings: Source | None = None,
        where: str | None = None,
        min_ratings: int = 0,
        allow: IdList | None = None,
        exclude: IdList | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """The best n unrated items for each user, or for a newcomer's `ratings`.

        `where` is SQL on the items' columns, and so for trusted input only.
        """
        with self._asking(settings, show_sql) as answers:
            filters = answers.request.filters(where, min_ratings, allow, exclude)
            return answers.recommend(answers.request.askers(users, ratings), n, filters)

    def explain(
        self,
        user: Id | None = None,
        item: Id | None = None,
        *,
        ratings: Source | None = None,
        show_sql: bool = False,
        **settings: Any,
    ) -> Result:
        """The neighbors behind a score: `start` plus every `contribution` is `score`."""
        if item is None:
            raise UsageError("name the item to explain")
        with self._asking(settings, show_sql) as answers:
            return answers.explain(answers.request.askers(_one(user), ratings), item)

    def similar_users(
        self, user: Id, n: int = 10, *, show_sql: bool = False, **settings: Any
    ) -> Result:
        with self._asking(self._comparing("user", settings), show_sql) as answers:
            return answers.similar("user", [user], n)

    def similar_items(
        self, items: Id | Iterable[Id], n: int = 10, *, show_sql: bool = False, **settings: Any
    ) -> Result:
        """The items nearest to one item or, by the sum of positive similarities, to a basket."""
        with self._asking(self._comparing("item", settings), show_sql) as answers:
            return answers.similar("item", items, n)

    def search(self, text: str, n: int = 20, *, show_sql: bool = False) -> Result:
        """Items whose title has every word, whatever the case and accents."""
        with self._asking({}, show_sql) as answers:
            return answers.search(text, n)

    def lookup(self, user: Id, table: str, n: int | None = None) -> Result:
        """A user's list from a table that `export` made: a snapshot, and the quickest answer."""
        return self._lookup.rows(table, as_text(user), n)

    @contextmanager
    def _request(self, options: dict[str, Any]) -> Iterator[Request]:
        with self._database.reading() as state:
            settings = self.settings(**options)
            with self._stage.borrow(state) as stage, self._database.session() as session:
                yield Request(stage, session, settings)

    @contextmanager
    def _asking(self, options: dict[str, Any], show_sql: bool) -> Iterator[Answers]:
        with self._request(options) as request:
            yield Answers(request, self.progress, show_sql)

    def _item_id(self, item: Id) -> str:
        if is_integer(as_text(item)) and not self._database.meta.facts.text_items:
            return as_text(item)  # without reading the ratings
        with self._request({}) as request:
            return request.item_to_rate(item)

    def _comparing(self, kind: str, options: dict[str, Any]) -> dict[str, Any]:
        """The options under which users, or items, are compared as the model would."""
        if self.settings(**options).model == "hybrid":
            return options
        return options | {"model": kind}


def _one(user: Id | None) -> list[Id] | None:
    return None if user is None else [user]
