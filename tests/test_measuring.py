"""What `evaluate` measures, and how it shows that."""

import csv
import math
from pathlib import Path
from statistics import fmean, stdev

import pytest

from tests.by_hand import by_user, list_metrics
from tests.reference import Reference
from tests.support import made_ratings, near
from uusql import InputError, Recommender, Result, Settings, UsageError
from uusql.tasks.measuring.splits import Split

RATINGS = made_ratings(7, users=30, items=25)
DATED = [(*row, f"2020-01-{1 + number % 28:02}") for number, row in enumerate(RATINGS)]
TEST, TRAINING = RATINGS[:60], RATINGS[60:]
T_FOR_27 = 2.05553  # Student's, for the 27 users of TEST
SHARED = """
    SELECT a.user_id, b.user_id AS neighbor_id, count(*) / 1000 AS similarity
    FROM {0} AS a JOIN {0} AS b USING (item_id) WHERE a.user_id <> b.user_id GROUP BY ALL"""


@pytest.fixture(scope="module")
def rated():
    with Recommender.from_ratings(DATED) as recommender:
        yield recommender


def parts(recommender, **options):
    split = Split(**options)
    with recommender._live.reading() as dataset:
        for number in range(split.count):
            with split.fold(dataset, recommender._reader, number) as fold:
                tables = fold.training.tables["current_ratings"].text, fold.test
                yield [
                    fold.session.rows(f"SELECT user_id, item_id, rating FROM {t}") for t in tables
                ]


def by_hand(reference, judge, training, test, relevant_from):
    judged = [row for row in test if judge.prediction(*row[:2]) is not None]
    errors = [p - r for u, i, r in judged if (p := reference.prediction(u, i)) is not None]
    relevant = by_user(row for row in test if row[2] >= relevant_from)
    lists = {user: [item for item, _ in reference.recommend(user, 3)] for user in relevant}
    listed = [item for items in lists.values() for item in items]
    owners = by_user((item, user) for user, item, _ in training)
    found = list_metrics(lists, relevant, 3) | {
        "catalog_coverage": len(set(listed)) / len(reference.items),
        "novelty": fmean(math.log2(len(by_user(training)) / len(owners[i])) for i in listed),
    }
    if errors:
        found["rmse"] = math.sqrt(fmean(error**2 for error in errors))
        found["mae"] = fmean(map(abs, errors))
        found["coverage"] = fmean(reference.prediction(u, i) is not None for u, i, _ in test)
    return found


