"""Turns what a caller names (users, titles, a newcomer's ratings, filters) into checked ids."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from uusql.core.errors import InputError, UnknownUserError, UsageError, UusqlError, listed
from uusql.core.facts import Facts
from uusql.core.ids import Id, as_shown, as_text, as_texts, is_integer
from uusql.core.wording import counted
from uusql.engines.session import Session
from uusql.ingest import lists
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Reader, Source
from uusql.scoring.stage import Stage
from uusql.settings import Settings
from uusql.templating.graph import Graph, Step
from uusql.templating.questions import Askers, Filters, Newcomer

IdList = Iterable[Id] | Source
"""Ids, or a file or data frame that lists them."""


def is_table(source: IdList) -> bool:
    return isinstance(source, str | PathLike) or hasattr(source, "columns")


@dataclass
class Request:
    stage: Stage
    session: Session
    settings: Settings
    notes: list[str] = field(default_factory=list)

    @property
    def graph(self) -> Graph:
        return self.stage.plain(self.settings)

    @property
    def facts(self) -> Facts:
        return self.stage.database.meta.facts

    def reader(self) -> Reader:
        return Reader(self.stage.database, self.session)

    def askers(self, users: Id | Iterable[Id] | None, ratings: Source | None) -> Askers:
        """Stored users, or a newcomer. An unknown user is an error unless the model can answer."""
        if (users is None) == (ratings is None):
            raise UsageError("name a user, or give a newcomer's ratings with --ratings; not both")
        if users is None:
            return self._newcomer(ratings)
        texts = list(dict.fromkeys(self._named(users, "user")))
        unknown = self.unknown("user", texts)
        if unknown and self.settings.needs_history:
            raise UnknownUserError(
                f"unknown user {listed(unknown)}: no ratings are stored under that id; give their "
                "ratings with --ratings FILE, or use --model popular"
            )
        if unknown:
            self.notes.append(f"unknown user {listed(unknown)}: answered without any history")
        return as_shown(texts, self.facts.text_users)

    def listed_users(self, users: IdList) -> Sequence[Id]:
        """In a list of users, an unknown one is a note and not an error."""
        texts = self.id_list(users, "user")
        if unknown := self.unknown("user", texts):
            left_out = set(unknown) if self.settings.needs_history else set()
            fate = "left out" if left_out else "answered without any history"
            self.notes.append(f"{counted(len(unknown), 'unknown user')} {fate}: {listed(unknown)}")
            texts = [text for text in texts if text not in left_out]
        if not texts:
            raise UusqlError("--users names no user who has ratings")
        return as_shown(texts, self.facts.text_users)

    def unknown(self, kind: str, texts: Sequence[str]) -> list[str]:
        """Those that have no ratings."""
        role = {"users": texts, "text_users": self.graph.values[f"text_{kind}s"]}
        graph = self.graph.using(users=Step("asked/users", values=role))
        rows = self.session.rows(graph.query("queries/unknown", kind=kind)) if texts else []
        return [text for (text,) in rows]

    def id_list(self, source: IdList, role: str) -> list[str]:
        if is_table(source):
            with self.reader() as reader:
                return lists.read_ids(reader, source, role)
        return list(dict.fromkeys(as_texts(source)))

    def items(self, items: Id | Iterable[Id]) -> list[str]:
        """Ids for ids or exact titles. What is neither stays as it is."""
        names = self._named(items, "item")
        if not self.facts.text_items and all(map(is_integer, names)):
            return names
        found = self._find(names)
        for name in [name for name in names if name not in found][:5]:
            if near := self._near_titles(name):
                self.notes.append(f"no item is called {name}; did you mean {near}?")
        return [self._only(name, found[name]) if name in found else name for name in names]

    def item_to_rate(self, item: Id) -> str:
        """A new id is welcome, but not a title with a slip in it."""
        (name,) = self.items([item])
        if self.notes and (" " in name or not self.facts.text_items):
            raise UusqlError(f"{self.notes[0]} (load --append can add it as a new id)")
        return name

    def _named(self, ids: Id | Iterable[Id], role: str) -> list[str]:
        return self.id_list(ids, role) if hasattr(ids, "columns") else as_texts(ids)

    def _near_titles(self, name: str) -> str:
        rows = self.session.rows(
            self.graph.query("queries/search", words=name.split() or [""], n=3)
        )
        return " or ".join(
            f"{item} ({title})" for item, title, _ in rows if title and len(name) > 3
        )

    def filters(
        self, where: str | None, min_ratings: int, allow: IdList | None, exclude: IdList | None
    ) -> Filters:
        if min_ratings < 0:
            raise UsageError(f"--min-ratings must be 0 or more, not {min_ratings}")
        filters = Filters(
            where if where and where.strip() else None,
            min_ratings,
            None if allow is None else self._listed_items(allow, "--allow"),
            () if exclude is None else self._listed_items(exclude, "--exclude"),
        )
        if filters.where:
            try:
                self.session.rows(self.graph.using(allowed=filters.step()).query("allowed"))
            except UusqlError as error:
                described = self.session.rows("DESCRIBE uusql.main.items")
                columns = [f'"{name}" {kind}' for name, kind, *_ in described]
                cause = str(error).split("Candidate")[0].strip()
                raise UsageError(
                    f"--where {where}: {cause} Put text in single quotes. "
                    f"The items' columns are {listed(columns, 30)}"
                ) from error
        return filters

    def _listed_items(self, source: IdList, option: str) -> tuple[str, ...]:
        found = self._find_noting(self.id_list(source, "item"), option)
        return tuple(item for ids in found.values() for item in ids)

    def _newcomer(self, ratings: Source) -> Newcomer:
        is_series = hasattr(ratings, "items") and not hasattr(ratings, "columns")
        if isinstance(ratings, Mapping) or is_series:
            named = {as_text(item): _rating(item, rating) for item, rating in ratings.items()}
        else:
            with self.reader() as reader:
                options = ReadOptions(scale=self.facts.scale)
                need_ratings = self.settings.predicts
                named = lists.read_own_ratings(reader, ratings, options, need_ratings=need_ratings)
        low, high = self.facts.scale or (-math.inf, math.inf)
        for name, rating in named.items():
            if self.settings.predicts and not low <= rating <= high:
                raise InputError(f"the rating {rating:g} of {name} is not from {low:g} to {high:g}")
        found = self._find_noting(list(named), "--ratings")
        rated = {self._only(name, found[name]): named[name] for name in named if name in found}
        if not rated:
            raise InputError(
                f"no rated item is in the database ({listed(list(named)) or 'none given'}); "
                "find ids and exact titles with: uusql search TEXT"
            )
        return Newcomer(tuple(rated), tuple(rated.values()))

    def _find(self, names: Sequence[str]) -> dict[str, list[str]]:
        query = self.graph.query("queries/find_items", names=names)
        return {name: ids for name, ids in self.session.rows(query) if ids} if names else {}

    def _find_noting(self, names: Sequence[str], option: str) -> dict[str, list[str]]:
        found = self._find(names)
        lost = [name for name in names if name not in found]
        if lost:
            self.notes.append(
                f"{option}: {counted(len(lost), 'item')} not found, left out: {listed(lost, 50)}"
            )
        return found

    def _only(self, title: str, ids: list[str]) -> str:
        if len(ids) > 1:
            raise InputError(f"{len(ids)} items have the title {title}; give an id: {listed(ids)}")
        return ids[0]


def _rating(item: object, value: Any) -> float:
    try:
        if math.isfinite(rating := float(value)):
            return rating
    except (TypeError, ValueError):
        pass
    raise InputError(f"the rating {value!r} of {item} is not a finite number")
