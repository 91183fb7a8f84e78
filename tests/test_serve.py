"""What the server answers, and what it refuses."""

import asyncio
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.servers import Server, reply_on
from tests.support import SMALL
from uusql import Recommender, UusqlError
from uusql.core.wording import texts
from uusql.server import limits, replies
from uusql.server.metrics import Metrics
from uusql.server.queues import Queue

FILTERS = ("--filter", "in_stock=stock > 0 -- secret", "--filter", "low=item_id < 20")
JSON = {"Content-Type": "application/json"}
TOKEN = "a-secret-of-enough-length"


@pytest.fixture(scope="module")
def shop(shop_file, tmp_path_factory):
    """No test changes what it serves."""
    with Server(
        Path(shutil.copy(shop_file, tmp_path_factory.mktemp("served"))), *FILTERS
    ) as server:
        yield server


@pytest.fixture(scope="module")
def films_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "films.duckdb"
    with Recommender(path, write=True) as recommender:
        recommender.load(SMALL, scale=(1, 5))
        recommender.configure(min_neighbors=1)
    return path


@pytest.fixture(scope="module")
def films(films_file, tmp_path_factory):
    with Server(Path(shutil.copy(films_file, tmp_path_factory.mktemp("served")))) as server:
        yield server


def equals_command(reply, outcome):
    assert reply.rows
    assert reply.rows == [pytest.approx(row) for row in outcome.json]
    assert len(reply.json["notes"]) == len(outcome.err.splitlines())


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("/recommend?user=3", "recommend 3"),
        ("/recommend?user=stranger", "recommend stranger"),
        (
            "/recommend?user=3&n=4&filter=low&filter=in_stock&min_ratings=8",
            "recommend 3 -n 4 --where 'stock > 0 AND item_id < 20' --min-ratings 8",
        ),
        ("/predict?user=3&item=4&item=Mug+11", "predict 3 4 'Mug 11'"),
        ("/explain?user=3&item=11", "explain 3 11"),
        ("/similar?item=4&item=5&filter=in_stock", "similar item 4 5 --where 'stock > 0'"),
        ("/similar?item=4&by=order&n=2", "similar item 4 --by order -n 2"),
        ("/similar?user=3", "similar user 3"),
        ("/search?text=mug+1&n=3", "search mug 1 -n 3"),
    ],
)
def test_a_request_equals_its_command(shop, shop_file, cli, path, command):
    equals_command(shop.get(path), cli(f"{command} --format json --db", shop_file))


@pytest.mark.parametrize("user", [None, 3])
def test_a_basket_equals_its_command(shop, shop_file, cli, user):
    for name, ids in {"basket": [20, 21], "allow": range(5, 28), "exclude": [22]}.items():
        Path(name).write_text("\n".join(["item_id", *map(str, ids)]))
    asked = {"user": user, "items": [20, "Mug 21"], "allow": list(range(5, 28)), "exclude": [22]}
    command = f"recommend {user or ''} --ratings basket --allow allow --exclude exclude"
    equals_command(shop.post("/recommend", asked), cli(f"{command} --format json --db", shop_file))


def test_ratings_equal_their_commands(films, films_file, cli):
    Path("mine.csv").write_text("item,rating\n10,5\n11,2\n")
    for reply, command in [
        (films.get("/predict?user=1&item=12&item=99"), "predict 1 12 99"),
        (films.post("/recommend", {"items": {10: 5, 11: 2}}), "recommend --ratings mine.csv"),
    ]:
        equals_command(reply, cli(f"{command} --format json --db", films_file))


def test_requests_at_once_get_what_each_would_alone(shop, films):
    for server in (shop, films):
        paths = [f"/recommend?user={user}" for user in (1, 2, 2, 4, 99, 98, "x", "01")]
        alone = [server.get(path).json for path in paths]
        with ThreadPoolExecutor(16) as pool:
            assert [reply.json for reply in pool.map(server.get, paths * 2)] == alone * 2


def test_a_queue_does_alike_requests_together_and_gives_up_on_old_ones(monkeypatch):
    def work(asked):
        batches.append(asked)
        return asked

    async def ask(*requests):
        queue = Queue("reads", 1, 10, Metrics())
        waiting = [queue.together(request[0], work, request) for request in requests]
        answers = await asyncio.gather(*waiting, return_exceptions=True)
        queue.close()
        return [getattr(answer, "code", answer) for answer in answers]

    batches = []
    assert asyncio.run(ask("a1", "b1", "a2")) == ["a1", "b1", "a2"]
    monkeypatch.setattr(limits, "WAIT_SECONDS", -1)
    assert asyncio.run(ask("a3", "a4")) == ["overloaded"] * 2
    assert batches == [["a1", "a2"], ["b1"]]


