"""uusql against LensKit and Surprise, side by side: python benchmarks/speed.py [DATA...]"""

import random
import statistics
import sys
import timeit
from pathlib import Path

from environment import HERE, WORK, call, peers_python, print_table, ratings_csv, split
from processes import UUSQL, cost, fresh

from uusql import Recommender

# How many users to time, drawn at random.
USERS = {"course": 862, "1m": 744, "10m": 180, "25m": 72, "dense": 204}
# LensKit works in 32-bit floats, which can also swap two neighbors that all but tie.
TOLERANCE, LEAST_AGREEMENT = 1e-3, 0.99


def agreement(ours: list, theirs: list, *, by_rank: bool) -> float:
    """The share of scores that agree. Lists are matched by rank, as ties may fall either way."""

    def keyed(rows: list) -> dict:
        seen: dict = {}
        scores = {}
        for user, item, score in rows:
            seen[user] = seen.get(user, 0) + 1
            scores[user, seen[user] if by_rank else item] = score
        return scores

    mine, peers = keyed(ours), keyed(theirs)
    same = sum(abs(mine[key] - peers[key]) < TOLERANCE for key in mine.keys() & peers.keys())
    return same / len(mine.keys() | peers.keys())


def row(work: str, name: str, ours: float, theirs: float, unit: str, peer: str = "LensKit") -> list:
    scale = 1000 if unit == "ms" else 1

    def shown(value: float) -> str:
        value *= scale
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    return [work, name, shown(ours), f"{peer} {shown(theirs)}", f"{theirs / ours:.2f}x"]


def first_answer(name: str, csv: Path, python: Path, asked: list) -> list[list]:
    database = WORK / "first.duckdb"
    peers = {
        "Surprise": cost(python, HERE / "peers/first_surprise.py", csv, *asked, repeats=7).seconds,
        "LensKit": cost(python, HERE / "peers/whole_lenskit.py", "predict", csv, *asked).seconds,
    }
    peer = min(peers, key=peers.get)
    loads = [cost(UUSQL, "load", csv, "--db", fresh(database)).seconds for _ in range(7)]
    predict = cost(UUSQL, "predict", *asked, "--db", database, repeats=7).seconds
    both = statistics.median(loads) + predict
    return [
        row("CSV to first prediction, whole processes", name, both, peers[peer], "s", peer),
        row("`uusql predict` on a loaded file", name, predict, peers[peer], "s", peer),
    ]


def measure(name: str, python: Path) -> list[list]:
    csv, database = ratings_csv(name), fresh(WORK / "speed.duckdb")
    commands = [cost(UUSQL, "load", csv, "--db", database)]
    with Recommender(database) as recommender:
        everyone = recommender.sql("SELECT DISTINCT user_id FROM ratings ORDER BY 1")
    users = random.Random(0).sample(everyone.column("user_id"), USERS[name])
    listing = WORK / "users.txt"
    listing.write_text("\n".join(map(str, users)))
    export = ["export", "--table", "lists", "--users", listing, "--db", database]
    commands.append(cost(UUSQL, *export))
    seconds, peaks = zip(*commands, strict=True)
    whole = cost(python, HERE / "peers/whole_lenskit.py", "recommend", csv, *users)
    with Recommender(database) as recommender:
        lookup = (
            timeit.timeit(lambda: recommender.lookup(random.choice(users), "lists"), number=500)
            / 500
        )

    is_small = name in ("course", "1m")
    train, test = split(name) if is_small else (None, None)
    job = {"ratings": csv, "users": users, "train": train, "test": test, "check": True}
    job |= {"builds": 3 if is_small else 1, "stages": True}
    job["repeats"] = 3 if name == "course" else 1
    ours, theirs = (
        call(sys.executable, "side_uusql.py", **job),
        call(python, "side_peers.py", **job, peer="LensKit user"),
    )
    for kind in ["lists", "predictions"] if is_small else ["lists"]:
        share = agreement(ours[kind], theirs[kind], by_rank=kind == "lists")
        print(f"{name}: {share:.2%} of the scores in the {kind} agree", file=sys.stderr)
        if share < LEAST_AGREEMENT:
            sys.exit("the two sides did not compute the same thing")

    rows = first_answer(name, csv, python, [320, 260, 153]) if name == "course" else []
    rows.append(row("Build from ratings", name, ours["build"], theirs["build"], "s"))
    if is_small:
        rows.append(row("Predict a held-out fifth", name, ours["fifth"], theirs["fifth"], "s"))
    return [
        *rows,
        row(
            "Top 10 for many users, per user",
            name,
            *(s["many"] / len(users) for s in (ours, theirs)),
            "ms",
        ),
        row("Top 10 for one user, warm", name, ours["one"], theirs["one"], "ms"),
        row("One list from an exported table", name, lookup, theirs["one"], "ms"),
        row("CSV to those lists, whole processes", name, sum(seconds), whole.seconds, "s"),
        row("Peak memory, CSV to lists", name, max(peaks), whole.mebibytes, "MiB"),
    ]


def main() -> None:
    python = peers_python()
    rows = [each for name in sys.argv[1:] or USERS for each in measure(name, python)]
    order = list(dict.fromkeys(each[0] for each in rows))
    rows.sort(key=lambda each: order.index(each[0]))
    print_table(["Work", "Data", "uusql", "Fastest peer", "Ratio"], rows)


if __name__ == "__main__":
    main()
