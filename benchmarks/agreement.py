"""Whether uusql computes what the peers do: python benchmarks/agreement.py [DATA]

Peers break ties among neighbors in their own ways. With k above every count of raters no tie
matters, and all scores must agree; with k = 30 the share shows how often one does matter.
"""

import sys

from environment import call, peers_python, print_table, split

from uusql import Recommender

SAME_MODELS = {
    "Surprise msd": {"similarity": "msd"},
    "Surprise pearson": {"similarity": "pearson"},
    "Surprise pearson zscore": {"similarity": "pearson", "normalize": "zscore"},
    "Surprise item msd": {"model": "item", "similarity": "msd", "normalize": "none"},
    "LensKit user": {"min_similarity": 1e-6},
    "LensKit item": {"model": "item", "min_similarity": 1e-6},
}
ALL_NEIGHBORS = 10_000


def share_alike(ours: list, theirs: list, tolerance: float) -> float:
    pairs = zip(ours, theirs, strict=True)
    return sum(a == b or (None not in (a, b) and abs(a - b) < tolerance) for a, b in pairs) / len(
        ours
    )


def main() -> None:
    python = peers_python()
    train, test = split(sys.argv[1] if len(sys.argv) > 1 else "sample")
    with Recommender.from_ratings(train) as recommender:
        predicted = recommender.predict_pairs(test)
        lists = recommender.recommend(sorted(set(predicted.column("user_id"))), preset="top-n")
        job = {"lists": [row[:3] for row in lists], "predictions": predicted.column("prediction")}
        shares = {name: [] for name in SAME_MODELS}
        for k in (ALL_NEIGHBORS, 30):
            peers = call(python, "peers/agreement.py", train=train, test=test, k=k, **job)
            for name, options in SAME_MODELS.items():
                ours = recommender.predict_pairs(test, k=k, **options).column("score")
                tolerance = 1e-4 if name.startswith("LensKit") else 1e-9
                shares[name].append(share_alike(ours, peers["scores"][name], tolerance))
        measured = recommender.evaluate(test=test, preset="top-n").to_dicts()[0]
        measured |= recommender.evaluate(test=test, metrics="rmse,mae").to_dicts()[0]

    rows = [[name, *(f"{share:.2%}" for share in both)] for name, both in shares.items()]
    print_table(["Model", "Scores alike, all neighbors", "k = 30"], rows)
    gaps = {name: abs(measured[name] - value) for name, value in peers["metrics"].items()}
    rows = [[name, f"{measured[name]:.6f}", f"{gap:.0e}"] for name, gap in gaps.items()]
    print_table(["Metric", "uusql", "Distance from the peer's"], rows)
    if max(gaps.values()) > 1e-9 or min(both[0] for both in shares.values()) < 0.999:
        sys.exit("uusql and a peer disagree")


if __name__ == "__main__":
    main()
