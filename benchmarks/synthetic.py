"""Seeded ratings shaped like well-known data sets: python synthetic.py SHAPE OUT.csv [SEED]"""

import sys
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np


class Shape(NamedTuple):
    users: int
    items: int
    ratings: int
    item_spread: float  # of log popularity: the larger, the longer the tail
    user_spread: float = 1.25
    fewest: int = 20


SHAPES = {
    "100k": Shape(943, 1_682, 100_000, 1.7),
    "1m": Shape(6_040, 3_706, 1_000_000, 1.6),
    "2.5m": Shape(16_250, 20_000, 2_500_000, 2.7),
    "10m": Shape(69_878, 10_677, 10_000_000, 2.2),
    "25m": Shape(162_541, 59_047, 25_000_000, 3.3),
    "dense": Shape(60_000, 150, 1_800_000, 0.9, 0.9, 10),
    "reviews": Shape(200_000, 100_000, 1_250_000, 2.3, 1.3, 2),
    # Ten times the users and the items, at the same density for each.
    "few-buyers": Shape(100_000, 20_000, 500_000, 1.2, 0.5, 3),
    "many-buyers": Shape(1_000_000, 200_000, 5_000_000, 1.2, 0.5, 3),
}
TASTES = 24
FACTORS = 8


def generate(shape: Shape, seed: int) -> dict[str, np.ndarray]:
    """Who rates what follows popularity and taste; the rating follows biases and taste."""
    rng = np.random.default_rng(seed)
    fewest = shape.fewest
    activity = rng.lognormal(0, shape.user_spread, shape.users)
    counts = fewest + activity * (shape.ratings / shape.users - fewest) / activity.mean()
    counts = np.minimum(counts.round(), shape.items * 0.8).astype(int)

    fame = rng.normal(size=shape.items)
    appeal = np.exp(shape.item_spread * fame)
    for _ in range(20):  # appeal levels off: even a hit is rated by only about half of the users
        weight = appeal / (1 + appeal / shape.users)
        appeal *= shape.ratings / weight.sum()

    item_factors = rng.normal(size=(shape.items, FACTORS)) / FACTORS**0.5
    taste_factors = rng.normal(size=(TASTES, FACTORS))
    taste = rng.integers(TASTES, size=shape.users)
    odds = np.cumsum(weight * np.exp(0.7 * taste_factors @ item_factors.T), axis=1)
    chosen = []
    for user, count in enumerate(counts):
        own, picks = odds[taste[user]], np.empty(0, int)
        while len(picks) < count:
            drawn = np.searchsorted(own, rng.random(count + 2 * len(picks)) * own[-1])
            fresh = rng.permutation(np.setdiff1d(drawn, picks))
            picks = np.concatenate([picks, fresh[: count - len(picks)]])
        chosen.append(np.sort(picks))

    users, items = np.repeat(np.arange(shape.users), counts), np.concatenate(chosen)
    user_factors = 0.7 * taste_factors[taste] + 0.7 * rng.normal(size=(shape.users, FACTORS))
    rating = 3.25 + rng.normal(0, 0.42, shape.users)[users] + rng.normal(0, 0.75, len(users))
    rating += (0.13 * fame + rng.normal(0, 0.42, shape.items))[items]
    for factor in range(FACTORS):
        rating += 0.35 * user_factors[users, factor] * item_factors[items, factor]
    return {
        "userId": users + 1,
        "movieId": items + 1,
        "rating": np.clip(np.round(rating * 2) / 2, 0.5, 5),
        "timestamp": rng.integers(9 * 10**8, 16 * 10**8, len(users)),
    }


def write(shape: str, out: Path, seed: int = 0) -> None:
    with duckdb.connect() as con:
        con.register("made", generate(SHAPES[shape], seed))
        con.table("made").write_csv(str(out))


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]), *map(int, sys.argv[3:]))