@pytest.mark.parametrize(
    "split",
    [{"folds": 2}, {"holdout": 0.25}, {"last": 2}, {"split_at": "2020-01-22"}, {"test": TEST}],
    ids=lambda split: next(iter(split)),
)
def test_metrics_are_those_of_a_model_that_saw_only_the_training_part(rated, split):
    relevant_from = sorted(row[2] for row in RATINGS)[len(RATINGS) // 2]
    models = (
        Settings(neighbors=4, min_neighbors=3),
        Settings(model="bias"),
        Settings(model="popular"),
    )
    folds = []
    for training, test in parts(rated, **split):
        assert sorted(training + test) == sorted(RATINGS)
        each = [Reference(training, settings) for settings in models]
        folds.append([by_hand(one, each[0], training, test, relevant_from) for one in each])
    result = rated.evaluate(**split, n=3, relevant_from=relevant_from, k=4, min_neighbors=3)

    released = "model rmse mae coverage ndcg precision recall mrr catalog_coverage"
    assert result.columns[:9] == released.split()
    assert result.column("model") == ["user", "bias", "popular"]
    for row, expected in zip(result.to_dicts(), zip(*folds, strict=True), strict=True):
        for name in expected[0]:
            assert row[name] == near(fmean(fold[name] for fold in expected)), name
    assert result[0].coverage < 1
    assert result[2].rmse is None


def test_a_held_out_rating_reaches_neither_a_model_nor_stored_weights():
    options = {"test": TEST, "model": "learned", "metrics": "ndcg"}
    with Recommender.from_ratings(TRAINING) as clean:
        expected = clean.evaluate(**options).column("ndcg")
    with Recommender.from_ratings(
        [(u, i, 100) for u, i, _ in TEST] + TRAINING, scale=(-100, 100)
    ) as poisoned:
        poisoned.configure(model="learned")
        assert poisoned.evaluate(**options).column("ndcg") == list(map(near, expected))


def test_splits_are_seeded_and_whole(rated):
    def tests(recommender, seed):
        return [sorted(test) for _, test in parts(recommender, folds=3, seed=seed)]

    assert tests(rated, 0) == tests(Recommender.from_ratings(DATED[::-1]), 0) != tests(rated, 1)
    assert sorted(row for test in tests(rated, 0) for row in test) == sorted(RATINGS)


def test_intervals_and_differences_are_those_of_the_users_own_metrics(rated):
    options = {"model": "popular,top-n", "metrics": "recall", "n": [2, 5], "per_user": "users.csv"}
    result = rated.evaluate(test=TEST, **options)
    assert result.column("model") == ["popular", "top-n", "bias"] * 2
    with Path("users.csv").open(encoding="utf-8") as file:
        users = list(csv.DictReader(file))

    def recalls(row):
        return [
            float(u["recall"]) for u in users if (u["model"], u["n"]) == (row.model, str(row.n))
        ]

    def margin(values):
        assert len(values) == 27
        return pytest.approx(T_FOR_27 * stdev(values) / math.sqrt(27), rel=1e-4)

    for row in result:
        best = max((each for each in result if each.n == row.n), key=lambda each: each.recall)
        gaps = [own - other for own, other in zip(recalls(row), recalls(best), strict=True)]
        assert (row.recall, row.recall_margin) == (near(fmean(recalls(row))), margin(recalls(row)))
        assert (row.recall_diff, row.recall_diff_margin) == (near(fmean(gaps)), margin(gaps))


def test_the_interval_of_an_rmse_is_half_that_of_its_square_over_itself(rated):
    test = list({user: (user, item, rating) for user, item, rating in TEST}.values())
    reference = Reference([row for row in RATINGS if row not in test], Settings(model="bias"))
    squares = [(reference.prediction(user, item) - rating) ** 2 for user, item, rating in test]
    (row, _) = rated.evaluate(test=test, model="bias", metrics="rmse")
    expected = T_FOR_27 * stdev(squares) / math.sqrt(27) / (2 * row.rmse)
    assert row.rmse_margin == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("column", "values"), [("rank", (0, 1, 2)), ("score", (0.9, 0.5, -1)), ("note", "abc")]
)
def test_another_systems_lists(rated, column, values):
    relevant, items = by_user(TEST), [TEST[0][1], 12345, TEST[1][1]]
    users = sorted(relevant)[1:]
    rows = [
        {"user": user, "item": item, column: value}
        for user in users
        for item, value in zip(items, values, strict=True)
    ]
    given = rows if column == "note" else rows[::-1]
    result = rated.evaluate(test=TEST, lists=given, model="popular", n=3)
    expected = list_metrics(dict.fromkeys(users, items), relevant, 3)
    assert result[0].model == "given lists"
    assert {name: getattr(result[0], name) for name in expected} == pytest.approx(expected)
    assert expected["ndcg"] > 0
    assert any("nothing for 1 user" in note for note in result.notes)


def test_lists_need_a_known_split_and_order(rated):
    with pytest.raises(UsageError, match="split on which"):
        rated.evaluate(lists=[{"user": 1, "item": 2}], holdout=0.2)
    with pytest.raises(InputError, match="merit"):
        rated.evaluate(lists=[{"user": 1, "item": 2, "merit": 0.3}], test=TEST)


def test_a_test_file_is_checked_like_any_input(rated):
    Path("t.csv").write_text("user,item,rating\n1,2,3\n1,3,inf\n", encoding="utf-8")
    with pytest.raises(InputError, match="inf"):
        rated.evaluate(test="t.csv")


