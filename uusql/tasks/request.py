"""Turns what a caller names (users, titles, a newcomer's ratings, filters) into checked ids."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from uusql.core.errors import InputError, UnknownUserError, UsageError, UusqlError
from uusql.core.ids import Id, as_shown, as_stored, as_text, as_texts, is_integer
from uusql.core.progress import Progress, silent
from uusql.core.wording import Note
from uusql.graph.quoting import Sql, listed, literal, rows_of
from uusql.graph.steps import Graph
from uusql.ingest import lists
from uusql.ingest.ratings import EMPTY
from uusql.ingest.sources import Reader, Source
from uusql.models.lists import Filters
from uusql.models.settings import Settings
from uusql.plans.askers import ASKED
from uusql.tasks import newcomer
from uusql.tasks.dataset import Dataset

IdList = Id | Iterable[Id] | Source
"""One id, several, or a Path or data frame that lists them."""


def is_table(source: IdList) -> bool:
    """Text is never a path here, since it may come from a visitor."""
    return isinstance(source, PathLike) or hasattr(source, "columns")


@dataclass(frozen=True)
class Askers:
    """Stored users, a newcomer, or one stored user with a session on top."""

    shown: Sequence[Id | None]
    stored: Sequence[Id]
    brought: Mapping[Id, float] = field(default_factory=dict)
    """The ratings of the newcomer, or of the session."""


@dataclass
class Request:
    dataset: Dataset
    settings: Settings
    reader: Callable[[], AbstractContextManager[Reader]]
    progress: Progress = silent
    filters: Filters = field(default_factory=Filters)
    slots: dict[str, str] = field(default_factory=dict)
    """The filters' lists of ids."""
    notes: list[str] = field(default_factory=list)

    @property
    def graph(self) -> Graph:
        return self.dataset.graph(self.settings, self.filters)

    def askers(self, users: IdList | None, ratings: Source | None) -> Askers:
        if users is None and ratings is None:
            raise UsageError("no_user_or_ratings")
        texts = [] if users is None else list(dict.fromkeys(self._named(users, "user")))
        if users is not None and not texts:
            raise UsageError("name_one", what="user")
        if ratings is None:
            return self._stored(texts)
        if len(texts) > 1:
            raise UsageError("session_of_several")
        askers = self._stored(texts) if texts else Askers([None], as_stored([""], self._text_users))
        return Askers(askers.shown, askers.stored, self._brought(ratings, may_be_empty=bool(texts)))

    def listed_users(self, users: IdList) -> Askers:
        """In a list of users, an unknown one is a note and not an error."""
        texts = self.id_list(users, "user")
        if unknown := self.unknown("user", texts):
            code = "users_left_out" if self.settings.needs_history else "users_without_history"
            self.notes.append(Note(code, count=len(unknown), users=unknown))
            left_out = set(unknown) if self.settings.needs_history else set()
            texts = [text for text in texts if text not in left_out]
        if not texts:
            raise UusqlError("no_known_user")
        return self._stored(texts)

    def require_known(self, askers: Askers) -> None:
        """An unknown user is an error unless the model can answer for them."""
        if askers.brought or askers.shown == [None]:
            return
        if unknown := self.unknown("user", as_texts(askers.shown)):  # type: ignore[arg-type]
            if self.settings.needs_history:
                raise UnknownUserError("unknown_user", users=unknown)
            self.notes.append(Note("without_history", users=unknown))

    def user_slots(self, askers: Askers) -> dict[str, str]:
        dialect = self.dataset.engine.dialect
        rows = zip(range(1, len(askers.stored) + 1), askers.shown, askers.stored, strict=True)
        slots = self.slots | {
            "users": listed(askers.stored, dialect),
            "asked": rows_of(("position", "shown_user", "user_id"), rows, dialect),
        }
        if askers.brought:
            events = [(askers.stored[0], *event) for event in askers.brought.items()]
            slots["events"] = rows_of(("user_id", "item_id", "rating"), events, dialect)
        return slots

    def unknown(self, kind: str, texts: Sequence[str]) -> list[str]:
        """Those that have no ratings."""
        if not texts:
            return []
        is_text = getattr(self.dataset.facts, f"text_{kind}s")
        slots = self.user_slots(Askers(texts, as_stored(texts, is_text)))
        graph = self.dataset.graph(self.dataset.default_settings)

        def make() -> Any:
            known = graph.whole("user_means" if kind == "user" else "item_popularity")
            return graph.template("queries/unknown", asked=ASKED, known=known, id=Sql(f"{kind}_id"))

        with self.dataset.run(slots) as run:
            return run.result(self.dataset.plan(("unknown", kind), make)).column("shown_user")

    def id_list(self, source: IdList, role: str) -> list[str]:
        if is_table(source):
            with self.reader() as reader:
                return lists.read_ids(reader, source, role)
        return list(dict.fromkeys(as_texts(source)))

    def items(self, items: IdList) -> list[str]:
        """Ids for ids or exact titles. What is neither stays as it is."""
        names = self._named(items, "item")
        if not self.dataset.facts.text_items and all(map(is_integer, names)):
            return names
        found = self._find(names)
        for name in [name for name in names if name not in found][:5]:
            if near := self._near_titles(name):
                self.notes.append(Note("did_you_mean", name=name, near=near))
        return [_only(name, found[name]) if name in found else name for name in names]

    def item_to_rate(self, item: Id) -> str:
        """A new id is welcome, but not a title with a slip in it."""
        self.notes.clear()
        (name,) = self.items([item])
        if self.notes and (" " in name or not self.dataset.facts.text_items):
            raise UusqlError("title_with_a_slip", hint=self.notes[0])
        return name

    def shown(self, kind: str, texts: Sequence[str]) -> Sequence[Id]:
        """Ids in the type of their column. One that does not fit it makes them all text."""
        is_text = getattr(self.dataset.facts, f"text_{kind}s")
        if not is_text and (odd := [text for text in texts if not is_integer(text)]):
            self.notes += [Note("shown_as_text", kind=kind, ids=odd)] * (len(odd) < len(texts))
        return as_shown(texts, is_text)

    def filter(
        self,
        where: str | None,
        min_ratings: int | None,
        allow: IdList | None,
        exclude: IdList | None,
    ) -> None:
        min_ratings = min_ratings or 0
        if min_ratings < 0:
            raise UsageError("negative", name="min_ratings", value=min_ratings)
        for name, ids in (("allow", allow), ("exclude", exclude)):
            if ids is not None:
                found = self._find_noting(self.id_list(ids, "item"), name)
                every = [item for items in found.values() for item in items]
                self.slots[name] = literal(every or [""], self.dataset.engine.dialect)
        condition = (where or "").replace("\0", "").strip()
        self.filters = Filters(condition, min_ratings, allow is not None, exclude is not None)

    @property
    def _text_users(self) -> bool:
        return self.dataset.facts.text_users

    def _stored(self, texts: Sequence[str]) -> Askers:
        return Askers(self.shown("user", texts), as_stored(texts, self._text_users))

    def _named(self, ids: IdList, role: str) -> list[str]:
        return self.id_list(ids, role) if is_table(ids) else as_texts(ids)

    def _near_titles(self, name: str) -> str:
        rows = self.dataset.ask("queries/search", words=name.split() or [""], n=3).rows
        return " or ".join(
            f"{item} ({title})" for item, title, _ in rows if title and len(name) > 3
        )

    def _brought(self, ratings: Source, *, may_be_empty: bool) -> dict[Id, float]:
        may_be_empty = may_be_empty or self.settings.fallback == "popular"
        try:
            named = self._named_ratings(ratings)
        except InputError as error:
            if not (may_be_empty and error.code in EMPTY):
                raise
            named = {}
        low, high = self.dataset.facts.scale or (-math.inf, math.inf)
        for name, rating in named.items():
            if self.settings.predicts and not low <= rating <= high:
                raise InputError(
                    "own_rating_off_scale", rating=rating, item=name, low=low, high=high
                )
        found = self._find_noting(list(named), "ratings", loosely=is_table(ratings))
        rated = {_only(name, found[name]): named[name] for name in named if name in found}
        if not (rated or may_be_empty):
            raise InputError("no_known_item", items=list(named) or ["none given"])
        return dict(
            zip(as_stored(list(rated), self.dataset.facts.text_items), rated.values(), strict=True)
        )

    def _named_ratings(self, ratings: Source) -> dict[str, float]:
        is_series = hasattr(ratings, "items") and not hasattr(ratings, "columns")
        if isinstance(ratings, Mapping) or is_series:
            return {as_text(item): _rating(item, rating) for item, rating in ratings.items()}
        if not is_table(ratings):
            ratings = [ratings] if isinstance(ratings, str | int) else list(ratings)
            if not any(isinstance(each, Mapping | tuple | list) for each in ratings):
                if ratings and self.settings.predicts:
                    raise UsageError("items_without_ratings")
                return dict.fromkeys(as_texts(ratings), 1.0)
        with self.reader() as reader:
            own = lists.read_own_ratings(reader, ratings, need_ratings=self.settings.predicts)
        newcomer.check_titles(self.dataset, own.titles)
        if self.settings.predicts and is_table(ratings) and not self.dataset.facts.scale:
            self.notes += newcomer.check_scale(self.dataset, own.ratings)
        return own.ratings

    def _find(self, names: Sequence[str]) -> dict[str, list[str]]:
        rows = self.dataset.ask("queries/find_items", names=names).rows if names else []
        return {name: ids for name, ids, _ in rows if ids}

    def _find_noting(
        self, names: Sequence[str], option: str, *, loosely: bool = False
    ) -> dict[str, list[str]]:
        found = self._find(names)
        if loosely:
            titles = [name for name in names if name not in found and not is_integer(name)]
            found |= newcomer.similar_titles(self.dataset, titles)
        if lost := [name for name in names if name not in found]:
            self.notes.append(Note("items_not_found", option=option, count=len(lost), items=lost))
        return found


def _only(title: str, ids: list[str]) -> str:
    if len(ids) > 1:
        raise InputError("shared_title", count=len(ids), title=title, ids=ids)
    return ids[0]


def _rating(item: object, value: Any) -> float:
    try:
        if math.isfinite(rating := float(value)):
            return rating
    except (TypeError, ValueError):
        pass
    raise InputError("own_rating_not_finite", value=value, item=item)
