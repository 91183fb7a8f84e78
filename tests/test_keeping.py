"""What is kept across a small write equals what a fresh start gives."""

import random
import shutil

import pytest

from tests.support import close_lists, lists_of, made_ratings, variant_id
from uusql import Recommender
from uusql.engines.session import Session
from uusql.tasks import kept_lists
from uusql.tasks.edit import Post
from uusql.tasks.given_events import Event

USERS = [str(user) for user in range(40)]
TIMELESS = {"trend": 0}


@pytest.fixture
def shop(shop_file):
    with Recommender(shutil.copy(shop_file, "shop.duckdb"), write=True) as recommender:
        yield recommender


def afresh(recommender, users, **options):
    recommender.backup("copy.duckdb", force=True)
    with Recommender("copy.duckdb") as copy:
        return close_lists(lists_of(copy.recommend(users, 3, **options)))


def kept(recommender):
    lists = (recommender.kept_list(user, 3) for user in USERS)
    return lists_of(row for each in lists if each for row in each)


def random_post(rng):
    user = rng.choice([None, *map(str, range(45))])
    return Post([Event(user, str(rng.randrange(33)), quantity=rng.choice([1, 1, 2, -1]))])


@pytest.mark.parametrize("options", [{}, TIMELESS, {"model": "popular"}], ids=variant_id)
def test_lists_after_writes_equal_those_of_a_fresh_start(shop, options):
    shop.configure(**options)
    rng, everyone = random.Random(0), [*USERS, "44", "999"]
    for _ in range(4):
        shop.record([random_post(rng) for _ in range(3)])
        shop.record([random_post(rng)])
        expected = afresh(shop, everyone)
        assert kept(shop) == {user: expected[user] for user in kept(shop)}
        outcomes = shop.recommend_each(everyone, 3).values()
        assert lists_of(row for each in outcomes for row in each) == expected
        assert kept(shop)


def test_ratings_after_writes_equal_those_of_a_fresh_start():
    ratings, rng = made_ratings(4, text=True), random.Random(0)
    users = sorted({user for user, _, _ in ratings})
    with Recommender("rated.duckdb", write=True) as recommender:
        recommender.load(ratings)
        for model in ("user", "item", "user", "item"):
            recommender.rate(rng.choice(users), *rng.choice(ratings)[1:])
            recommender.unrate(*ratings.pop()[:2])
            lists = lists_of(recommender.recommend(users, 3, model=model))
            assert lists == afresh(recommender, users, model=model)


def test_a_write_has_only_its_own_items_counted_again(shop, monkeypatch):
    shop.recommend(3)
    shop.rate(3, 17)
    statements, rows = [], Session.rows
    monkeypatch.setattr(Session, "rows", lambda *call: statements.append(call[1]) or rows(*call))
    shop.recommend(3)
    (counting,) = [sql for sql in statements if "AS fading" in sql]
    assert "item_id IN (17)" in counting


def test_a_kept_list_outlives_only_writes_that_cannot_change_it(shop):
    shop.recommend_each(USERS, 3)
    shop.rate(3, 17)
    assert not kept(shop)  # an event moves the trend for everyone

    shop.configure(**TIMELESS)
    while shop.list_ahead(3):
        pass
    before = kept(shop)
    shop.rate(3, 18)
    assert set(before) - set(kept(shop)) == {3}
    assert shop.kept_list("4", 4) is None
    assert shop.list_ahead(3) == 1

    for change in (shop.train, lambda: shop.sql("UPDATE items SET title = 'Jug'")):
        shop.recommend_each(USERS, 3)
        assert kept(shop)
        change()
        assert not kept(shop)


def test_filtered_lists_are_not_kept_and_memory_is_bounded(shop, monkeypatch):
    shop.recommend_each(USERS, 3, where="stock > 0")
    assert not kept(shop)
    monkeypatch.setattr(kept_lists, "MOST_BYTES", 2000)
    shop.recommend_each(USERS, 3)
    assert 0 < len(kept(shop)) < 10


def test_a_program_cannot_widen_an_evident_scale():
    ratings = [(user, item, 1.0 + (user + item) % 5) for user in range(12) for item in range(12)]
    with Recommender.from_ratings(ratings) as recommender:
        recommender.record(posts := [Post([Event("1", "2", rating)]) for rating in (50, 2.5)])
        assert [post.error and post.error.code for post in posts] == ["rating_off_seen_scale", None]


def test_items_without_titles_leave_the_stored_titles(shop):
    shop.load(items=[{"item_id": 1, "stock": 7}])
    rows = shop.sql("SELECT item_id, title, stock FROM items WHERE item_id < 3 ORDER BY 1").rows
    assert rows == [(0, "Mug 0", None), (1, "Mug 1", 7), (2, "Mug 2", None)]
