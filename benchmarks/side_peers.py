"""The peers' side of the benchmarks of speed. Each library is imported only for its own models."""

import os
import pickle
import subprocess
import sys
import tempfile

from timing import main, timed


class Peer:
    def process(self, users):
        """A whole process that loads the saved model and gives one list."""
        with tempfile.NamedTemporaryFile() as saved:
            pickle.dump((self, users[0]), saved)
            saved.flush()
            return timed(
                lambda: subprocess.run([sys.executable, __file__, saved.name], check=True), 1
            )[0]


class LensKit(Peer):
    def __init__(self, ratings, job):
        from lenskit import basic, knn
        from lenskit.data import from_interactions_df
        from lenskit.pipeline import topn_pipeline

        has_ratings = "rating" in ratings
        near = {
            "max_nbrs": 30,
            "min_nbrs": 2,
            "feedback": "explicit" if has_ratings else "implicit",
        }
        scorer = {
            "LensKit user": lambda: knn.UserKNNScorer(**near),
            "LensKit item": lambda: knn.ItemKNNScorer(**near),
            "LensKit bias": lambda: basic.BiasScorer(damping=5),
            "LensKit popular": lambda: basic.PopScorer(),
        }[job["peer"]]()
        self.n = job.get("n", 10)
        self.pipeline = topn_pipeline(scorer, predicts_ratings="raw" if job.get("test") else False)
        pairs = ratings if has_ratings else ratings[["user_id", "item_id"]].drop_duplicates()
        self.pipeline.train(from_interactions_df(pairs))

    def one(self, user):
        from lenskit import recommend

        return recommend(self.pipeline, user, self.n)

    def many(self, users):
        from lenskit import batch

        return batch.recommend(self.pipeline, users, self.n, n_jobs=os.cpu_count())

    def predict(self, pairs):
        from lenskit import batch
        from lenskit.data import ItemListCollection

        asked = ItemListCollection.from_df(pairs[["user_id", "item_id"]], "user_id")
        return batch.predict(self.pipeline, asked, n_jobs=os.cpu_count())

    def plain_lists(self, lists):
        rows = lists.to_df()[["user_id", "item_id", "score"]].dropna()
        return [(int(u), int(i), float(score)) for u, i, score in rows.itertuples(index=False)]

    plain_predictions = plain_lists


class OnAMatrix(Peer):
    def __init__(self, ratings, job):
        import numpy as np
        from scipy import sparse

        rows, users = ratings.user_id.factorize()
        columns, self.items = ratings.item_id.factorize()
        self.rows, self.n = {user: row for row, user in enumerate(users)}, job.get("n", 10)
        self.matrix = sparse.csr_matrix((np.ones(len(rows), "float32"), (rows, columns))).sign()
        self.fit(job["peer"])

    def one(self, user):
        return self.many([user])


class Implicit(OnAMatrix):
    def fit(self, name):
        from implicit import als, nearest_neighbours
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"):  # as implicit advises: it spreads the work itself
            self.model = {
                "implicit ALS": lambda: als.AlternatingLeastSquares(factors=128, iterations=15),
                "implicit BM25": lambda: nearest_neighbours.BM25Recommender(K=100),
                "implicit cosine": lambda: nearest_neighbours.CosineRecommender(K=self.n),
            }[name]()
            self.model.fit(self.matrix, show_progress=False)

    def many(self, users):
        rows = [self.rows[user] for user in users]
        return self.model.recommend(rows, self.matrix[rows], N=self.n)


class Irspack(OnAMatrix):
    def fit(self, name):
        from irspack import SLIMRecommender

        self.model = SLIMRecommender(self.matrix, n_threads=os.cpu_count()).learn()

    def many(self, users):
        import numpy as np

        rows = np.array([self.rows[user] for user in users])
        blocks = map(self.model.get_score_remove_seen, np.array_split(rows, len(rows) // 512 + 1))
        return [np.argpartition(-scores, self.n)[:, : self.n] for scores in blocks]


def model(ratings, job):
    library = {"LensKit": LensKit, "implicit": Implicit, "irspack": Irspack}[job["peer"].split()[0]]
    return library(ratings, job)


if __name__ == "__main__":
    if sys.argv[1:]:
        with open(sys.argv[1], "rb") as file:  # noqa: PTH123
            loaded, user = pickle.load(file)
        loaded.one(user)
    else:
        main(model)
