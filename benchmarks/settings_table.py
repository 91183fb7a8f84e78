"""Settings against accuracy: python benchmarks/settings_table.py [DATA]"""

import shlex
import sys

from environment import print_table, ratings_csv

from uusql import Recommender

OPTIONS = [
    "--model user",
    "--similarity pearson",
    "--similarity msd",
    "--similarity jaccard",
    "--normalize zscore",
    "--normalize bias",
    "--normalize none",
    "--shrinkage 50",
    "--min-overlap 5",
    "--blend-weight 0.9",
    "--model item",
    "--model hybrid",
    "--model bias",
    "--model popular",
    "--model learned",
    "--implicit",
    "--preset accurate",
    "--preset top-n",
]


def main() -> None:
    rows = []
    with Recommender.from_ratings(
        ratings_csv(sys.argv[1] if len(sys.argv) > 1 else "sample")
    ) as data:
        for line in OPTIONS:
            name, value, *_ = [*shlex.split(line), True]
            options = {name: value}
            if data.settings(**options).needs_history and data.settings(**options).predicts:
                options["fallback"] = "bias"
            found = data.evaluate(holdout=0.2, **options).to_dicts()[0]
            shown = [
                f"{found[m]:.3f}" if m in found else ""
                for m in ("rmse", "ndcg", "catalog_coverage")
            ]
            rows.append([f"`{line}`", *shown])
    print_table(["Options", "RMSE", "nDCG@10", "Catalog coverage"], rows)


if __name__ == "__main__":
    main()
