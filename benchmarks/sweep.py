"""Times every command and model through each interface: python benchmarks/sweep.py DATA [SEED]"""

import json
import sys
import time
from functools import partial

from environment import WORK, print_table, ratings_csv
from processes import UUSQL, cost, fresh

from uusql import Recommender

MODELS = {
    "default": {},
    "blend": {"blend": True},
    "pearson": {"similarity": "pearson"},
    "implicit": {"implicit": True},
    "top-n": {"preset": "top-n"},
    "item": {"model": "item"},
    "accurate": {"preset": "accurate"},
    "bias": {"model": "bias"},
    "popular": {"model": "popular"},
}
USER, ITEM, EXPORTED = 77, 5, 60


def warm(call) -> str:
    call()
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.2f}"


def main() -> None:
    csv, database = ratings_csv(sys.argv[1], *map(int, sys.argv[2:])), fresh(WORK / "sweep.duckdb")
    users = WORK / "users.txt"
    users.write_text("\n".join(map(str, range(1, EXPORTED + 1))))

    def command(*words: object) -> str:
        return f"{cost(UUSQL, *words, '--db', database).seconds:.2f}"

    def shell(query: str) -> str:
        return f"{cost(UUSQL.with_name('duckdb'), '-readonly', database, query).seconds:.2f}"

    others = [["load", command("load", csv)]]
    rows = []
    for name, options in MODELS.items():
        with Recommender(database, write=True) as recommender:
            recommender.reset()
            recommender.configure(**options)
        with Recommender(database) as recommender:
            python = [
                warm(partial(recommender.predict, USER, ITEM)),
                warm(partial(recommender.recommend, USER)),
            ]
        row = [name, command("predict", USER, ITEM), command("explain", USER, ITEM)]
        row += [
            command("recommend", USER),
            command("export", WORK / "out.parquet", "--force", "--users", users),
        ]
        row += [*python, shell(f"FROM predict({USER}, [{ITEM}])"), shell(f"FROM recommend({USER})")]
        # A view of an item model compares all pairs of items, which takes minutes on large data.
        too_slow = name in ("item", "accurate") and csv.stat().st_size > 10**8
        view = f"FROM recommendations WHERE user_id = {USER} AND rank <= 10"
        rows.append([*row, "not run" if too_slow else shell(view)])
        print(json.dumps(rows[-1]), file=sys.stderr)
    header = ["Model", "predict", "explain", "recommend", f"export {EXPORTED}", "Python predict"]
    print_table(
        [*header, "Python recommend", "Shell predict", "Shell recommend", "Shell view"], rows
    )

    command("config", "reset")
    for line in (
        "info",
        "search 12",
        f"similar user {USER}",
        f"similar item {ITEM}",
        f"rate {USER} {ITEM} 4",
        "evaluate --holdout 0.2 --max-users 100",
        "tune -k 10,30,60 --max-users 100",
    ):
        others.append([line, command(*line.split())])
    print_table(["Command", "Seconds"], others)


if __name__ == "__main__":
    main()
