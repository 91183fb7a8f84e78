"""The learned model: its weights, and when they are fitted."""

import random
import time
from pathlib import Path

import pytest

from tests import forked
from tests.logs import made_log, shop
from tests.reference_events import Event, Log, learned_weights
from tests.support import SMALL, close_lists, in_blocks, lists_of, near
from uusql import Recommender, UusqlError

FITS = [
    {},
    {"k": 4, "ridge": 1, "ridge_share": 0, "user_discount": 0.7, "max_history": 5},
    {"neighbor_growth": 1, "neighbor_discount": 0.3, "ridge": 0},
]


def stored_weights(recommender):
    return {
        (row.item_id, row.neighbor_id): row.weight for row in recommender.sql("FROM item_weights")
    }


@pytest.mark.parametrize("options", FITS, ids=["defaults", "short histories", "few neighbors"])
def test_the_weights_match_the_reference_in_any_order_threads_and_blocks(options):
    events = made_log(7, users=25, items=30, text="k" in options)
    for threads in (1, 2):
        random.Random(threads).shuffle(events)
        with in_blocks(threads == 2):
            recommender = shop(events, threads=threads)
            recommender.configure(model="learned", **options)
        reference = learned_weights(events, recommender.settings())
        assert stored_weights(recommender) == {pair: near(w) for pair, w in reference.items()}
    assert len(reference) > 50


def test_a_new_log_is_trained_and_ratings_keep_the_handouts_model(cli):
    Path("log.csv").write_text(
        "user,item,date\na,tea,2020-01-01\na,jam,2020-01-02\nb,tea,2020-02-01\n"
    )
    assert "fitted the learned" in cli("load log.csv").out
    assert [(r["item_id"], r["source"]) for r in cli("recommend b --format json").json] == [
        ("jam", "learned")
    ]
    assert "with 0 events since" in cli("info").out
    cli("config reset")
    assert "model = user" in cli("config").out
    assert "nothing to train" in cli("train").err

    assert "fitted" not in cli("load log.csv --no-train --db later.duckdb").out
    assert "in memory" in cli("recommend b --db later.duckdb").err
    assert (
        cli("sql 'FROM recommend($$b$$)' --db later.duckdb --format json").json[0]["item_id"]
        == "jam"
    )
    assert cli("train --db later.duckdb").out == "stored 2 weights\n"

    Path("stars.csv").write_text("user,item,rating\na,tea,1\na,jam,5\n")
    assert "--model learned" in cli("load stars.csv --db stars.duckdb").out


def test_a_new_event_counts_at_once_and_old_weights_are_noted():
    events = made_log(3, users=8)
    recommender = shop(events)
    recommender.configure(model="learned")
    log, weights = Log(events, recommender.settings()), stored_weights(recommender)
    user = log.users[0]
    first = recommender.recommend(user)[0].item_id
    recommender.rate(user, first)
    assert lists_of(recommender.recommend(user)) == close_lists(
        {user: log.recommend(user, 10, [first])}
    )
    assert (stored_weights(recommender), recommender.recommend(user).notes) == (weights, [])

    recommender.sql("INSERT INTO ratings (user_id, item_id) SELECT 50 + range, 1 FROM range(60)")
    assert [note.code for note in recommender.recommend(user).notes] == ["weights_are_old"]
    assert recommender.info()["events_since"] == 61
    recommender.train()
    assert (recommender.recommend(user).notes, recommender.info()["events_since"]) == ([], 0)


def test_other_settings_are_fitted_in_memory_without_a_write(small_db):
    before = small_db.read_bytes()
    with Recommender() as recommender:
        options = {"model": "learned", "ridge": 1}
        result = recommender.recommend(1, **options)
        log = Log([Event(user, item) for user, item, _ in SMALL], recommender.settings(**options))
        assert lists_of(result) == close_lists({1: log.recommend(1, 10)})
        assert [note.code for note in result.notes] == ["fitted_in_memory"]
        raised = {
            item: near(weight) for (item, other), weight in log.weights.items() if other == 10
        }
        similar = recommender.similar_items(10, **options)
        assert {row.neighbor_id: row.similarity for row in similar} == raised
        shown = recommender.sql(recommender.recommend(1, show_sql=True, **options)[0].sql)
        assert lists_of(shown) == close_lists(lists_of(result))
    assert small_db.read_bytes() == before


def test_an_interrupted_fit_leaves_the_old_weights_and_settings():
    recommender = shop(made_log(3), "shop.duckdb")
    recommender.configure(model="learned")
    weights, labels = stored_weights(recommender), []

    def stop(label, done, total):
        labels.append(label)
        if label == "Writing the weights":
            raise KeyboardInterrupt

    recommender.progress = stop
    with pytest.raises(KeyboardInterrupt):
        recommender.configure(ridge=1)
    assert (stored_weights(recommender), recommender.settings().ridge) == (weights, 30)
    assert "Finding neighbors" in labels


def test_a_killed_training_leaves_the_old_weights_or_the_new(tmp_path_factory):
    def weights():
        with Recommender("shop.duckdb") as recommender:
            return recommender.settings().ridge, stored_weights(recommender)

    def run(seconds=None):
        start, arguments = time.monotonic(), ["config", "set", "ridge", "1", "--db", "shop.duckdb"]
        trainer = forked.start(arguments, {"TMPDIR": str(tmp_path_factory.mktemp("killed"))})
        trainer.join(seconds)
        trainer.kill()
        trainer.join()
        return time.monotonic() - start

    with shop(made_log(3), "shop.duckdb") as recommender:
        recommender.configure(model="learned")
    old, saved = weights(), Path("shop.duckdb").read_bytes()
    forked.start(["--version"], {}).join()  # the first fork waits for the imports
    duration, new = run(), weights()
    assert new != old
    for share in (0.3, 0.5, 0.6, 0.7, 0.8, 0.9):
        Path("shop.duckdb.wal").unlink(missing_ok=True)
        Path("shop.duckdb").write_bytes(saved)
        run(duration * share)
        ridge, found = weights()
        assert found == pytest.approx(old[1] if ridge == old[0] else new[1])


def test_weights_follow_ids_that_become_text():
    recommender = shop(made_log(3))
    recommender.configure(model="learned")
    before = recommender.recommend(1)
    recommender.rate(999, "tea")
    after = [(str(row.item_id), near(row.score)) for row in before]
    assert [(row.item_id, row.score) for row in recommender.recommend(1)] == after
    assert [(row.item_id, row.score) for row in recommender.sql("FROM recommend(1)")] == after


def test_a_table_of_the_users_is_not_replaced_by_weights():
    recommender = Recommender.from_ratings(SMALL)
    recommender.sql("CREATE TABLE item_weights AS SELECT 'mine' AS note")
    with pytest.raises(UusqlError, match="rename it"):
        recommender.configure(model="learned")
    assert recommender.sql("FROM item_weights").rows == [("mine",)]
    assert recommender.recommend(1, model="learned")
