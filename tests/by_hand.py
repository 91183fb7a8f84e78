"""The list metrics in plain Python."""

import math
from statistics import fmean


def gain(ranks):
    return sum(1 / math.log2(rank + 1) for rank in ranks)


def user_metrics(listed, relevant, n):
    hits = [rank for rank, item in enumerate(listed[:n], 1) if item in relevant]
    possible = min(n, len(relevant))
    return {
        "ndcg": gain(hits) / gain(range(1, possible + 1)),
        "precision": len(hits) / n,
        "recall": len(hits) / len(relevant),
        "mrr": 1 / hits[0] if hits else 0,
        "hit_rate": float(bool(hits)),
        "map": sum(found / rank for found, rank in enumerate(hits, 1)) / possible,
    }


def list_metrics(lists, relevant, n):
    users = [user_metrics(lists.get(user, []), items, n) for user, items in relevant.items()]
    return {name: fmean(user[name] for user in users) for name in users[0]}


def by_user(pairs):
    items = {}
    for user, item, *_ in pairs:
        items.setdefault(user, set()).add(item)
    return items
