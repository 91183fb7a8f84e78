"""The timed work, the same for both sides. Each side supplies a class that wraps its model."""

import json
import statistics
import sys
import time

import pandas as pd


def read(path):
    frame = pd.read_csv(path, usecols=["userId", "movieId", "rating"])
    return frame.rename(columns={"userId": "user_id", "movieId": "item_id"})


def timed(work, repeats):
    """The median time, and the last answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer


def main(model_class):
    job = json.load(sys.stdin)
    users, repeats = job["users"], job["repeats"]
    ratings = read(job["ratings"])
    found = {}
    found["build"], model = timed(lambda: model_class(ratings), 3)
    model.one(users[0])
    found["one"] = statistics.mean(timed(lambda u=u: model.one(u), 3)[0] for u in users[:20])
    seconds, lists = timed(lambda: model.many(users), repeats)
    found["many"], found["lists"] = seconds / len(users), model.plain_lists(lists)
    if job["test"]:
        model, test = model_class(read(job["train"])), read(job["test"])
        found["fifth"], predicted = timed(lambda: model.predict(test), repeats)
        found["predictions"] = model.plain_predictions(predicted)
    print(json.dumps(found))
