"""A split by time trains on the past exactly as it was."""

import random
from collections import Counter

import pytest

from tests.by_hand import by_user, list_metrics
from tests.support import lists_of, near, parquet_rows
from uusql import Recommender, UusqlError

MILK_AND_TEA = [
    {"user": user, "item": item, "date": date}
    for user, item, date in [
        *((user, item, "2020-01-10") for user in "abc" for item in ("milk", "tea")),
        ("a", "milk", "2020-03-10"),
    ]
]
ITEMS = [{"id": item, "title": f"Item {item}", "food": item % 2 == 0} for item in range(14)]


def made_events(rng, kind):
    """A log with repeats, returns and guests, or ratings of which many are given again."""
    events = []
    for _ in range(260):
        event = {"user": rng.randrange(16), "item": int(14 * rng.random() ** 1.5)}
        event["date"] = f"2020-01-{rng.randint(1, 28):02}"
        if kind == "ratings":
            events.append(event | {"rating": rng.randint(1, 5)})
        else:
            guest = {"user": None} if rng.random() < 0.1 else {}
            events.append(event | guest | {"quantity": rng.choice([1, 1, 2, 3, -1, -2])})
    return events


def counting_pairs(events):
    totals = Counter()
    for event in events:
        totals[event["user"], event["item"]] += event.get("quantity", 1)
    return {pair for pair, total in totals.items() if total > 0 and pair[0] is not None}


@pytest.mark.parametrize(
    ("seed", "kind", "options"),
    [
        (0, "log", {}),
        (1, "log", {"repeats": True}),
        (2, "log", {"repeats_where": "food", "preset": "top-n", "half_life": "5d"}),
        (4, "ratings", {"k": 4}),
        (5, "ratings", {"model": "item", "min_neighbors": 1, "repeats": True}),
    ],
)
def test_it_equals_loading_the_earlier_rows_exporting_and_scoring_by_hand(seed, kind, options):
    rng = random.Random(seed)
    events, date = made_events(rng, kind), f"2020-01-{rng.randint(4, 26):02}"
    past = [event for event in events if event["date"] < date]
    with Recommender.from_ratings(past, items=ITEMS, train=False) as earlier:
        earlier.export("lists.parquet", 3, users=range(16), **options)
        repeats = earlier.settings(**options).repeats
    lists = {u: [i for i, _ in row] for u, row in lists_of(parquet_rows("lists.parquet")).items()}
    once_only = {
        (user, item)
        for user, item in counting_pairs(past)
        if not repeats or ("repeats_where" in options and item % 2)
    }
    later = counting_pairs(event for event in events if event["date"] >= date)
    expected = list_metrics(lists, by_user(later - once_only), 3)

    with Recommender.from_ratings(events, items=ITEMS, train=False) as whole:
        result = whole.evaluate(split_at=date, n=3, metrics=list(expected), **options)
    assert {name: getattr(result[0], name) for name in expected} == pytest.approx(expected)
    assert expected["ndcg"] > 0
    assert ("frequent" in result.column("model")) == repeats


@pytest.mark.parametrize(
    "split", [{"split_at": "2020-02-01"}, {"last": 1}, {"test": MILK_AND_TEA[-1:]}], ids=str
)
def test_a_later_purchase_does_not_erase_the_earlier_one(split):
    events = MILK_AND_TEA[:2] + MILK_AND_TEA[-1:] if "last" in split else MILK_AND_TEA
    with Recommender.from_ratings(events, train=False) as shop:
        with pytest.raises(UusqlError, match="nothing to find"):
            shop.evaluate(**split, n=1, model="user")
        assert shop.evaluate(**split, n=1, model="frequent")[0].precision == 1


def test_rolling_periods_are_each_trained_on_all_that_came_before():
    events = made_events(random.Random(6), "log")
    options = {"model": "popular", "metrics": "ndcg", "n": 3}
    with Recommender.from_ratings(events, train=False) as whole:
        rolled = whole.evaluate(rolling=2, **options)
        first, second = rolled.notes[0].fields["split"].fields["dates"]
        late = whole.evaluate(split_at=second, **options)[0].ndcg
        assert "from 2020-01-2" in whole.evaluate(**options).notes[0]
    with Recommender.from_ratings([e for e in events if e["date"] < second], train=False) as part:
        early = part.evaluate(split_at=first, **options)[0].ndcg
    assert rolled[0].ndcg == near((early + late) / 2)
