"""The methods that answer a question."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.ids import Id, as_text, is_integer
from uusql.core.result import Result
from uusql.ingest.sources import Source
from uusql.models.settings import Settings, comparing
from uusql.recommender.base import Base
from uusql.tasks.answers import Answers
from uusql.tasks.request import IdList


class Asking(Base):
    """Each of these takes `show_sql=True` or `show_plan=True`, and `step`, among the settings."""

    def predict(
        self,
        user: Id | None = None,
        items: Id | Iterable[Id] = (),
        *,
        ratings: Source | None = None,
        **settings: Any,
    ) -> Result:
        """Predictions for a user, or for a newcomer's `ratings`. Items are ids or exact titles."""
        with self._asking(settings) as answers:
            return answers.predict(answers.request.askers(_one(user), ratings), items)

    def predict_pairs(self, pairs: Source, **settings: Any) -> Result:
        """Predictions for (user, item) pairs, in their order."""
        with self._asking(settings) as answers:
            return answers.predict_pairs(pairs)

    def recommend(
        self,
        users: Id | Iterable[Id] | None = None,
        n: int = 10,
        *,
        ratings: Source | None = None,
        **settings: Any,
    ) -> Result:
        """The best n items for each user, for a newcomer's `ratings`, or for a user with those
        `ratings` on top.

        It takes the filters `where`, `min_ratings`, `allow` and `exclude`. `where` is SQL on the
        items' columns, and so for trusted input only.
        """
        with self._asking(settings, filtered=True) as answers:
            return answers.recommend(answers.request.askers(users, ratings), n)

    def explain(
        self,
        user: Id | None = None,
        item: Id | None = None,
        *,
        ratings: Source | None = None,
        **settings: Any,
    ) -> Result:
        """The neighbors behind a score: `start` plus every `contribution` is `score`."""
        if item is None:
            raise UsageError("name_one", what="item to explain")
        with self._asking(settings) as answers:
            return answers.explain(answers.request.askers(_one(user), ratings), item)

    def similar_users(self, user: Id, n: int = 10, **settings: Any) -> Result:
        with self._asking(self._comparing("user", settings)) as answers:
            return answers.similar("user", [user], n)

    def similar_items(
        self, items: IdList, n: int = 10, *, by: str | None = None, **settings: Any
    ) -> Result:
        """The items nearest to one item or, by the sum of positive similarities, to a basket.

        With `by="order"`, those that are bought together with it. It takes the filters.
        """
        with self._asking(self._comparing("item", settings, by), filtered=True) as answers:
            return answers.similar("item", items, n, by)

    def search(
        self, text: str, n: int = 20, *, show_sql: bool = False, show_plan: bool = False
    ) -> Result:
        """Items whose title has every word, whatever the case and accents."""
        shown = {"show_sql": show_sql, "show_plan": show_plan}
        with self._asking(self._any_model() | shown) as answers:
            return answers.search(text, n)

    def lookup(self, user: Id, table: str, n: int | None = None) -> Result:
        """A user's list from a table that `export` made: a snapshot, and the quickest answer."""
        return self._lookup.rows(table, as_text(user), n)

    @contextmanager
    def _asking(self, options: dict[str, Any], *, filtered: bool = False) -> Iterator[Answers]:
        options = dict(options)
        show_sql, show_plan = options.pop("show_sql", False), options.pop("show_plan", False)
        if show_sql and show_plan:
            raise UsageError("not_together", name="show_sql", other="show_plan")
        with self._request(options, filtered=filtered) as request:
            yield Answers(request, "sql" if show_sql else "plan" if show_plan else None)

    def _item_id(self, item: Id) -> str:
        if is_integer(as_text(item)) and not self._database.meta.facts.text_items:
            return as_text(item)  # without reading the ratings
        with self._request(self._any_model()) as request:
            return request.item_to_rate(item)

    def _any_model(self) -> dict[str, Any]:
        """For questions that no model bears on: one that needs no fitting."""
        return {"model": Settings().model}

    def _comparing(
        self, side: str, options: dict[str, Any], by: str | None = None
    ) -> dict[str, Any]:
        return comparing(self._database.meta.stored_settings, options, side, by)


def _one(user: Id | None) -> list[Id] | None:
    return None if user is None else [user]
