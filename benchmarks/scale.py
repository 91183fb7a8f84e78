"""Whole commands on large data: python benchmarks/scale.py [memory] [growth]"""

import sys

from environment import WORK, print_table, ratings_csv
from processes import UUSQL, cost, fresh

DATABASE, OUT = WORK / "scale.duckdb", WORK / "out.parquet"


def run(*words: object, limit: str = ""):
    spent = cost(UUSQL, *words, "--db", DATABASE, *(["--memory-limit", limit] if limit else []))
    print(*words, spent, file=sys.stderr)
    return spent


def export(users: int, *options: str) -> list:
    listing = WORK / "users.txt"
    listing.write_text("\n".join(map(str, range(1, users + 1))))
    return ["export", OUT, "--force", "--users", listing, *options]


def shown(spent) -> str:
    return f"{spent.seconds:.1f} s, {spent.mebibytes:,.0f} MiB"


def memory() -> None:
    fresh(DATABASE)
    commands = {
        "`load`": lambda: ["load", ratings_csv("25m")],
        "`predict`": lambda: ["predict", 77, 6, 7],
        "`recommend`": lambda: ["recommend", 77],
        "`recommend --model item`": lambda: ["recommend", 77, "--model", "item"],
        "`recommend --preset accurate`": lambda: ["recommend", 77, "--preset", "accurate"],
        "`export` of 200 users": lambda: export(200),
        "The same, `--preset top-n`": lambda: export(200, "--preset", "top-n"),
        "Training": lambda: ["config", "set", "model", "learned"],
        "`recommend`, learned": lambda: ["recommend", 77],
        "`export` of 2,000 users, learned": lambda: export(2000),
    }
    rows = [[name, shown(run(*words(), limit="2GB"))] for name, words in commands.items()]
    print_table(["25 million ratings, under 2GB", "Time and peak memory"], rows)


def growth() -> None:
    def costs(name: str, users: int) -> dict:
        fresh(DATABASE)
        return {
            "`load`": run("load", ratings_csv(name)),
            "`export` of a fiftieth of the users": run(*export(users // 50)),
            "The same, `--model item`": run(*export(users // 50, "--model", "item")),
            "The same, `--preset accurate`": run(*export(users // 50, "--preset", "accurate")),
            "The same, `--preset top-n`": run(*export(users // 50, "--preset", "top-n")),
            "Training": run("config", "set", "model", "learned"),
            "`export` of all users, learned": run("export", OUT, "--force"),
        }

    few, many = costs("few-buyers", 10**5), costs("many-buyers", 10**6)
    rows = [
        [
            name,
            shown(few[name]),
            shown(many[name]),
            ", ".join(
                f"{large / small:.1f}" for small, large in zip(few[name], many[name], strict=True)
            ),
        ]
        for name in few
    ]
    print_table(["Work", "100,000 users", "1,000,000 users", "Growth"], rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["memory", "growth"]:
        {"memory": memory, "growth": growth}[part]()
