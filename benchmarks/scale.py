"""Time and memory under --memory-limit 2GB: python benchmarks/scale.py [DATA...]"""

import sys

from environment import WORK, print_table, ratings_csv
from processes import UUSQL, cost, fresh

EXPORTED = 2000


def main() -> None:
    users = WORK / "users.txt"
    users.write_text("\n".join(map(str, range(1, EXPORTED + 1))))
    rows = []
    for name in sys.argv[1:] or ["2.5m", "25m", "dense"]:
        csv, database = ratings_csv(name), fresh(WORK / "scale.duckdb")
        commands = [
            ["load", csv],
            ["rate", 77, 5, 4],
            ["predict", 77, 6, 7],
            ["recommend", 77],
            ["export", WORK / "out.parquet", "--force", "--users", users],
        ]
        costs = [
            cost(UUSQL, *words, "--db", database, "--memory-limit", "2GB") for words in commands
        ]
        rows.append([name, *(f"{each.seconds:.1f} s, {each.mebibytes:,.0f} MiB" for each in costs)])
    print_table(
        ["Data", "load", "rate", "predict", "recommend", f"export {EXPORTED:,} users"], rows
    )


if __name__ == "__main__":
    main()
