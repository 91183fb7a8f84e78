"""The presets against the peers' best, on one split: python benchmarks/accuracy.py [DATA...]"""

import sys

from environment import call, peers_python, print_table, split

from uusql import Recommender


def main() -> None:
    python, rows = peers_python(), []
    for name in sys.argv[1:] or ["sample", "course"]:
        train, test = split(name)
        peers = call(python, "peers/accuracy.py", train=train, test=test)
        with Recommender.from_ratings(train) as recommender:
            errors = recommender.evaluate(test=test, preset="accurate", metrics="rmse,coverage")[0]
            lists = recommender.evaluate(test=test, preset="top-n", metrics="ndcg")[0]
        assert errors.coverage == 1
        contests = [
            ("`accurate`, RMSE", errors.rmse, peers["rmse"], min, ("Surprise",)),
            ("`top-n`, nDCG@10", lists.ndcg, peers["ndcg"], max, ("LensKit", "implicit")),
            ("`top-n`, nDCG@10", lists.ndcg, peers["ndcg"], max, ("EASE",)),
        ]
        for label, ours, theirs, best_of, families in contests:
            best = best_of((peer for peer in theirs if peer.startswith(families)), key=theirs.get)
            gap = f"{ours / theirs[best] - 1:+.1%}"
            rows.append([name, label, f"{ours:.4f}", f"{theirs[best]:.4f}, {best}", gap])
    print_table(["Data", "Preset", "uusql", "Best peer", "Difference"], rows)


if __name__ == "__main__":
    main()
