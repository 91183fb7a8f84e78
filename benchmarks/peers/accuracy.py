"""The errors and lists of the peers' kNN and SVD models on one split, for accuracy.py."""

import json
import sys

import numpy as np
import pandas as pd
import surprise
from implicit import nearest_neighbours
from lenskit import batch
from lenskit.data import from_interactions_df
from lenskit.knn import ItemKNNScorer, UserKNNScorer
from lenskit.pipeline import topn_pipeline
from ranx import Qrels, Run, evaluate
from scipy import sparse

job = json.load(sys.stdin)
train, test = (
    pd.read_csv(job[part])[["userId", "movieId", "rating"]] for part in ("train", "test")
)
relevant = Qrels({str(u): dict.fromkeys(map(str, g.movieId), 1) for u, g in test.groupby("userId")})


def errors():
    reader = surprise.Reader(rating_scale=(train.rating.min(), train.rating.max()))
    trainset = surprise.Dataset.load_from_df(train, reader).build_full_trainset()
    models = {
        "SVD": surprise.SVD(random_state=0),
        "SVD++": surprise.SVDpp(random_state=0, cache_ratings=True),
    }
    for kind in ("KNNBasic", "KNNWithMeans", "KNNWithZScore", "KNNBaseline"):
        for name in ("msd", "pearson_baseline"):
            for side in ("user", "item"):
                options = {"name": name, "user_based": side == "user"}
                models[f"{kind} {side} {name}"] = getattr(surprise, kind)(
                    sim_options=options, verbose=False
                )
    pairs = list(test.itertuples(index=False))
    while models:  # one at a time, as each holds a full table of similarities
        name, model = models.popitem()
        yield (
            f"Surprise {name}",
            surprise.accuracy.rmse(model.fit(trainset).test(pairs), verbose=False),
        )


def ndcg(lists):
    run = Run(
        {str(u): {str(i): -rank for rank, i in enumerate(items)} for u, items in lists.items()}
    )
    return evaluate(relevant, run, "ndcg@10", make_comparable=True)


def lists():
    data = from_interactions_df(train, user_col="userId", item_col="movieId")
    rows, users = pd.factorize(train.userId)
    columns, items = pd.factorize(train.movieId)
    touched = sparse.csr_matrix((np.ones(len(train)), (rows, columns)))
    for k in (20, 30, 100):
        for scorer in (UserKNNScorer, ItemKNNScorer):
            pipeline = topn_pipeline(scorer(max_nbrs=k, feedback="implicit"))
            pipeline.train(data)
            found = batch.recommend(pipeline, list(users), 10)
            yield (
                f"LensKit {scorer.__name__} k={k}",
                ndcg({key.user_id: top.ids() for key, top in found}),
            )
        for kind in ("CosineRecommender", "TFIDFRecommender", "BM25Recommender"):
            model = getattr(nearest_neighbours, kind)(K=k)
            model.fit(touched, show_progress=False)
            found, _ = model.recommend(np.arange(len(users)), touched, N=10)
            yield (
                f"implicit {kind} k={k}",
                ndcg({u: items[top[top >= 0]] for u, top in zip(users, found, strict=True)}),
            )


print(json.dumps({"rmse": dict(errors()), "ndcg": dict(lists())}))