@pytest.mark.parametrize("settings", [{}, {"fallback": "popular"}, {"where": "item_id > 99"}])
def test_one_query_for_many_users_tells_each_only_their_own(films_file, settings):
    def alone(user):
        try:
            return recommender.recommend(user, 3, **settings)
        except UusqlError as error:
            return str(error)

    users = ["1", "99", "x", " 2", "1"]
    with Recommender(films_file) as recommender:
        outcomes = recommender.recommend_each(users, 3, **settings)
        told = {u: str(o) if isinstance(o, UusqlError) else o for u, o in outcomes.items()}
        assert told == {user: alone(user) for user in users}


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("/recommend", (422, "bad_field", "user")),
        (f"/recommend?user=1&n={limits.N + 1}", (422, "bad_field", "n")),
        (f"/recommend?user={'x' * (limits.TEXT + 1)}", (422, "bad_field", "user")),
        ("/recommend?user=1&where=true", (422, "bad_field", "where")),
        ("/recommend?user=1&filter=stock>0", (422, "no_such_filter", "filter")),
        ("/recommend?user=%1C", (422, "bad_field", "user")),
        ("/similar", (422, "user_or_item", "item")),
        ("/similar?item=99", (404, "unknown_id", "item")),
        ("/similar?user=1&filter=low", (422, "filters_need_items", "filter")),
        ("/search?text=+", (422, "bad_field", "text")),
        ("/nothing", (404, "no_such_route", None)),
        ("/events", (405, "wrong_method", None)),
    ],
)
def test_a_bad_query_names_its_field(shop, path, fault):
    assert shop.get(path).fault == fault


GOOD = {"user_id": 1, "item_id": 2}


@pytest.mark.parametrize(
    ("path", "content", "code", "field"),
    [
        ("/recommend", {}, "no_user_or_ratings", "user"),
        ("/recommend", {"items": "basket.csv"}, "bad_field", "items"),
        ("/recommend", {"user": 1, "allow": [1] * (limits.LIST + 1)}, "bad_field", "allow"),
        ("/recommend", {"user": "\ud800"}, "bad_field", "user"),
        ("/recommend", {"\ud800": 1}, "bad_field", "body"),
        ("/events", GOOD, "bad_field", "body"),
        ("/events", [GOOD] * (limits.LIST + 1), "bad_field", "body"),
        ("/events", [GOOD, {"item_id": 2}], "bad_field", "[1].user_id"),
        ("/events", [GOOD, GOOD | {"item_id": True}], "bad_field", "[1].item_id"),
        ("/events", [GOOD | {"quantity": float("nan")}], "bad_field", "[0].quantity"),
        ("/events", [GOOD | {"qty": 1}], "bad_field", "[0].qty"),
        ("/events", [GOOD, GOOD | {"user_id": "undefined"}], "id_not_integer", "[1].user_id"),
        ("/events", [GOOD | {"rating": 4}], "rating_for_log", "[0].rating"),
        ("/events", [GOOD | {"rated_at": "2999-01-01"}], "event_in_future", "[0].rated_at"),
    ],
)
def test_a_bad_body_names_its_field_and_stores_nothing(shop, path, content, code, field):
    reply = shop.post(path, content)
    assert reply.fault == (422, code, field)
    assert "duckdb" not in reply.text
    assert shop.metric("uusql_events_total") == 0


def test_what_a_database_of_ratings_refuses(films):
    for event, code, field in [
        (GOOD, "rating_not_finite", "rating"),
        (GOOD | {"rating": 6}, "rating_off_scale", "rating"),
        (GOOD | {"rating": 3, "quantity": 1}, "column_of_logs", "quantity"),
        (GOOD | {"rating": 3, "user_id": None}, "rating_by_guest", "user_id"),
    ]:
        assert films.post("/events", [event]).fault == (422, code, f"[0].{field}")
    assert films.post("/recommend", {"items": [10]}).fault[1:] == ("items_without_ratings", "items")
    assert films.get("/recommend?user=99").fault == (404, "unknown_user", "user")
    assert films.post("/train").fault == (409, "nothing_to_train", None)


