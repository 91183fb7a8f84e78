"""The user's own formula for a step."""

import json
from pathlib import Path

import pytest

from tests.support import (
    SMALL,
    close_lists,
    in_blocks,
    lists_of,
    made_ratings,
    near,
    parquet_rows,
    stock_shell,
    users_of,
)
from tests.test_layouts import saved
from uusql import Recommender, UsageError, UusqlError

SHARED_COUNT = """
SELECT a.user_id, b.user_id AS neighbor_id, count(*) / 1000 AS similarity
FROM current_ratings AS a JOIN current_ratings AS b USING (item_id)
WHERE a.user_id <> b.user_id
GROUP BY ALL"""


def test_a_view_replaced_in_the_shell_is_the_model_everywhere(cli, small_db):
    def scores():
        cli("export out.parquet --force")
        queries = ("predictions WHERE user_id = 1 AND item_id = 12", "predict(1, [12])")
        found = [json.loads(stock_shell(small_db, f"FROM {each};"))[0]["score"] for each in queries]
        found += [row[4] for row in parquet_rows("out.parquet") if (row[0], row[2]) == (1, 12)]
        explained = cli("explain 1 12 --format json").json
        found.append(explained[0]["start"] + sum(row["contribution"] for row in explained))
        return [*found, cli("predict 1 12 --format json").json[0]["score"]]

    stock = scores()
    stock_shell(small_db, f"CREATE OR REPLACE VIEW user_similarities AS {SHARED_COUNT};")
    # User 1's mean is 3.25. Users 2, 3 and 4 share 3, 3 and 4 items, and rate item 12 so.
    means = {2: 3.25, 3: 3.8, 4: 2.8}
    votes = {user: rating - means[user] for user, item, rating in SMALL if item == 12}
    rated = {user: {item for u, item, _ in SMALL if u == user} for user in (1, *votes)}
    shared = {user: len(rated[user] & rated[1]) for user in votes}
    by_hand = 3.25 + sum(shared[u] * votes[u] for u in votes) / sum(shared.values())
    assert scores() == [near(by_hand)] * 5 != stock

    assert cli("config set k 20").code == 0
    stock_shell(small_db, "UPDATE uusql_meta SET value = '0.0.1' WHERE name = 'views_by';")
    assert cli("repair").code == 0
    assert scores() == [near(by_hand)] * 5
    assert "user_similarities (user_id, neighbor_id, similarity): replaced" in cli("steps").out
    assert cli("steps reset").out == "restored user_similarities\n"
    assert scores() == [near(score) for score in stock]


@pytest.mark.parametrize("options", [{}, {"preset": "accurate"}, {"model": "learned"}])
def test_each_step_as_shown_can_stand_in_for_itself(options):
    ratings = made_ratings(2, users=10, items=45)
    recommender = Recommender.from_ratings(ratings)
    recommender.configure(**options)
    users, own = users_of(ratings), {item: rating for _, item, rating in ratings[:6]}
    stock = close_lists(lists_of(recommender.recommend(users, 3)))
    newcomer = close_lists(lists_of(recommender.recommend(ratings=own, n=3)))
    names = recommender.steps().column("step")
    for name in names[:: 1 if not options else 3]:
        step = {name: recommender.show_step(name)}
        with in_blocks(names.index(name) % 3 > 0, at_once=names.index(name) % 2):
            assert lists_of(recommender.recommend(users, 3, step=step)) == stock, name
    if not options:
        step = {"user_comparisons": recommender.show_step("user_comparisons")}
        assert lists_of(recommender.recommend(ratings=own, n=3, step=step)) == newcomer


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("SELECT user_id, 1 AS neighbor_id FROM user_means", "lacks the column similarity"),
        ("SELECT user_id, 1 AS neighbor_id, 1 AS similarity FROM ratings", "repeated keys"),
        ("SELECT user_id, 1 AS neighbor_id, 0 / 0 AS similarity FROM user_means", "NaN"),
        ("SELECT user_id, neighbor_id, similarity FROM neighbors", "reads itself"),
        ("SELECT colour FROM ratings", "colour"),
        ("DROP TABLE ratings", "one SELECT"),
        ("SELECT 1; SELECT 2", "one SELECT"),
    ],
)
def test_a_faulty_formula_is_refused_with_its_cause(cli, small_db, query, named):
    saved("f.sql", query)
    for command in (
        "steps set user_similarities f.sql",
        "predict 1 12 --step user_similarities=f.sql",
    ):
        assert named in cli(command).err
    assert "replaced" not in cli("steps").out


