"""LensKit's side of speed.py."""

import os

from lenskit import batch, recommend
from lenskit.data import ItemListCollection, from_interactions_df
from lenskit.knn import UserKNNScorer
from lenskit.pipeline import topn_pipeline
from timing import main


class Model:
    def __init__(self, ratings):
        scorer = UserKNNScorer(max_nbrs=30, min_nbrs=2)
        self.pipeline = topn_pipeline(scorer, predicts_ratings="raw")
        self.pipeline.train(from_interactions_df(ratings))

    def one(self, user):
        return recommend(self.pipeline, user, 10)

    def many(self, users):
        return batch.recommend(self.pipeline, users, 10, n_jobs=os.cpu_count())

    def predict(self, pairs):
        asked = ItemListCollection.from_df(pairs[["user_id", "item_id"]], "user_id")
        return batch.predict(self.pipeline, asked, n_jobs=os.cpu_count())

    def plain_lists(self, lists):
        rows = lists.to_df()[["user_id", "item_id", "score"]].dropna()
        return [(int(u), int(i), float(score)) for u, i, score in rows.itertuples(index=False)]

    plain_predictions = plain_lists


if __name__ == "__main__":
    main(Model)
