"""Every model on every shape, beside its peer: python benchmarks/grid.py [DATA...] [MODEL...]"""

import random
import sys

import duckdb
from environment import WORK, call, peers_python, print_table, ratings_csv, shown
from processes import UUSQL, cost, fresh

from uusql import Recommender

DATA = ("course", "reviews", "gowalla", "shop", "dense")
MODELS = {
    "user": ({}, "LensKit user"),
    "item": ({"model": "item"}, "LensKit item"),
    "accurate": ({"preset": "accurate"}, None),
    "bias": ({"model": "bias"}, "LensKit bias"),
    "popular": ({"model": "popular"}, "LensKit popular"),
    "frequent": ({"model": "frequent"}, None),
    "top-n": ({"preset": "top-n"}, "implicit BM25"),
    "learned": ({"model": "learned"}, "implicit ALS"),
}
NEED_RATINGS = ("accurate", "bias")
USERS, SEED = 500, 1


def some_users(csv, count):
    users = duckdb.execute(
        "SELECT DISTINCT userId FROM read_csv(?) ORDER BY 1", [str(csv)]
    ).fetchall()
    return [user for (user,) in random.Random(SEED).sample(users, min(count, len(users)))]


def beside(ours: float, theirs: float | None) -> str:
    return shown(ours) + (f" ({theirs / ours:.2g}x)" if theirs else "")


def rows_for(name: str, models: list[str], python):
    csv, database = ratings_csv(name, SEED), fresh(WORK / "grid.duckdb")
    users = some_users(csv, USERS)
    with Recommender(database, write=True) as recommender:
        is_log = recommender.load(csv, train=False).implicit
        first = recommender.settings().changed
    for model in (each for each in models if not (is_log and each in NEED_RATINGS)):
        settings, peer = MODELS[model]
        with Recommender(database, write=True) as recommender:
            recommender.reset()
            recommender.configure(**(first if first.get("model") == model else settings))
        job = {"ratings": csv, "users": users}
        ours = call(sys.executable, "side_uusql.py", **job, settings=settings)
        parts = ["many", "one", "process"]
        theirs = call(python, "side_peers.py", **job, peer=peer, parts=parts) if peer else {}
        command = cost(UUSQL, "recommend", users[0], "--db", database).seconds
        shell = cost(
            UUSQL.with_name("duckdb"), "-readonly", database, f"FROM recommend({users[0]})"
        )
        row = [name, model, peer or "none"]
        row.append(beside(ours["build"] + ours["many"], peer and theirs["build"] + theirs["many"]))
        row.append(beside(ours["one"], theirs.get("one")))
        row += [beside(each, theirs.get("process")) for each in (command, shell.seconds)]
        print(row, file=sys.stderr)
        yield row


def main() -> None:
    python, words = peers_python(), sys.argv[1:]
    models = [word for word in words if word in MODELS] or list(MODELS)
    names = [word for word in words if word not in MODELS] or DATA
    rows = [row for name in names for row in rows_for(name, models, python)]
    work = [f"Build and {USERS} lists", "One warm list", "Command", "Shell"]
    print_table(["Data", "Model", "Peer", *work], rows)


if __name__ == "__main__":
    main()
