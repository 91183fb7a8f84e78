"""The SQL against the reference model."""

import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference import Reference
from tests.support import (
    VARIANTS,
    close_lists,
    lists_of,
    made_ratings,
    near,
    users_of,
    variant_id,
)
from uusql import Recommender

every_variant = pytest.mark.parametrize("options", VARIANTS, ids=variant_id)


@cache
def loaded(seed):
    ratings = made_ratings(seed, text=seed % 2 == 1)
    return ratings, Recommender.from_ratings(ratings)


def case(options):
    ratings, recommender = loaded(VARIANTS.index(options))
    return ratings, recommender, Reference(ratings, recommender.settings(**options))


def expected_lists(reference, n):
    return close_lists({user: reference.recommend(user, n) for user in reference.users})


@every_variant
def test_lists_match_the_reference(options, exported):
    ratings, _, reference = case(options)
    assert lists_of(exported(ratings, 6, options)) == expected_lists(reference, 6)


@every_variant
def test_predictions_match_the_reference(options):
    _, recommender, reference = case(options)
    pairs = [(u, i) for u in [*reference.users, 999] for i in [*reference.items, 999]]
    rows = recommender.predict_pairs(pairs, **options)
    assert [(row.prediction, row.score) for row in rows] == [
        (near(reference.prediction(*pair)), near(reference.score(*pair))) for pair in pairs
    ]
    for user in list(reference.users)[:3]:
        rows = recommender.predict(user, list(reference.items), **options)
        assert {row.item_id: row.score for row in rows} == {
            item: near(reference.score(user, item)) for item in reference.items
        }


@every_variant
def test_views_and_macros_follow_the_stored_settings(options):
    ratings, _, reference = case(options)
    recommender = Recommender.from_ratings(ratings)
    recommender.configure(**options, **({"blend": True} if "blend_weight" in options else {}))
    viewed = recommender.sql("FROM recommendations WHERE rank <= 6 ORDER BY user_id, rank")
    assert lists_of(viewed) == expected_lists(reference, 6)
    assert {(r.user_id, r.item_id): r.prediction for r in recommender.sql("FROM predictions")} == {
        (user, item): near(reference.prediction(user, item))
        for user in reference.users
        for item in reference.items
        if reference.score(user, item) is not None
    }
    user, item = viewed[-1].user_id, viewed[-1].item_id
    listed = recommender.sql("FROM recommend(?, n := 6)", [user])
    assert lists_of(listed) == close_lists({user: reference.recommend(user, 6)})
    for macro in ("predict(?, [?])", "explain_score(?, ?)"):
        score = recommender.sql(f"FROM {macro}", [user, item])[0].score
        assert score == near(reference.score(user, item))


@every_variant
def test_an_explanation_adds_up(options):
    ratings, recommender, reference = case(options)
    rng, scored = random.Random(0), 0
    for _ in range(8):
        user, item = rng.choice(ratings)[0], rng.choice(ratings)[1]
        rows = recommender.explain(user, item, **options)
        assert rows[0].score == near(reference.score(user, item))
        if rows[0].score is None:
            assert rows[0].reason
        else:
            scored += 1
            assert rows[0].start + sum(rows.column("contribution")) == near(rows[0].score)
    assert scored


@every_variant
def test_a_newcomer_matches_the_reference(options):
    _, recommender, reference = case(options)
    items = list(reference.items)
    own = dict(zip(items[:6], [1.0, 0.0, 0.5, 1.0, 0.25, 0.0], strict=True))
    reference.add_newcomer(own)
    listed = recommender.recommend(ratings=own, n=5, **options)
    assert lists_of(listed) == close_lists({None: reference.recommend(None, 5)})
    explained = recommender.explain(item=items[-1], ratings=own, **options)
    assert explained[0].score == near(reference.score(None, items[-1]))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.booleans(), st.sampled_from(VARIANTS))
def test_generated_data_matches_the_reference(seed, text, options):
    ratings = made_ratings(seed, text=text)
    with Recommender.from_ratings(ratings) as recommender:
        reference = Reference(ratings, recommender.settings(**options))
        listed = recommender.recommend(users_of(ratings), 20, **options)
    assert lists_of(listed) == expected_lists(reference, 20)


@pytest.mark.parametrize("options", [{}, {"blend": True}, {"preset": "top-n"}], ids=variant_id)
def test_real_users_match_the_reference(sample, options):
    ratings = sample.sql("SELECT user_id, item_id, rating FROM ratings").rows
    reference = Reference(ratings, sample.settings(**options))
    users = random.Random(1).sample(users_of(ratings), 6)
    expected = close_lists({user: reference.recommend(user) for user in users})
    assert lists_of(sample.recommend(users, **options)) == expected


def test_row_order_and_threads_change_nothing(sample):
    ratings = sample.sql("SELECT user_id, item_id, rating FROM ratings").rows
    random.Random(0).shuffle(ratings)
    users = range(1, 120)
    with Recommender(":memory:", threads=1) as other:
        other.load(ratings)
        assert lists_of(other.recommend(users)) == close_lists(lists_of(sample.recommend(users)))


def test_a_score_by_hand():
    # Centered: ann (1, -1), bob (2, -2, 0), cy (1, -2, 1). Cosines with ann: 1 and 3/sqrt(12).
    rows = {"ann": (4, 2), "bob": (5, 1, 3), "cy": (4, 1, 4)}
    ratings = [(u, i, r) for u, rated in rows.items() for i, r in zip("abc", rated, strict=False)]
    cosine = 3 / 12**0.5
    (row,) = Recommender.from_ratings(ratings).predict("ann", "c")
    assert (row.score, row.neighbors) == (near(3 + cosine / (1 + cosine)), 2)
