"""Each fast path against the plain views, on data large enough for cuts and ceilings to bite."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import (
    VARIANTS,
    close_lists,
    in_blocks,
    lists_of,
    made_ratings,
    near,
    users_of,
    variant_id,
)
from uusql import Recommender


@pytest.fixture(autouse=True)
def never_small():
    with in_blocks():
        yield


def check_lists(seed, options, n, text=False, filters=None):
    ratings = made_ratings(seed, users=45, items=60, text=text)
    with Recommender.from_ratings(ratings) as recommender:
        asked = {"users": users_of(ratings), "n": n, **(filters or {}), **options}
        plain = recommender.sql(recommender.recommend(**asked, show_sql=True)[0].sql)
        for at_once in (False, True)[: 1 + bool(filters)]:
            with in_blocks(at_once=at_once):
                assert lists_of(recommender.recommend(**asked)) == close_lists(lists_of(plain))
    return plain


@pytest.mark.parametrize("options", VARIANTS, ids=variant_id)
def test_lists_equal_the_views(options):
    ratings = made_ratings(VARIANTS.index(options), users=45, items=60)
    with Recommender.from_ratings(ratings) as recommender:
        recommender.configure(**options)
        viewed = recommender.sql("FROM recommendations WHERE rank <= 4 ORDER BY user_id, rank")
        assert len(viewed) > 100
        assert lists_of(recommender.recommend(users_of(ratings), 4)) == close_lists(
            lists_of(viewed)
        )

        own = {item: rating for _, item, rating in ratings[:25]}
        user = ratings[0][0] if len(options) % 2 else None  # a session, or a newcomer
        plain = recommender.sql(recommender.recommend(user, 4, ratings=own, show_sql=True)[0].sql)
        for at_once in (False, True):
            with in_blocks(at_once=at_once):
                brought = recommender.recommend(user, 4, ratings=own)
            assert lists_of(brought) == close_lists(lists_of(plain))

        pairs = [(user, item) for user, item, _ in ratings[:150]]
        pairs += [(user, random.Random(user).choice(ratings)[1]) for user, _ in pairs]
        scores = {(r.user_id, r.item_id): r.score for r in recommender.sql("FROM predictions")}
        predicted = recommender.predict_pairs(pairs)
        assert predicted.column("score") == [near(scores.get(pair)) for pair in pairs]


pruned = st.fixed_dictionaries(
    {"k": st.integers(2, 12), "min_neighbors": st.integers(1, 2)},
    optional={
        "similarity": st.sampled_from(["pearson", "msd", "jaccard"]),
        "normalize": st.sampled_from(["zscore", "bias", "none"]),
        "min_similarity": st.sampled_from([0.05, 0.3]),
        "fallback": st.just("bias"),
        "shrinkage": st.just(10),
    },
) | st.fixed_dictionaries({"k": st.integers(2, 12), "implicit": st.just(True)})
filters = st.sampled_from([{}, {"min_ratings": 12}, {"where": "hash(item_id) % 3 = 0"}])


@settings(max_examples=40)
@given(st.integers(0, 10**6), pruned, st.integers(1, 8), st.booleans(), filters)
def test_pruning_loses_nothing(seed, options, n, text, filters):
    check_lists(seed, options, n, text, filters)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from(VARIANTS), filters.filter(bool))
def test_filters_apply_alike_in_every_path(seed, options, filters):
    assert check_lists(seed, options, 3, filters=filters)
