"""Events, training, loads and backups while the server runs, and what survives its end."""

import http.client
import io
import itertools
import os
import re
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers import Server, reply_on, wait_until
from tests.support import SMALL
from uusql import Recommender
from uusql.store import receipts
from uusql.tasks.edit import Post
from uusql.tasks.given_events import Event

WAITING = 'uusql_waiting_requests{queue="writes"}'
COMMITS = 'uusql_batch_requests_count{queue="writes"}'


@pytest.fixture
def db(shop_file):
    return Path(shutil.copy(shop_file, "uusql.duckdb"))


def event(user, item, **more):
    return {"user_id": user, "item_id": item, **more}


def stored(db, query):
    with Recommender(db) as recommender:
        return recommender.sql(query).rows


@contextmanager
def writer_held(server, cli):
    """Keeps the server in a load, with one request waiting on it, until this ends."""
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(cli, "load pipe --append --no-train")
        with Path("pipe").open("w") as pipe:  # it opens once the server reads
            before = server.metric(COMMITS)
            first = server.start_post("/events", [event(500, 1)])
            wait_until(lambda: server.metric(COMMITS) > before)
            yield
            pipe.write("user_id,item_id\n600,1\n")
        assert loading.result().code == 0
    assert reply_on(first).rows


def test_events_count_at_once_and_a_retry_adds_nothing(db, cli):
    with Server(db) as server:
        for user in (3, 1000):
            best = server.get(f"/recommend?user={user}").items[0]
            assert server.post("/events", [event(user, best)]).rows
            after = server.get(f"/recommend?user={user}")
            assert best not in after.items
            assert after.rows[0]["source"] != "popular"

        details = {"rated_at": "2024-04-01T12:00:00+02:00", "quantity": 2, "event": "it's\n"}
        events = [event(2000, 1, order_id=7, **details), event(None, 2)]
        for repeated in (False, True):
            assert server.post("/events", events, "k").rows == [{"events": 2, "repeated": repeated}]
        assert server.post("/events", events[:1], "k").fault[:2] == (409, "key_used_again")
        assert server.post("/events", []).rows == [{"events": 0, "repeated": False}]
        last = server.get("/recommend?user=3").rows
    assert last == [pytest.approx(row) for row in cli("recommend 3 --format json").json]
    query = "SELECT rated_at::TEXT, quantity, order_id, event FROM ratings WHERE user_id = 2000"
    assert stored(db, query) == [("2024-04-01 10:00:00", 2, "7", "it's")]
    assert stored(db, "SELECT item_id FROM ratings WHERE user_id IS NULL") == [(2,)]


def test_writes_share_a_commit_and_a_full_queue_sheds_load(db, cli):
    with Server(db, "--max-queue", "4") as server:
        with writer_held(server, cli):
            posts = [([event(501, 1)], "a"), ([event(502, 1), event("x", 1)], "b")]
            posts += [([event(501, 1)], "a"), ([event(503, 1)], None)]
            waiting = []
            for post in posts:
                waiting.append(server.start_post("/events", *post))
                wait_until(lambda: server.metric(WAITING) == len(waiting))
            refused = server.post("/events", [event(504, 1)])
            assert (refused.fault, refused.headers["Retry-After"]) == (
                (503, "overloaded", None),
                "1",
            )
            assert server.get("/recommend?user=3").rows
        assert [reply_on(each).status for each in waiting] == [200, 422, 200, 200]
        assert server.metric(COMMITS) == 2
        assert server.post("/events", [event(505, 1)]).rows
    query = "SELECT list(user_id ORDER BY user_id) FROM ratings WHERE user_id >= 500"
    assert stored(db, query) == [([500, 501, 503, 505, 600],)]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_lets_it_finish_what_is_under_way(db, cli, stop):
    def is_closed():
        try:
            return not server.get("/health")
        except OSError:
            return True

    with Server(db) as server:
        with writer_held(server, cli):
            waiting = server.start_post("/events", [event(501, 1)])
            wait_until(lambda: server.metric(WAITING))
            os.kill(server.process.pid, stop)
            wait_until(is_closed)
        assert reply_on(waiting).rows
        assert server.exit_code() == 0
    assert sorted(path.name for path in Path().glob("uusql*")) == ["uusql.duckdb"]
    assert stored(db, "SELECT count(*) FROM ratings WHERE user_id >= 500") == [(3,)]


