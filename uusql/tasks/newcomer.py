"""Matches the ratings in a person's own file to the items and the scale of a database."""

import re

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.ingest.scales import scale_around
from uusql.tasks.dataset import Dataset


def check_titles(dataset: Dataset, titles: dict[str, str]) -> None:
    """Another site's ids may well exist here, as other items."""
    rows = dataset.ask("queries/find_items", names=list(titles)).rows if titles else []
    pairs = [(name, titles[name], stored) for name, _, stored in rows if stored]
    differing = [pair for pair in pairs if not _are_alike(*pair[1:])]
    if len(differing) > len(pairs) / 2:
        item, own, stored = min(differing)
        raise InputError("own_titles_differ", item=item, own=own, stored=stored)


def _are_alike(*titles: str) -> bool:
    """People shorten titles, so one word in common will do."""
    one, other = (set(re.findall(r"\w+", title.casefold())) for title in titles)
    return bool(one & other - {"the", "a", "an", "of", "and", "in", "to"})


def similar_titles(dataset: Dataset, names: list[str]) -> dict[str, list[str]]:
    """The items that these names stand for, though their titles are stored another way."""
    return dict(dataset.ask("queries/match_titles", names=names).rows) if names else {}


def check_scale(dataset: Dataset, ratings: dict[str, float]) -> list[str]:
    """Refuses ratings that the database's scale cannot hold, and notes those that look small."""
    low, high = dataset.ask("queries/rated_range").rows[0]
    if low is None or not ratings:
        return []
    bottom, top = scale_around(low, high)
    for item, rating in ratings.items():
        if not bottom <= rating <= top:
            raise InputError("own_scale_differs", rating=rating, item=item, low=low, high=high)
    most = max(ratings.values())
    looks_small = len(ratings) >= 3 and 0 < most <= high / 2 and most in (1, 5, 10)
    return [Note("own_scale_smaller", most=most, high=high)] * looks_small
