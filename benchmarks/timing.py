"""The timed work, the same for both sides. Each side supplies a class that wraps its model."""

import json
import statistics
import sys
import time

import pandas as pd


def read(path):
    names = {"userId": "user_id", "movieId": "item_id", "rating": "rating", "date": "date"}
    frame = pd.read_csv(path, usecols=lambda column: column in names)
    return frame.rename(columns=names)


def timed(work, repeats):
    """The median time, and the last answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer


def main(model_class):
    """`model_class` takes the ratings and the job. A job names its `parts`, or has them all."""
    job = json.load(sys.stdin)
    users, repeats, parts = job["users"], job.get("repeats", 1), job.get("parts", ["one", "many"])
    ratings = read(job["ratings"])
    found = {}
    model_class(ratings.head(2000), job)  # so that no import is timed
    found["build"], model = timed(lambda: model_class(ratings, job), job.get("builds", 1))
    if "many" in parts:
        found["many"], lists = timed(lambda: model.many(users), repeats)
        found["lists"] = model.plain_lists(lists) if job.get("check") else []
    if "one" in parts:
        model.one(users[0])
        found["one"] = statistics.median(timed(lambda u=u: model.one(u), 1)[0] for u in users[:21])
    for part in [each for each in parts if each not in ("one", "many")]:
        found[part] = getattr(model, part)(users)
    if job.get("test"):
        model, test = model_class(read(job["train"]), job), read(job["test"])
        found["fifth"], predicted = timed(lambda: model.predict(test), repeats)
        found["predictions"] = model.plain_predictions(predicted)
    print(json.dumps(found))
