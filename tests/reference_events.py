"""The models of a log in plain Python, written from the formulas in docs/models.md."""

import hashlib
import math
from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple

from tests.reference import Side, id_order, significant

DAYS = {"h": 1 / 24, "d": 1, "w": 7, "y": 365}
NOW = datetime(9999, 1, 1)


class Event(NamedTuple):
    user: object
    item: object
    time: datetime | None = None
    quantity: float = 1
    order: str | None = None
    event: str | None = None


def counted(events):
    kept = Counter()
    for event in events:
        kept[event.user, event.item] += event.quantity
    return [e for e in events if e.quantity > 0 and kept[e.user, e.item] > 0]


def best_first(scores):
    return sorted(scores, key=lambda item: (-significant(scores[item], 20), id_order(item)))


def learned_weights(events, s):
    """{(item, neighbor): weight}"""
    latest = defaultdict(dict)
    for e in (e for e in counted(events) if e.user is not None):
        latest[e.user][e.item] = max(
            latest[e.user].get(e.item, datetime.min), e.time or datetime.min
        )
    histories = []
    for user, times in latest.items():
        by_hash = sorted(times, key=lambda item: hashlib.md5(f"{user}:{item}".encode()).hexdigest())
        histories.append(sorted(by_hash, key=times.get, reverse=True)[: s.max_history])
    mean = sum(map(len, histories)) / len(histories)

    gram, users = defaultdict(Counter), Counter()
    for items in histories:
        weight = math.ceil(2**20 * (len(items) / mean) ** -s.user_discount) / 2**20
        users.update(items)
        for a in items:
            gram[a].update(dict.fromkeys(items, weight))

    ridge = {a: s.ridge + s.ridge_share * gram[a][a] for a in gram}
    diagonal = {a: gram[a][a] + ridge[a] for a in gram}
    weights = {}
    for j, row in gram.items():
        affinities = {a: g * gram[a][a] ** -s.neighbor_discount for a, g in row.items() if a != j}
        places = min(s.neighbors, math.ceil(s.neighbor_growth * math.sqrt(users[j])))
        near = best_first(affinities)[:places]
        guess = {a: row[a] / diagonal[a] for a in near}
        image = {a: sum(gram[a][b] * guess[b] for b in near) + ridge[a] * guess[a] for a in near}
        for a in near:
            step = sum(row[b] * guess[b] for b in near) / sum(image[b] * guess[b] for b in near)
            weight = step * guess[a] + 0.6 * (row[a] - step * image[a]) / diagonal[a]
            if weight > 0:
                weights[j, a] = weight
    return weights


class Log:
    def __init__(self, events, settings):
        self.s, self.all_events, self.events = settings, events, counted(events)
        times = [e.time for e in self.events if e.time]
        self.newest, self.oldest = max(times, default=None), min(times, default=None)
        self.users = sorted({e.user for e in self.events if e.user is not None}, key=id_order)
        self.popularity = Counter(
            item for _, item in {e[:2] for e in self.events if e.user is not None}
        )
        self.popularity.update(e.item for e in self.events if e.user is None)
        self.recent = Counter()
        for e in self.events:
            self.recent[e.item] += 0.5 ** (self.age(e) / 14)
        self.weights = learned_weights(events, settings) if settings.model == "learned" else {}

    def age(self, event):
        if not self.newest:
            return 0
        return max(0, (self.newest - (event.time or self.oldest)).total_seconds() / 86400)

    def weight(self, event):
        kinds = dict(pair.split("=") for pair in self.s.event_weights.split(",") if "=" in pair)
        weight = float(kinds.get(event.event, 1)) * event.quantity**self.s.quantity_power
        if self.s.half_life == "none":
            return weight
        days = float(self.s.half_life[:-1]) * DAYS[self.s.half_life[-1]]
        return weight * 0.5 ** (self.age(event) / days)

    def history(self, user, session=()):
        own = [e for e in self.all_events if e.user == user and user is not None]
        return counted(own + [Event(user, item, NOW) for item in session])

    def sums(self, history, recency):
        moments = sorted({e.time or datetime.min for e in history}, reverse=True)
        sums = Counter()
        for e in history:
            sums[e.item] += self.weight(e) * (moments.index(e.time or datetime.min) + 1) ** -recency
        return {item: total for item, total in sums.items() if total > 0}

    def strengths(self, history):
        return {item: math.log1p(w) for item, w in self.sums(history, self.s.recency).items()}

    def neighborhood(self, user, history):
        """Only for settings that weigh events. Without those it is tests/reference.py's."""

        def touches(events):
            return {item: value / math.log(2) for item, value in self.strengths(events).items()}

        rows = {each: touches(self.history(each)) for each in self.users}
        if self.s.model == "user":
            side = Side(rows, self.s, None, weighted=True)
            side.rows = rows | {user: touches(history)}
            return {item: side.score(user, item) for item in self.popularity}
        columns = defaultdict(dict)
        for each, row in rows.items():
            for item, value in row.items():
                columns[item][each] = value
        side = Side(dict(columns), self.s, None, weighted=True)
        side.guests = touches(history)
        return {item: side.score(item, None) for item in self.popularity}

    def model_scores(self, user, history):
        match self.s.model:
            case "frequent":
                return self.sums(history, self.s.recency)
            case "popular" if self.s.changed.keys() & {
                "half_life",
                "event_weights",
                "quantity_power",
            }:
                return {
                    i: sum(self.weight(e) for e in self.events if e.item == i) for i in self.recent
                }
            case "popular":
                return dict(self.popularity)
            case "learned":
                scores, strengths = Counter(), self.strengths(history)
                for (item, neighbor), weight in self.weights.items():
                    if neighbor in strengths:
                        scores[item] += strengths[neighbor] * weight
                return dict(scores)
        return {
            i: score for i, score in self.neighborhood(user, history).items() if score is not None
        }

    def scores(self, user, history):
        scores, power = self.model_scores(user, history), self.s.trend
        if self.s.repeats and self.s.repeat_weight and self.s.model not in ("frequent", "popular"):
            power /= 4
            for item, total in self.sums(history, 0).items():
                scores[item] = scores.get(item, 0) + self.s.repeat_weight * math.log1p(total)
        share, totals = (
            sum(self.recent.values()) / len(self.events),
            Counter(e.item for e in self.events),
        )
        return {
            item: score * ((self.recent[item] + 10) / (totals[item] * share + 10)) ** power
            for item, score in scores.items()
        }

    def recommend(self, user, n, session=(), allowed=None, repeatable=None, groups=None):
        history = self.history(user, session)
        scores = self.scores(user, history)
        ranked = best_first(scores)
        if self.s.fallback == "popular":
            filling = {item: recent for item, recent in self.recent.items() if item not in scores}
            ranked, scores = ranked + best_first(filling), scores | filling
        had = {e.item for e in history}
        if self.s.repeats:
            had = set() if repeatable is None else had - set(repeatable)
        listed, taken = [], Counter()
        most = math.inf if self.s.max_per == "none" else int(self.s.max_per.split("=")[1])
        for item in (i for i in ranked if i not in had and (allowed is None or i in allowed)):
            group = (groups or {}).get(item)
            taken[group] += 1
            if group is None or taken[group] <= most:
                listed.append((item, scores[item]))
        return listed[:n]