def test_twenty_kills_under_load_lose_nothing_and_double_nothing():
    db = Path("uusql.duckdb")
    with Recommender(db, write=True) as recommender:
        recommender.load([event(0, 1)], train=False)
        recommender.configure(model="frequent")
    numbers, unsure, acknowledged = itertools.count(1), [], []

    def send(server, number):
        return server.post("/events", [event(number, 1), event(number, 2)], f"key {number}").rows

    def client(server, kill_at):
        while True:
            # A request whose answer was lost is sent again, to the next server.
            number = retries.pop() if retries else next(numbers)
            try:
                send(server, number)
            except (OSError, http.client.HTTPException):
                return unsure.append(number)
            acknowledged.append(number)
            if len(acknowledged) >= kill_at:
                threading.Timer(number % 7 / 1000, server.process.kill).start()

    for _ in range(20):
        retries, kill_at = unsure[:], len(acknowledged) + 12
        unsure.clear()
        with Server(db) as server, ThreadPoolExecutor(6) as pool:
            list(pool.map(client, [server] * 6, [kill_at] * 6))
    with Server(db) as server:
        assert send(server, acknowledged[0])[0]["repeated"]
        for number in unsure:
            send(server, number)
    counts = stored(db, "SELECT user_id, count(*) FROM ratings WHERE user_id > 0 GROUP BY ALL")
    assert dict(counts) == dict.fromkeys(acknowledged + unsure, 2)


def test_old_keys_are_forgotten(db, monkeypatch):
    monkeypatch.setattr(receipts, "MOST_KEPT", 5)
    with Recommender(db, write=True) as recommender:
        posts = [Post([Event("1", "1")], f"key {number}") for number in range(1001)]
        recommender.record(posts[:1000])
        recommender.record(posts[1000:])
        assert recommender.sql("SELECT count(*) FROM uusql_receipts").rows == [(6,)]
        recommender.record(again := [posts[0], posts[999]])
        assert [post.is_repeat for post in again] == [False, True]


def test_a_post_that_breaks_a_constraint_fails_alone(small_db):
    with Recommender(write=True) as recommender:
        recommender.sql(
            "CREATE UNIQUE INDEX one_each ON ratings ((if(user_id > 6, item_id, NULL)))"
        )
        posts = [Post([Event(user, item, 3)], user) for user, item in ("71", "81", "92")]
        recommender.record(posts)
        assert [bool(post.error) for post in posts] == [False, True, False]
        assert recommender.sql("SELECT count(*) FROM uusql_receipts").rows == [(2,)]


@pytest.mark.parametrize("has_ratings", [False, True])
def test_training_aside_fits_one_state_and_lets_events_in(db, has_ratings):
    def write(*_):
        pool.submit(recommender.rate, 1000, next(items), 1).result()

    items, weights = itertools.count(10), "FROM item_weights ORDER BY ALL"
    with Recommender(db, write=True) as recommender, ThreadPoolExecutor(1) as pool:
        if has_ratings:
            recommender.load(SMALL, replace=True)
        expected = [pytest.approx(row) for row in recommender.sql(weights).rows]
        recommender.train_aside(write)
        assert recommender.info()["events_since"] == next(items) - 10 > 1
        assert recommender.sql(weights).rows == expected


def test_training_on_request_equals_the_command(db, cli):
    with Server(db) as server:
        server.post("/events", [event(user, item) for user in range(50, 55) for item in (1, 77)])
        assert server.get("/similar?item=77").rows == []
        assert server.post("/train").status == 202
        server.logged("fitted new weights")
        wait_until(lambda: server.get("/train").rows[0]["state"] == "idle")
        served = server.get("/similar?item=77").rows
    cli("train")
    assert served
    assert served == [pytest.approx(row) for row in cli("similar item 77 --format json").json]


