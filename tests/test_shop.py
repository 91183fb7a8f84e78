"""The settings for events against the reference, through every way of asking."""

import csv
import io
import math
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.logs import brands, made_log, shop
from tests.reference import id_order
from tests.reference_events import Log, counted
from tests.support import close_lists, in_blocks, lists_of, near, variant_id
from uusql import Recommender, UsageError

LEARNED = {"model": "learned", "k": 5, "ridge": 2}
VARIANTS = [
    LEARNED | {"recency": 0.5, "trend": 1.5, "fallback": "popular"},
    LEARNED | {"half_life": "20d", "event_weights": "view=0.2,buy=5", "quantity_power": 0.5},
    LEARNED | {"repeat_weight": 2, "recency": 1, "trend": 2, "max_per": "brand=2"},
    {"k": 3, "half_life": "2w", "repeats_where": "brand = 'a'", "trend": 1},
    {"k": 3, "model": "item", "recency": 0.7, "event_weights": "view=0", "fallback": "popular"},
    {"model": "frequent", "half_life": "30d", "fallback": "popular"},
    {"model": "popular", "trend": 1, "max_per": "brand=1"},
    {"model": "popular", "half_life": "240h", "repeats": True},
]


def expected(log, users, n, **more):
    groups = brands(log.all_events)
    repeatable = [i for i in groups if groups[i] == "a"] if log.s.repeats_where != "none" else None
    lists = {u: log.recommend(u, n, repeatable=repeatable, groups=groups, **more) for u in users}
    return close_lists(lists)


@pytest.mark.parametrize("options", VARIANTS, ids=variant_id)
def test_every_way_of_asking_matches_the_reference(options):
    seed = VARIANTS.index(options)
    events = made_log(seed, items=24, text=seed % 2 == 1)
    recommender = shop(events)
    recommender.configure(**options, **({"repeats": True} if "repeat_weight" in options else {}))
    log = Log(events, recommender.settings())
    lists, user = expected(log, log.users, 4), log.users[0]

    assert lists_of(recommender.recommend(log.users, 4)) == lists
    with in_blocks():
        assert lists_of(recommender.recommend(log.users, 4)) == lists
    viewed = recommender.sql("FROM recommendations WHERE rank <= 4 ORDER BY user_id, rank")
    assert lists_of(viewed) == lists
    assert lists_of(recommender.sql("FROM recommend(?, n := 4)", [user])) == {user: lists[user]}

    session = list(log.popularity)[:3]
    for asker in (None, user):
        listed = recommender.recommend(asker, 4, ratings=session)
        assert lists_of(listed) == expected(log, [asker], 4, session=session)
    for row in recommender.recommend(user, 2):
        parts = recommender.explain(user, row.item_id)
        assert parts[0].start + sum(parts.column("contribution")) == near(row.score)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 12), st.booleans())
def test_a_cap_a_filter_and_the_fallback_fill_every_list_that_can_be(seed, cap, n, blocks):
    events = made_log(seed, users=6, items=60)
    options = {"model": "frequent", "fallback": "popular", "max_per": f"brand={cap}"}
    recommender = shop(events)
    log = Log(events, recommender.settings(**options))
    allowed, users = [item for item in log.recent if item % 3], [*log.users, 999]
    with in_blocks(blocks):
        listed = lists_of(recommender.recommend(users, n, allow=allowed, **options))
    assert listed == expected(log, users, n, allowed=allowed)
    sizes = Counter(brands(events)[item] for item in allowed)
    room = sum(size if brand is None else min(size, cap) for brand, size in sizes.items())
    assert {len(row) for row in listed.values()} == {min(n, room)}


def test_the_fallback_answers_for_strangers_and_empty_baskets():
    recommender = shop(made_log(1))
    recommender.configure(fallback="popular")
    stranger = recommender.recommend("ann", 3)
    assert stranger.column("source") == ["popular"] * 3
    assert stranger.notes[0].code == "without_history"
    for other in (
        recommender.recommend(ratings=[], n=3),
        recommender.recommend(ratings=["nothing"], n=3),
        recommender.sql("FROM recommend('ann', n := 3)"),
    ):
        assert other.column("item_id") == stranger.column("item_id")