def test_a_formula_stands_beside_the_stock_model_and_sees_only_the_training_part(rated):
    options = {"test": TEST, "metrics": "ndcg", "preset": "top-n"}
    Path("mine.sql").write_text(SHARED.format("ratings"), encoding="utf-8")
    own, stock, *baselines = rated.evaluate(step={"user_similarities": Path("mine.sql")}, **options)
    assert (own.model, stock.model) == ("user + mine.sql", "user")
    assert own.ndcg != stock.ndcg

    with Recommender.from_ratings(TRAINING) as alone:
        alone.set_step("user_similarities", SHARED.format("current_ratings"))
        stored, *others = alone.evaluate(**options)
        with pytest.raises(UsageError, match="min_overlap has no effect"):
            alone.tune(min_overlap="1,3")
    assert (stored.model, stored.ndcg) == ("user + stored formula", near(own.ndcg))
    assert [row.ndcg for row in others] == [near(row.ndcg) for row in baselines]


def test_sql_that_would_see_the_held_out_ratings_is_refused():
    options = {"test": TEST, "metrics": "coverage"}
    with Recommender.from_ratings(RATINGS) as recommender:
        recommender.sql("CREATE MACRO everything() AS TABLE FROM uusql.main.ratings")
        recommender.sql("CREATE TABLE copied AS FROM ratings")
        counted = "(FROM current_ratings WHERE (SELECT count(*) FROM main.ratings) > 0)"
        for source in ("main.ratings", "everything()", counted):
            with pytest.raises(UsageError, match=r"user_similarities reaches .* ratings"):
                recommender.evaluate(step={"user_similarities": SHARED.format(source)}, **options)
        with pytest.raises(UsageError, match="repeats_where reaches"):
            recommender.evaluate(
                repeats_where="item_id IN (SELECT item_id FROM ratings)", **options
            )
        step = {"user_similarities": SHARED.format("copied")}
        assert any("reads copied" in n for n in recommender.evaluate(step=step, **options).notes)
        with pytest.raises(UsageError, match="no model here reads"):
            recommender.evaluate(step=step, model="item")


def test_users_are_sampled_by_what_the_model_costs(rated, monkeypatch):
    monkeypatch.setattr("uusql.tasks.measuring.measurer._FEWEST_SAMPLED", 5)
    monkeypatch.setattr("uusql.tasks.measuring.measurer.ROWS_BEFORE_SAMPLING", 1000)

    def is_sampled(**options):
        notes = rated.evaluate(test=TEST, metrics="rmse", **options).notes
        return any("a sample of" in note for note in notes)

    assert is_sampled(model="user")
    assert is_sampled(model="bias", max_users=5)
    assert not is_sampled(model="bias")
    monkeypatch.setattr("uusql.tasks.measuring.measurer.ROWS_BEFORE_SAMPLING", 30 * len(RATINGS))
    assert not is_sampled(model="hybrid")


def test_the_command_shows_intervals_and_draws(cli, small_db):
    shown = cli("evaluate --holdout 0.3 --model bias,top-n --metrics mae,map --plot e.svg").out
    assert shown.splitlines()[0].split() == ["model", "mae", "map"]
    assert "map (95%)" in shown
    assert "best" in shown
    assert "<svg" in Path("e.svg").read_text(encoding="utf-8")
    assert "--force" in cli("evaluate --plot e.svg").err


def test_a_notebook_shows_text_as_text():
    html = Result(["<b>", "score"], [("<script>", 0.5), (None, 1)] * 60, ["a & b"])._repr_html_()
    assert "<th>&lt;b&gt;</th>" in html
    assert "<tr><td>&lt;script&gt;</td><td>0.5000</td></tr><tr><td></td>" in html
    assert html.count("<tr>") == 101
    assert "<p>the first 100 of 120 rows</p><p>a &amp; b</p>" in html


def test_the_presets_beat_the_baselines(sample):
    options = {"holdout": 0.2, "max_users": 40}
    accurate, bias, _ = sample.evaluate(preset="accurate", metrics="rmse", **options)
    top_n, _, popular = sample.evaluate(preset="top-n", metrics="ndcg", **options)
    assert accurate.rmse < 0.98 * bias.rmse
    assert top_n.ndcg > 1.5 * popular.ndcg