def test_a_faulty_view_from_the_shell_is_refused_and_can_be_reset(cli, small_db):
    stock_shell(small_db, "CREATE OR REPLACE VIEW user_similarities AS SELECT 1 AS user_id;")
    assert "uusql steps reset user_similarities" in cli("recommend 1").err
    assert cli("steps reset user_similarities").code == cli("recommend 1").code == 0


def test_a_stored_formula_reads_the_users_own_things_as_they_change():
    recommender = Recommender.from_ratings(SMALL)
    recommender.sql("CREATE TABLE friends AS SELECT 1 AS user_id, unnest([2, 3]) AS neighbor_id")
    recommender.sql("CREATE VIEW trusted AS SELECT *, 1.0 AS similarity FROM friends")
    Path("f.sql").write_text(
        "-- mine\r\nCREATE OR REPLACE VIEW user_similarities AS FROM trusted;\r\n", "utf-16"
    )
    recommender.set_step("user_similarities", Path("f.sql"))
    assert recommender.predict(1, 12)[0].neighbors == 2
    recommender.sql("INSERT INTO friends VALUES (1, 4)")
    assert recommender.predict(1, 12)[0].neighbors == 3
    assert recommender.sql("FROM predict(1, [12])")[0].neighbors == 3


def test_a_setting_or_filter_that_a_formula_makes_void_is_refused():
    recommender = Recommender.from_ratings(SMALL)
    step = {"user_similarities": SHARED_COUNT}
    assert recommender.predict(1, 12, step=step, k=2)[0].neighbors == 2
    with pytest.raises(UsageError, match="similarity has no effect"):
        recommender.predict(1, 12, step=step, similarity="pearson")
    ranks = "SELECT user_id, item_id, 1 AS rank, score FROM predictions"
    with pytest.raises(UsageError, match="min_ratings has no effect"):
        recommender.recommend(1, step={"list_ranks": ranks}, min_ratings=2)
    with pytest.raises(UusqlError, match="no step is called"):
        recommender.predict(1, 12, step={"user_similarity": SHARED_COUNT})


def test_a_formula_after_the_neighbors_switches_the_pruning_off():
    ratings = made_ratings(4, users=45, items=60)
    recommender = Recommender.from_ratings(ratings)
    recommender.configure(k=3)
    worst_first = "SELECT * REPLACE (-score_offset AS score_offset) FROM ({})"
    recommender.set_step("user_offsets", worst_first.format(recommender.show_step("user_offsets")))
    viewed = recommender.sql("FROM recommendations WHERE rank <= 3 ORDER BY user_id, rank")
    with in_blocks():
        assert lists_of(recommender.recommend(users_of(ratings), 3)) == close_lists(
            lists_of(viewed)
        )
    (row,) = recommender.explain(viewed[0].user_id, viewed[0].item_id)
    assert row.start == row.score == near(viewed[0].score)


def test_the_sql_of_a_prediction_is_short_and_in_the_handouts_order(cli, small_db):
    lines = cli("predict 1 12 --show-sql").out.splitlines()
    assert len(lines) <= 100
    steps = [line.split()[1] for line in lines if line.startswith(("WITH ", "), "))]
    handout = ["user_means", "centered_ratings", "user_similarities", "neighbors", "predictions"]
    assert [step for step in steps if step in handout] == handout