def test_lookup_gives_the_exports_fallback_or_says_that_the_user_is_unknown():
    recommender = shop(made_log(1))
    recommender.export(table="plain", n=3)
    recommender.export(table="filled", n=3, fallback="popular", where="brand = 'b'")
    assert (
        recommender.lookup(99, "plain").rows,
        recommender.lookup(99, "plain").notes[0].code,
    ) == ([], "not_in_table")
    live = recommender.recommend(99, 3, fallback="popular", where="brand = 'b'")
    assert recommender.lookup(99, "filled").rows == live.rows != []


def test_bought_together():
    events = made_log(2, items=12)
    orders = defaultdict(set)
    for event in counted(events):
        orders[event.item].add(event.order)
    total, item = len(set().union(*orders.values())), max(orders, key=lambda i: len(orders[i]))
    rows = []
    for other in (i for i in orders if i != item and i % 2 and orders[i] & orders[item]):
        shared, sizes = len(orders[other] & orders[item]), len(orders[other]) * len(orders[item])
        rows.append((other, (shared - 1) / math.sqrt(sizes), shared, shared * total / sizes))
    rows.sort(key=lambda row: (-round(row[1], 12), id_order(row[0])))

    recommender, odd = shop(events), "item_id % 2 = 1"
    together = recommender.similar_items(item, by="order", where=odd)
    assert [(r.neighbor_id, r.similarity, r.shared, r.lift) for r in together] == [
        (other, near(similarity), shared, near(lift)) for other, similarity, shared, lift in rows
    ]
    recommender.export_similar("item", table="together", by="order", where=odd)
    assert recommender.sql("FROM together WHERE item_id = ?", [item]).rows == together.rows
    basket = recommender.similar_items([item, rows[0][0]], by="order")
    assert not {item, rows[0][0]} & set(basket.column("neighbor_id"))


def test_one_shared_order_does_not_lead():
    lines = [(f"o{n}", item) for n in range(2) for item in ("tea", "milk")]
    lines += [("o2", "tea"), ("o2", "kettle"), *((f"m{n}", "milk") for n in range(40))]
    rows = [{"order_id": order, "user_id": order, "item_id": item} for order, item in lines]
    together = Recommender.from_ratings(rows, train=False).similar_items("tea", by="order")
    assert together.column("neighbor_id") == ["milk", "kettle"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"half_life": "soon"}, "not_a_duration"),
        ({"event_weights": "veiw=2"}, "no_such_kind"),
        ({"max_per": "colour=2"}, "no_such_column"),
        ({"max_per": "brand=0"}, "not_a_cap"),
        ({"repeats_where": "colour = 1"}, "bad_condition"),
        ({"model": "popular", "recency": 1}, "needs_model"),
        ({"model": "frequent", "repeats": False}, "only_repeats"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(small_shop, options, code):
    for ask in (
        lambda: small_shop.recommend(1, **options),
        lambda: small_shop.configure(**options),
    ):
        with pytest.raises(UsageError) as refused:
            ask()
        assert refused.value.code == code


@pytest.fixture(scope="module")
def small_shop():
    return shop(made_log(0))


def test_a_text_id_among_integers_is_noted(small_shop):
    result = small_shop.recommend([1, "ann"], 1, fallback="popular")
    assert result.column("user_id") == ["1", "ann"]
    assert "shown_as_text" in [note.code for note in result.notes]


def test_an_export_to_standard_output(cli, small_db):
    outcome = cli("export - -n 1 --model popular")
    rows = list(csv.DictReader(io.StringIO(outcome.out)))
    assert [row["user_id"] for row in rows] == ["1", "2", "3", "4", "5"]
