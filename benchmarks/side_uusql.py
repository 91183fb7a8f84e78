"""uusql's side of the benchmarks of speed."""

import statistics
import tempfile
from pathlib import Path

from timing import main, timed

from uusql import Recommender


class Model:
    def __init__(self, ratings, job):
        self.n, self.item = job.get("n", 10), ratings.item_id[0]
        self.recommender = Recommender.from_ratings(ratings, train=False)
        settings = job.get("settings", {})
        # A new log comes with settings of its own, which are the learned model's.
        if self.recommender.settings().model != settings.get("model", "user"):
            self.recommender.reset()
        if settings:
            self.recommender.configure(**settings)
        if job.get("stages"):  # staging waits for the first list, and belongs to the build
            self.one(ratings.user_id[0])

    def one(self, user):
        return self.recommender.recommend(user, self.n)

    def many(self, users):
        return self.recommender.recommend(users, self.n)

    def predict(self, pairs):
        return self.recommender.predict_pairs(pairs)

    def one_after_a_write(self, users):
        def seconds(user):
            self.recommender.rate(user, self.item, None if is_log else 3)
            return timed(lambda: self.one(user), 1)[0]

        is_log = self.recommender.info()["feedback"] == "implicit"
        return statistics.median(map(seconds, users[:21]))

    def exported(self, users):
        return self._to_a_file(lambda path: self.recommender.export(path, self.n))

    def similar(self, users):
        return self._to_a_file(lambda path: self.recommender.export_similar("item", path, self.n))

    def plain_lists(self, lists):
        return [(row.user_id, row.item_id, row.score) for row in lists]

    def plain_predictions(self, rows):
        return [(r.user_id, r.item_id, r.score) for r in rows if r.score is not None]

    def _to_a_file(self, export):
        with tempfile.TemporaryDirectory() as folder:
            return timed(lambda: export(Path(folder, "out.parquet")), 1)[0]


main(Model)
