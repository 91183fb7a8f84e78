import math
from pathlib import Path
from statistics import fmean

import pytest

from tests.reference import Reference
from tests.support import made_ratings, near
from uusql import Recommender, Settings
from uusql.tasks.measuring.metrics import Measurer
from uusql.tasks.measuring.splits import Split

RATINGS = made_ratings(7, users=30, items=25)
DATED = [(*row, f"2020-01-{1 + number % 28:02}") for number, row in enumerate(RATINGS)]
SPLITS = [
    {"folds": 3},
    {"holdout": 0.25},
    {"last": 2},
    {"split_at": "2020-01-22"},
    {"test": RATINGS[:60]},
]


def parts(recommender, **split):
    database = recommender._database
    with database.reading() as state:
        ratings = state.current_ratings
    for fold in Split(**split).parts(database, ratings):
        with database.session() as session:
            yield [
                session.rows(f"SELECT user_id, item_id, rating FROM {part}") for part in fold[:2]
            ]


def by_hand(reference, judge, test, n, relevant_from):
    judged = [row for row in test if judge.prediction(*row[:2]) is not None]
    errors = [p - r for u, i, r in judged if (p := reference.prediction(u, i)) is not None]
    scored = [reference.prediction(u, i) is not None for u, i, _ in test]
    relevant = {}
    for user, item, rating in test:
        if rating >= relevant_from:
            relevant.setdefault(user, set()).add(item)
    lists = {user: [item for item, _ in reference.recommend(user, n)] for user in relevant}
    hits = {u: [rank for rank, i in enumerate(lists[u], 1) if i in relevant[u]] for u in lists}

    def gain(ranks):
        return sum(1 / math.log2(rank + 1) for rank in ranks)

    return [
        math.sqrt(fmean(e * e for e in errors)) if errors else None,
        fmean(map(abs, errors)) if errors else None,
        fmean(scored) if errors else None,
        fmean(gain(hits[u]) / gain(range(1, min(n, len(relevant[u])) + 1)) for u in lists),
        fmean(len(hits[u]) / n for u in lists),
        fmean(len(hits[u]) / len(relevant[u]) for u in lists),
        fmean(1 / hits[u][0] if hits[u] else 0 for u in lists),
        len({item for listed in lists.values() for item in listed}) / len(reference.items),
    ]


@pytest.mark.parametrize("split", SPLITS, ids=lambda split: next(iter(split)))
def test_metrics_are_those_of_a_model_that_saw_only_the_training_part(split):
    recommender = Recommender.from_ratings(DATED)
    relevant_from = sorted(row[2] for row in RATINGS)[len(RATINGS) // 2]
    models = [
        Settings(neighbors=4, min_neighbors=3),
        Settings(model="bias"),
        Settings(model="popular"),
    ]
    folds = []
    for training, test in parts(recommender, **split):
        assert sorted(training + test) == sorted(RATINGS)
        references = [Reference(training, settings) for settings in models]
        folds.append([by_hand(r, references[0], test, 3, relevant_from) for r in references])
    expected = [
        (settings.model, *(near(None if None in m else fmean(m)) for m in zip(*rows, strict=True)))
        for settings, rows in zip(models, zip(*folds, strict=True), strict=True)
    ]
    result = recommender.evaluate(**split, n=3, relevant_from=relevant_from, k=4, min_neighbors=3)
    assert result.rows == expected
    assert result[0].coverage < 1


def test_a_held_out_rating_cannot_reach_training():
    """What is stored for the held-out pairs must make no difference."""
    test = RATINGS[:60]
    poisoned = [(user, item, 100) for user, item, _ in test] + RATINGS[60:]
    results = [
        Recommender.from_ratings(ratings).evaluate(test=test, preset="accurate").rows
        for ratings in (RATINGS[60:], poisoned)
    ]
    assert results[1] == [(name, *map(near, values)) for name, *values in results[0]]


def test_splits_are_seeded_and_whole():
    forward, backward = Recommender.from_ratings(DATED), Recommender.from_ratings(DATED[::-1])
    tests = [
        [sorted(test) for _, test in parts(r, folds=3, seed=s)]
        for r, s in ((forward, 0), (backward, 0), (forward, 1))
    ]
    assert tests[0] == tests[1] != tests[2]
    assert sorted(row for test in tests[0] for row in test) == sorted(RATINGS)
    dates = {row[:3]: row[3] for row in DATED}
    for training, test in parts(forward, last=2):
        assert all(dates[old] <= dates[new] for old in training for new in test if old[0] == new[0])


def test_sampling_users_is_said():
    assert "sample of 5" in Recommender.from_ratings(RATINGS).evaluate(max_users=5).notes[1]


def test_tuning_never_sees_the_test_ratings(monkeypatch):
    recommender, seen = Recommender.from_ratings(RATINGS), []
    measure = Measurer.measure

    def watched(self, folds, *rest):
        def noting():
            for fold in folds:
                with self.database.session() as session:
                    seen.append(
                        [set(session.rows(f"SELECT user_id, item_id FROM {p}")) for p in fold[:2]]
                    )
                yield fold

        return measure(self, noting(), *rest)

    monkeypatch.setattr(Measurer, "measure", watched)
    tuning = recommender.tune(k=[2, 8], model=["user", "item", "bias"], folds=2)
    *search, (_, unseen) = seen
    assert len(search) == 2
    assert not any(unseen & part for fold in search for part in fold)
    assert len(tuning.results) == 5
    assert tuning.results.column("rmse") == sorted(tuning.results.column("rmse"))


@pytest.mark.parametrize("model", ["user", "item", "hybrid"])
def test_a_grid_measures_each_as_it_would_alone(model, monkeypatch):
    monkeypatch.setattr("uusql.scoring.user_side.SMALL_BATCH", 0)
    recommender = Recommender.from_ratings(RATINGS)
    shared = {"model": model, "metrics": "rmse,ndcg"}
    for row in recommender.tune(k="2,6", similarity="cosine,msd", **shared).results:
        alone = recommender.tune(k=row.neighbors, similarity=row.similarity, **shared).results[0]
        assert (row.rmse, row.ndcg) == (near(alone.rmse), near(alone.ndcg))


def test_saving_and_plotting(cli):
    with Recommender(write=True) as recommender:
        recommender.load(RATINGS)
    best = cli("tune -k 3,9 --similarity cosine,msd --save --plot t.png --format json").json[0]
    stored = cli("info --format json").json[0]
    assert (stored["neighbors"], stored["similarity"]) == (best["neighbors"], best["similarity"])
    assert cli("evaluate --holdout 0.2 --plot e.svg").code == 0
    assert cli("tune --model user,bias --plot m.pdf").code == 0
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")
    assert "--force" in cli("evaluate --plot e.svg").err


def test_the_presets_beat_the_default(sample):
    def measured(metric, **options):
        return sample.evaluate(holdout=0.2, metrics=metric, **options)[0][1]

    assert measured("rmse", preset="accurate") < 0.97 * measured("rmse", fallback="bias")
    assert measured("ndcg", preset="top-n") > 1.5 * measured("ndcg", model="popular")
