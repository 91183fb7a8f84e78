"""From a CSV file to an answer with LensKit: predict CSV USER ITEM..., or recommend CSV USER..."""

import sys

import pandas as pd
from lenskit import batch, predict
from lenskit.data import ItemList, from_interactions_df
from lenskit.knn import UserKNNScorer
from lenskit.pipeline import topn_pipeline

action, path, *words = sys.argv[1:]
ids = list(map(int, words))
ratings = pd.read_csv(path, usecols=["userId", "movieId", "rating"])
pipeline = topn_pipeline(UserKNNScorer(max_nbrs=30, min_nbrs=2), predicts_ratings="raw")
pipeline.train(from_interactions_df(ratings, user_col="userId", item_col="movieId"))
if action == "predict":
    print(predict(pipeline, ids[0], ItemList(item_ids=ids[1:])).scores())
else:
    print(len(batch.recommend(pipeline, ids, 10).to_df()))
