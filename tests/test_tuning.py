"""What `tune` tries, and on which ratings."""

from pathlib import Path

import pytest

from tests.support import made_ratings, near
from tests.toy import Toy
from uusql import Recommender, UsageError
from uusql.models import FAMILIES
from uusql.models.learned import Learned
from uusql.tasks.measuring.grid import axes_of
from uusql.tasks.measuring.measurer import Measurer

RATINGS = made_ratings(7, users=30, items=25)
LOG = [
    {"user": user, "item": item, "date": f"2020-01-{1 + number % 28:02}"}
    for number, (user, item, _) in enumerate(RATINGS)
]


@pytest.fixture(scope="module")
def rated():
    with Recommender.from_ratings(RATINGS) as recommender:
        yield recommender


def test_tuning_never_sees_the_test_ratings(rated, monkeypatch):
    scores, seen = Measurer.scores, []

    def watched(self, exams, *rest):
        for fold in (exam.fold for exam in exams):
            parts = fold.training.tables["all_events"].text, fold.test
            seen.append(
                [set(fold.session.rows(f"SELECT user_id, item_id FROM {p}")) for p in parts]
            )
        return scores(self, exams, *rest)

    monkeypatch.setattr(Measurer, "scores", watched)
    tuning = rated.tune(k=[2, 8], model=["user", "bias"], folds=2)
    *search, (_, unseen), _ = seen
    assert len(search) == 6
    assert not any(unseen & part for fold in search for part in fold)
    assert tuning.results.columns == [
        "rank",
        "neighbors",
        "model",
        "rmse",
        "coverage",
        "unseen_rmse",
    ]
    assert tuning.results.column("rmse") == sorted(tuning.results.column("rmse"))


def test_a_grid_measures_each_as_it_would_alone(rated):
    row = rated.tune(k="2,6", model="item").results[-1]
    assert row.rmse == near(rated.tune(k=row.neighbors, model="item").results[0].rmse)


def test_text_with_commas_of_its_own_is_one_value():
    options = {"event_weights": "a=1,b=5", "repeats_where": "x IN (1,2)", "half_life": "7d,1y"}
    assert list(axes_of(options).values()) == [["a=1,b=5"], ["x IN (1,2)"], ["7d", "1y"]]


def test_a_search_of_a_log_goes_by_time_and_saves_a_trained_winner(cli, monkeypatch):
    monkeypatch.setattr(Learned, "candidates", lambda *_: [{"recency": 0.25}])
    with Recommender(write=True) as recommender:
        recommender.load(LOG, train=False)
        recommender.configure(preset="top-n", max_per="title=1")
    done = cli("tune --model learned --save --plot t.png --format json")
    assert len(done.json) == 2
    assert "the search split the rest by everything from 2020-01-" in done.err
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")
    with Recommender() as recommender:
        stored = recommender.settings()
        assert recommender.info()["fitted_at"]
    assert (stored.model, stored.max_per) == ("learned", "title=1")
    assert ("recency" in done.json[0]["settings"]) == bool(stored.recency)
    assert cli(done.err.partition("to go back: uusql ")[2]).code == 0
    assert cli("info --format json").json[0]["model"] == "user"


def test_a_spent_budget_ends_the_search_after_one_trial(rated):
    tuning = rated.tune(budget=1e-9)
    assert len(tuning.results) == 1
    assert any("ran out after 1 trial" in note for note in tuning.results.notes)
    assert "best: " in tuning._repr_html_()
    with pytest.raises(UsageError, match="budget"):
        rated.tune(budget="soon")


def test_a_new_family_is_searched(rated, monkeypatch):
    monkeypatch.setattr(Toy, "candidates", lambda *_: [{}, {"bonus": 9}])
    monkeypatch.setitem(FAMILIES, "toy", Toy())
    monkeypatch.setattr("uusql.tasks.measuring.search.FAMILIES", {"toy": FAMILIES["toy"]})
    assert rated.tune(budget=1e-9).results.column("model") == ["toy"]
    assert rated.tune(metrics="mae", model="toy").results[-1].settings == "bonus=9.0"