def test_the_last_rating_of_a_request_counts_at_once(films):
    ratings = [(10, 1), (11, 2), (10, 5)]
    events = [{"user_id": 7, "item_id": item, "rating": rating} for item, rating in ratings]
    newcomer = films.post("/recommend", {"items": {10: 5, 11: 2}})
    assert films.post("/events", events).rows == [{"events": 3, "repeated": False}]
    assert films.get("/recommend?user=7").rows == [
        pytest.approx(row | {"user_id": 7}) for row in newcomer.rows
    ]


def test_no_refusal_speaks_of_a_command_a_call_or_a_path():
    for code in replies.REFUSALS:
        assert not re.search(r"\||--|\{db|\{path", replies.HTTP.text(code)), code
    assert all(code.removeprefix("http_") in texts() for code in texts())


def test_a_body_has_a_limit(shop):
    for headers, sent in [
        ({"Content-Length": limits.BODY_BYTES + 1}, b""),
        ({"Transfer-Encoding": "chunked"}, b"200000\r\n" + b" " * (limits.BODY_BYTES + 1)),
    ]:
        connection = shop.connect()
        connection.putrequest("POST", "/events")
        for name, value in (JSON | headers).items():
            connection.putheader(name, value)
        connection.endheaders(sent)
        assert reply_on(connection).fault == (413, "large_body", "body")
    for body in (b"[{", b"\xff\xff\xff", b"[" * 100_000):
        assert shop.send("POST", "/events", body, JSON).fault == (400, "not_json", "body")


def test_a_page_in_a_browser_cannot_reach_it(shop):
    for kind in ({}, {"Content-Type": "text/plain"}, {"Content-Type": "multipart/form-data"}):
        for path in ("/events", "/train"):
            assert shop.send("POST", path, "[]", kind).fault[:2] == (415, "wrong_content_type")
    asking = {"Origin": "http://page.example", "Access-Control-Request-Method": "POST"}
    assert (
        "Access-Control-Allow-Origin" not in shop.send("OPTIONS", "/events", None, asking).headers
    )
    for host in ("page.example", "localhost.page.example", "127.0.0.1.page.example:80"):
        assert shop.get("/health", Host=host).fault == (403, "foreign_host", "Host")
    for host in ("localhost:8000", "[::1]:8000"):
        assert shop.get("/health", Host=host).rows == [{"status": "ready"}]


def test_the_docs_come_from_this_server_and_give_nothing_away(shop):
    page = shop.get("/docs").text
    assert "//" not in page
    for path in re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page):
        assert shop.get(path).status == 200
    schema = shop.get("/openapi.json")
    assert {"/recommend", "/events", "/train", "/metrics"} <= schema.json["paths"].keys()
    assert not re.search("stock|secret|duckdb", schema.text)


def test_metrics_count_requests_by_route(shop):
    name = 'uusql_request_seconds_count{route="/search",status="200"}'
    before = shop.metric(name)
    shop.get("/search?text=mug")
    shop.get("/a-path-of-my-own")
    assert shop.metric(name) == before + 1
    assert "my-own" not in shop.get("/metrics").text


def test_a_token_guards_all_but_health_and_docs(films_file):
    with Server(films_file, "--read-only", UUSQL_TOKEN=TOKEN) as server:
        for given in ("", TOKEN, f"Bearer {TOKEN}x", "Bearer é"):
            for path in ("/recommend?user=1", "/metrics", "/docs/../metrics"):
                assert server.get(path, Authorization=given).fault[:2] == (401, "no_token")
        assert server.get("/recommend?user=1", Authorization=f"Bearer {TOKEN}", Host="lists").rows
        assert [server.get(path).status for path in ("/health", "/docs")] == [200, 200]
        assert server.get("/openapi.json").json["security"]


@pytest.mark.parametrize(
    ("options", "token", "words"),
    [
        ("--host 0.0.0.0 --db none.duckdb", "", "UUSQL_TOKEN"),
        ("", "short", "at least 16"),
        ("--db none.duckdb", "", "no database at none.duckdb"),
        ("--filter stock>0", "", "a name of its own"),
        ("--filter 'new=yaer > 1'", "", "--filter new does not run"),
        ("--train-every often", "", "such as 90s"),
        ("--train-every 1h", "", "nothing to train"),
        ("--train-every 1h --read-only", "", "--read-only"),
    ],
)
def test_what_keeps_it_from_starting(films_file, cli, monkeypatch, options, token, words):
    monkeypatch.setenv("UUSQL_TOKEN", token)
    shutil.copy(films_file, "uusql.duckdb")
    outcome = cli(f"serve --port 0 {options}")
    assert outcome.code
    assert words in outcome.err


def test_a_port_that_is_taken(shop, cli):
    assert "choose another --host or --port" in cli(f"serve --port {shop.port}").err
