"""Every plan gives the reference's lists on every shape, however ill it suits that shape."""

import random
from functools import cache

import pytest

from tests.reference import Reference
from tests.support import close_lists, in_blocks, lists_of, made_ratings, variant_id
from uusql import Recommender
from uusql.core.shape import Shape
from uusql.engines.duck import DuckFrame
from uusql.tasks.answers import listing


def sparse_ratings():
    rng = random.Random(3)
    pairs = {(user, int(90 * rng.random() ** 2)) for user in range(70) for _ in range(5)}
    return [(user, item, float(rng.randint(1, 5))) for user, item in sorted(pairs)]


DATA = {"sparse": sparse_ratings(), "dense": made_ratings(5, users=40, items=30, text=True)}
# What a plan is told of the data, and the stages that it then has.
TOLD = {
    "sparse": ({"user_meetings": 50, "item_meetings": 50}, {"uncut_bounds"}),
    "dense": ({"user_meetings": 10**7, "item_meetings": 10**7}, {"bounds", "reaches"}),
    "many votes": ({"ratings": 10**5, "user_meetings": 10**9, "item_meetings": 10**9}, {"bounds"}),
}
MODELS = [
    {"k": 3},
    {"k": 2, "implicit": True, "min_neighbors": 1},
    {"k": 3, "model": "item"},
    {"k": 2, "model": "item", "implicit": True},
    {"k": 3, "preset": "accurate"},
    {"k": 3, "model": "hybrid", "min_similarity": -1},
]


@cache
def expected(data, model):
    with Recommender.from_ratings(DATA[data]) as recommender:
        reference = Reference(DATA[data], recommender.settings(**MODELS[model]))
    return close_lists({user: reference.recommend(user, 4) for user in reference.users})


@pytest.mark.parametrize("options", MODELS, ids=variant_id)
@pytest.mark.parametrize("told", TOLD)
def test_every_plan_gives_the_lists_of_the_reference(monkeypatch, told, options):
    changes, stages = TOLD[told]
    monkeypatch.setattr(Shape, "rounded", lambda shape: shape._replace(**changes))
    for data, ratings in DATA.items():
        users = list(dict.fromkeys(user for user, _, _ in ratings))
        with in_blocks(), Recommender.from_ratings(ratings) as recommender:
            for compares_all in (False, True)[: 1 + bool({"model", "preset"} & set(options))]:
                monkeypatch.setattr(listing, "repays_comparing_all", lambda *_, c=compares_all: c)
                lists = recommender.recommend(users, 4, **options)
                assert lists_of(lists) == expected(data, MODELS.index(options))
            plan = recommender.recommend(users, 4, show_plan=True, **options).column("stage")
    if "min_similarity" not in options:
        assert stages <= {stage.partition("_")[2] for stage in plan}


@pytest.mark.parametrize("options", MODELS, ids=variant_id)
def test_a_medium_job_is_one_statement_with_the_lists_of_the_reference(monkeypatch, options):
    for (data, ratings), compares_all in zip(DATA.items(), (False, True), strict=True):
        monkeypatch.setattr(listing, "repays_comparing_all", lambda *_, c=compares_all: c)
        users = list(dict.fromkeys(user for user, _, _ in ratings))
        with in_blocks(at_once=True), Recommender.from_ratings(ratings) as recommender:
            lists = recommender.recommend(users, 4, **options)
            assert lists_of(lists) == expected(data, MODELS.index(options))
            plan = recommender.recommend(users, 4, show_plan=True, **options)
            assert plan[-1].runs == "once"


def test_the_hybrid_scores_few_pairs_of_sparse_data(monkeypatch):
    ratings = [(user, (user * 3 + i) % 900, i + 1.0) for user in range(300) for i in range(5)]
    scored, local = [], DuckFrame.local

    def counting(frame, name, sql):
        table = local(frame, name, sql)
        scored.extend(
            frame.rows(f"SELECT count(*) FROM {table}")[0] * name.endswith("hybrid_scores")
        )
        return table

    monkeypatch.setattr(DuckFrame, "local", counting)
    with in_blocks(), Recommender.from_ratings(ratings) as recommender:
        assert len(recommender.recommend(range(300), preset="accurate")) == 3000
    assert 0 < sum(scored) < 300 * 900 / 10


@pytest.mark.parametrize(
    "options", [{"max_per": "shelf=1"}, {"where": "shelf < 3"}], ids=variant_id
)
def test_the_hybrid_s_leaders_respect_caps_and_filters(options):
    items = [{"item_id": item, "title": f"Item {item}", "shelf": item % 7} for item in range(90)]
    asked = {"users": range(70), "n": 5, "preset": "accurate"} | options
    with in_blocks(), Recommender.from_ratings(DATA["sparse"], items=items) as recommender:
        plain = recommender.sql(recommender.recommend(**asked, show_sql=True)[0].sql)
        assert lists_of(recommender.recommend(**asked)) == close_lists(lists_of(plain))
        assert "reached_pairs" in str(recommender.recommend(**asked, show_plan=True).rows)


def test_lists_one_by_one_come_to_share_the_similarities_until_a_write(monkeypatch):
    ratings = made_ratings(2, users=30, items=40)
    monkeypatch.setattr(listing, "repays_comparing_all", lambda _, lists: lists > 2)

    def shares():
        plan = recommender.recommend(ratings[0][0], model="item", show_plan=True)
        return next(row.runs for row in plan if row.stage == "item_subjects") == "once, and kept"

    with in_blocks(), Recommender.from_ratings(ratings) as recommender:
        assert [shares(), shares(), shares()] == [False, False, True]
        recommender.rate(999, ratings[2][1], 1)
        assert not shares()