def test_training_on_a_schedule(db):
    with Server(db, "--train-every", "0.3s") as server:
        server.post("/events", [event(50, 1), event(50, 77)])
        wait_until(lambda: server.get("/similar?item=77").rows)
        server.process.terminate()
        assert server.exit_code() == 0


def test_a_nightly_job_loads_and_backs_up_while_it_serves(db, cli, monkeypatch):
    Path("night").mkdir()
    Path("night/new.csv").write_text("who,what\n50,1\n50,77\n")
    shutil.copy(db, "unserved.duckdb")
    with Server(db) as server:
        for command in ("info", "rate 1 2", "serve --port 0"):
            assert f"is being served at {server.url}" in cli(command).err
        monkeypatch.chdir("night")
        load = "load new.csv --append --user who --item what --db"
        assert cli(load, "../uusql.duckdb") == cli(load, "../unserved.duckdb")
        assert server.get("/similar?item=77").rows
        monkeypatch.chdir("..")

        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"id,title\n77,Vase\n")))
        assert cli("load --items - --append").code == 0
        assert server.get("/search?text=vase").items == [77]
        assert "--append" in cli("load night/new.csv").err
        assert "no --replace" in cli("load night/new.csv --replace").err

        server.post("/events", [event(51, 1)], "k")
        assert cli("backup copy.duckdb").code == 0
        assert "--force" in cli("backup copy.duckdb").err
        assert "itself" in cli("backup uusql.duckdb --force").err
        assert "being served" in cli("backup uusql.duckdb --force --db copy.duckdb").err
        listed = server.get("/recommend?user=51").rows
    copied = cli("recommend 51 --format json --db copy.duckdb").json
    assert listed == [pytest.approx(row) for row in copied]
    objects = "SELECT sql, comment FROM duckdb_views() WHERE NOT internal ORDER BY ALL"
    for query in ("FROM ratings", "FROM uusql_receipts", "FROM recommend(51)", objects):
        assert stored("copy.duckdb", query) == stored(db, query)
    # The killed server's folder is still there, and misleads nobody.
    assert cli("load night/new.csv --append --user who --item what --no-train").code == 0


def test_a_failure_tells_the_log_and_not_the_caller(db, cli):
    Path("items.csv").write_text("item_id,title,stock\n1,Mug\x1b[2J,9\n")
    with Server(db, "--filter", "odd=if(stock > 5, error(title), true)") as server:
        assert cli("load --items items.csv --append").code == 0
        reply = server.get("/recommend?user=3&filter=odd")
        assert reply.fault == (500, "server_failed", None)
        assert not re.search("stock|Mug", reply.text)
        assert "Mug\\x1b[2J" in server.logged("a request failed")
        assert server.get("/recommend?user=3").rows


def test_read_only_servers_pick_up_a_new_file_and_drop_no_request(db, cli):
    def keep_asking():
        statuses = set()
        while not (statuses and done.wait(0.05)):
            statuses.add(first.get("/recommend?user=3").status)
        return statuses

    published, done = Path("published.duckdb"), threading.Event()
    cli("backup", published)
    with (
        Server(published, "--read-only") as first,
        Server(published, "--read-only") as second,
        ThreadPoolExecutor(1) as pool,
    ):
        asking = pool.submit(keep_asking)
        try:
            assert first.post("/events", [event(3, 1)]).fault == (403, "served_read_only", None)
            best = first.get("/recommend?user=3").items[0]
            cli(f"rate 3 {best}")
            assert cli("backup --force", published).code == 0
            for server in (first, second):
                server.logged("now serving")
                assert best not in server.get("/recommend?user=3").items
            published.write_bytes(b"half a file")
            first.logged("the new file cannot be served")
            assert cli("backup --force", published).code == 0
            first.logged("now serving")
        finally:
            done.set()
        assert asking.result() == {200}
