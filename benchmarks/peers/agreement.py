"""The peers' scores and metrics on one split, for agreement.py."""

import json
import sys

import pandas as pd
import surprise
from lenskit import batch
from lenskit.data import ItemListCollection, from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import topn_pipeline
from ranx import Qrels, Run, evaluate

job = json.load(sys.stdin)
names = {"userId": "user_id", "movieId": "item_id", "rating": "rating"}
train, test = (
    pd.read_csv(job[part])[list(names)].rename(columns=names) for part in ("train", "test")
)


def from_surprise(model_class, similarity, user_based):
    trainset = surprise.Dataset.load_from_df(train, surprise.Reader()).build_full_trainset()
    options = {"name": similarity, "user_based": user_based}
    model = model_class(k=job["k"], min_k=2, sim_options=options, verbose=False).fit(trainset)
    guesses = (model.predict(u, i, clip=False) for u, i, _ in test.itertuples(index=False))
    return [guess.est if guess.details.get("actual_k", 0) >= 2 else None for guess in guesses]


def from_lenskit(scorer):
    pipeline = topn_pipeline(scorer(max_nbrs=job["k"], min_nbrs=2), predicts_ratings="raw")
    pipeline.train(from_interactions_df(train))
    asked = ItemListCollection.from_df(test[["user_id", "item_id"]], "user_id")
    scores = test.merge(
        batch.predict(pipeline, asked).to_df(), "left", ["user_id", "item_id"]
    ).score
    return [None if pd.isna(score) else float(score) for score in scores]


def metrics():
    relevant = {str(u): dict.fromkeys(map(str, g.item_id), 1) for u, g in test.groupby("user_id")}
    run = {}
    for user, rank, item in job["lists"]:
        run.setdefault(str(user), {})[str(item)] = -rank
    wanted = [f"{name}@10" for name in ("ndcg", "precision", "recall", "mrr")]
    found = evaluate(Qrels(relevant), Run(run), wanted, make_comparable=True)
    guesses = zip(test.rating, job["predictions"], strict=True)
    scored = [
        surprise.Prediction(0, 0, real, guess, {}) for real, guess in guesses if guess is not None
    ]
    errors = {
        name: getattr(surprise.accuracy, name)(scored, verbose=False) for name in ("rmse", "mae")
    }
    return {name.removesuffix("@10"): float(value) for name, value in (found | errors).items()}


scores = {
    "Surprise msd": from_surprise(surprise.KNNWithMeans, "msd", True),
    "Surprise pearson": from_surprise(surprise.KNNWithMeans, "pearson", True),
    "Surprise pearson zscore": from_surprise(surprise.KNNWithZScore, "pearson", True),
    "Surprise item msd": from_surprise(surprise.KNNBasic, "msd", False),
    "LensKit user": from_lenskit(UserKNNScorer),
    "LensKit item": from_lenskit(ItemKNNScorer),
}
print(json.dumps({"scores": scores, "metrics": metrics()}))
