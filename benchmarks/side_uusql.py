"""uusql's side of speed.py."""

from timing import main

from uusql import Recommender


class Model:
    def __init__(self, ratings):
        self.recommender = Recommender.from_ratings(ratings)
        # Staging waits for the first list, and belongs to the build.
        self.one(ratings.user_id[0])

    def one(self, user):
        return self.recommender.recommend(user)

    def many(self, users):
        return self.recommender.recommend(users)

    def predict(self, pairs):
        return self.recommender.predict_pairs(pairs)

    def plain_lists(self, lists):
        return [(row.user_id, row.item_id, row.score) for row in lists]

    def plain_predictions(self, rows):
        return [(r.user_id, r.item_id, r.score) for r in rows if r.score is not None]


main(Model)
