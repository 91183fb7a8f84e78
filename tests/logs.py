"""Seeded order logs, with guests, returns, repeats, kinds of event and shared moments."""

import random
from datetime import datetime, timedelta

from tests.reference_events import Event
from uusql import Recommender


def made_log(seed, users=12, items=18, text=False):
    rng = random.Random(seed)
    names = [f"x{i}" if text and i % 2 else str(i) if text else i for i in range(items)]
    fame = [rng.random() ** 2 + 0.05 for _ in names]
    events = []
    for order in range(users * 3):
        user = None if order % 9 == 8 else rng.randrange(users)
        time = datetime(2020, 1, 1) + timedelta(days=rng.randrange(60))
        for item in rng.choices(names, fame, k=rng.randint(1, 2 + items // 5)):
            quantity, kind = rng.choice([1, 1, 1, 2, 5, -1]), rng.choice(["view", "buy", "cart"])
            events.append(Event(user, item, time, quantity, f"o{order}", kind))
    return events


def brands(events):
    return {
        item: [None, "a", "b", "c"][len(str(item)) + int(str(item)[-1]) & 3]
        for item in {e.item for e in events}
    }


def shop(events, db=":memory:", **connection):
    """With the items' `brand`, and with no settings stored."""
    columns = ("user_id", "item_id", "time", "quantity", "order_id", "event")
    items = [
        {"id": item, "title": f"Thing {item}", "brand": b} for item, b in brands(events).items()
    ]
    recommender = Recommender(db, write=True, **connection)
    recommender.load([dict(zip(columns, e, strict=True)) for e in events], items=items, train=False)
    recommender.reset()
    return recommender
