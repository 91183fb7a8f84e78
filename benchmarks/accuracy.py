"""Accuracy against the peers, on the same splits: python benchmarks/accuracy.py [CASE...]"""

import math
import os
import sys
from functools import partial
from pathlib import Path

import duckdb
from environment import WORK, call, peers_python, print_table, ratings_csv, split

from uusql import Recommender

# nDCG@20 and recall@20, as published in the BARS benchmark for this split of Gowalla.
PUBLISHED = {"EASE": (0.147, 0.177), "LightGCN": (0.155, 0.182)}
HEADER = ["Data and split", "Model", "Metric", "uusql", "Peer", "Ratio", "Difference (95%)"]


def data(variable: str) -> Path:
    if variable not in os.environ:
        sys.exit(f"set {variable} (see docs/evaluation.md), or name the other cases")
    return Path(os.environ[variable])


def movies(path: Path) -> duckdb.DuckDBPyRelation:
    columns = "userId AS user_id, movieId AS item_id, rating, timestamp"
    return duckdb.read_csv(str(path)).select(columns)


def against_lists(label, train, test, *, as_events=False, repeats=False):
    """The learned model at its defaults, which for a log are those that a first load stores."""
    files = {"train": WORK / "train.parquet", "test": WORK / "test.parquet"}
    for part, rows in zip(files.values(), (train, test), strict=True):
        rows.write_parquet(str(part))
    lists = WORK / "peer.csv"
    peer = call(peers_python(), "peers/ease.py", **files, lists=lists, repeats=repeats)
    with Recommender.from_ratings(files["train"], implicit=as_events, train=False) as recommender:
        theirs, ours, *_ = recommender.evaluate(
            test=files["test"], lists=lists, model="learned", repeats=repeats, metrics="ndcg"
        )
    assert math.isclose(theirs.ndcg, peer["ndcg"]), "the two sides measure differently"
    margin = (
        max(ours.ndcg_diff_margin, theirs.ndcg_diff_margin)
        if 0 in (ours.ndcg_diff, theirs.ndcg_diff)
        else None
    )
    difference = f"{ours.ndcg - theirs.ndcg:+.4f}" + (f" ± {margin:.4f}" if margin else "")
    yield [
        label,
        "`learned`",
        "nDCG@10",
        *compared(ours.ndcg, theirs.ndcg, peer["best"]),
        difference,
    ]


def compared(ours: float, theirs: float, peer: str) -> list[str]:
    return [f"{ours:.4f}", f"{theirs:.4f}, {peer}", f"{ours / theirs:.1%}"]


def random_fifth(name: str):
    yield from against_lists(f"{name}, a random fifth", *map(movies, split(name)))


def last_five():
    order = "timestamp DESC, md5_number_lower(concat(0, ':', user_id, ':', item_id))"
    place = f"row_number() OVER (PARTITION BY user_id ORDER BY {order})"
    ratings = movies(ratings_csv("sample")).select(f"*, {place} AS place")
    parts = (
        ratings.filter(f"place {side} 5").select("user_id, item_id, timestamp")
        for side in (">", "<=")
    )
    yield from against_lists("sample, each user's last 5", *parts, as_events=True)


def retail():
    """Customers' lines with a positive quantity, and the customers on both sides of the date."""
    lines = (
        duckdb.read_parquet(str(data("UUSQL_RETAIL_DATA")))
        .filter("CustomerID IS NOT NULL AND Quantity > 0")
        .select("CustomerID AS user_id, StockCode AS item_id, InvoiceDate AS timestamp")
    )
    train, later = (lines.filter(f"timestamp {side} '2011-11-01'") for side in ("<", ">="))
    test = later.set_alias("later").join(train.set_alias("train"), "user_id", "semi")
    for label, repeats in (("new items", False), ("with repeats", True)):
        label = f"Online Retail from 2011-11-01, {label}"
        yield from against_lists(label, train, test, as_events=True, repeats=repeats)


def gowalla():
    """`tune` sees only the training file."""
    folder = data("UUSQL_GOWALLA_DATA")
    with Recommender.from_ratings(folder / "train.parquet", train=False) as recommender:

        def measure(model: str, peer: str, options: dict):
            test = folder / "test.parquet"
            row = recommender.evaluate(test=test, n=20, max_users=0, **options)[0]
            ours = {"nDCG@20": row.ndcg, "recall@20": row.recall}
            for (metric, value), theirs in zip(ours.items(), PUBLISHED[peer], strict=True):
                yield ["Gowalla", model, metric, *compared(value, theirs, peer), ""]

        yield from measure("`learned`", "EASE", {})
        tuning = recommender.tune(n=20, budget=os.environ.get("UUSQL_TUNE_BUDGET"))
        print(*tuning.results, *tuning.results.notes, tuning.verdict, sep="\n", file=sys.stderr)
        yield from measure("after `tune`", "LightGCN", tuning.best)


def presets():
    for name in ("sample", "course"):
        train, test = split(name)
        peers = call(peers_python(), "peers/accuracy.py", train=train, test=test)
        with Recommender.from_ratings(train) as recommender:
            for preset, metric, best_of in (("accurate", "rmse", min), ("top-n", "ndcg", max)):
                ours = recommender.evaluate(test=test, preset=preset, metrics=metric)[0][1]
                best = best_of(peers[metric], key=peers[metric].get)
                row = compared(ours, peers[metric][best], best)
                shown = {"rmse": "RMSE", "ndcg": "nDCG@10"}[metric]
                yield [f"{name}, a random fifth", f"`{preset}`", shown, *row, ""]


CASES = {
    "course": partial(random_fifth, "course"),
    "sample": partial(random_fifth, "sample"),
    "last": last_five,
    "retail": retail,
    "gowalla": gowalla,
    "presets": presets,
}


def main() -> None:
    if set(sys.argv[1:]) - set(CASES):
        sys.exit(f"the cases are: {', '.join(CASES)}")
    WORK.mkdir(exist_ok=True)
    for name in sys.argv[1:] or CASES:
        print_table(HEADER, list(CASES[name]()))


if __name__ == "__main__":
    main()
