"""Data and comparisons that many tests share."""

import os
import random
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from uusql.engines import duck
from uusql.plans import lists as plans
from uusql.tasks.answers import listing

COMMAND = [sys.executable, "-m", "uusql"]
SMALL = [
    (user, item, float(rating))
    for user, ratings in {1: "53 1 4", 2: "4 315", 3: "542 53", 4: "1254 2", 5: " 4 241"}.items()
    for item, rating in enumerate(ratings, 10)
    if rating != " "
]
# Between them these touch every setting.
VARIANTS = [
    {},
    {"k": 3, "min_neighbors": 1, "min_similarity": 0.1},
    {"k": 2, "min_similarity": -1},
    {"k": 4, "blend": True},
    {"k": 3, "min_neighbors": 3, "fallback": "bias", "damping": 0},
    {"fallback": "bias", "blend_weight": 0.6, "min_neighbors": 4},
    {"k": 3, "similarity": "pearson", "min_overlap": 3, "shrinkage": 5},
    {"k": 3, "similarity": "msd", "normalize": "zscore"},
    {"k": 3, "similarity": "jaccard", "normalize": "none"},
    {"k": 3, "normalize": "bias", "damping": 2},
    {"k": 3, "offset_damping": 0.5},
    {"k": 3, "model": "item"},
    {"k": 3, "model": "item", "similarity": "pearson", "normalize": "bias", "fallback": "bias"},
    {"k": 3, "model": "item", "similarity": "jaccard", "normalize": "zscore", "blend": True},
    {"k": 3, "model": "hybrid", "user_weight": 0.3, "item_weight": 0.6},
    {"model": "bias"},
    {"model": "bias", "blend": True},
    {"model": "popular"},
    {"k": 3, "implicit": True},
    {"k": 3, "implicit": True, "model": "item", "similarity": "jaccard"},
    {"k": 3, "implicit": True, "amplify": 3, "popularity_discount": 0.5},
    {"preset": "accurate"},
    {"preset": "top-n", "k": 5},
]


@contextmanager
def in_blocks(wanted=True, at_once=False):
    """Even a small question is answered by the plan for a large one, and a Recommender that is
    opened meanwhile has small blocks. With `at_once`, it is the plan for a medium one."""
    with pytest.MonkeyPatch.context() as patch:
        if wanted:
            patch.setattr(plans, "SMALL_JOB", 0)
            patch.setattr(plans, "MEDIUM_JOB", 10**9 * at_once)
            patch.setattr(listing, "MOST_LIGHT_LISTS", 0)
            patch.setattr(duck, "BLOCK_ROWS", 10_000)
        yield


def variant_id(options):
    return ",".join(f"{name}={value}" for name, value in options.items()) or "default"


def made_ratings(seed, users=14, items=16, text=False):
    """With twins who tie, constant raters, rare items, and zero and negative ratings."""
    rng = random.Random(seed)
    values = rng.choice([[1, 2, 3, 4, 5], [-2, -1, 0, 1], [0, 1], [0.1, 0.35, 0.7, 0.9]])
    fame = [rng.random() ** 1.5 for _ in range(items)]
    rows = {
        user: {i: rng.choice(values) for i in range(items) if rng.random() < 0.1 + 0.8 * fame[i]}
        for user in range(users)
    }
    rows[0] = dict.fromkeys(range(min(10, items - 1)), values[0])
    rows[1] = {0: values[0], 1: values[-1]} | rows[1]
    rows[2] = rows[3] = rows[4]

    def name(number):
        return [f"{number}", f"0{number}", f"x{number}"][number % 3] if text else number * 7 - 10

    ratings = [(name(u), name(i), float(r)) for u, rated in rows.items() for i, r in rated.items()]
    rng.shuffle(ratings)
    return ratings


def users_of(ratings):
    return sorted({user for user, _, _ in ratings})


def lists_of(rows):
    """{user: [(item, score), ...]} from rows of user, rank, item, title and score."""
    lists = {}
    for user, rank, item, _, score, *_ in rows:
        lists.setdefault(user, []).append((item, score))
        assert rank == len(lists[user])
    return lists


def near(value):
    return None if value is None else pytest.approx(value, abs=1e-9, rel=0)


def close_lists(lists):
    return {user: [(i, near(score)) for i, score in row] for user, row in lists.items() if row}


def as_csv(ratings, header="user_id,item_id,rating"):
    return "\n".join([header, *(",".join(map(str, row)) for row in ratings)]) + "\n"


def process(*arguments, **options):
    """The real command, in a process of its own."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def stock_shell(database, sql):
    """DuckDB's own shell, with nothing of uusql's but the file. Returns JSON."""
    return subprocess.run(
        [sys.executable, "-m", "duckdb_cli", "-bail", "-json", str(database)],
        input=sql,
        env=os.environ | {"DUCKDB_AGENT_MODE": "0"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout


def parquet_rows(path):
    """An export, whether one file or Spark's folder of them."""
    files = f"{path}/*.parquet" if Path(path).is_dir() else str(path)
    with duckdb.connect() as con:
        return con.execute("FROM read_parquet(?) ORDER BY user_id, rank", [files]).fetchall()
