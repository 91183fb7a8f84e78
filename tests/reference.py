"""The model in plain Python, written from the formulas in docs/models.md. Slow, and simple."""

import math
import re
from collections import defaultdict
from functools import cache
from statistics import fmean, pstdev


def id_order(id):
    return (0, int(id), "") if re.fullmatch(r"0|-?[1-9]\d*", str(id)) else (1, 0, id)


def significant(value, lost_bits):
    """Without its last bits."""
    fraction, exponent = math.frexp(value)
    return math.ldexp(round(math.ldexp(fraction, 53 - lost_bits)), exponent - 53 + lost_bits)


def best_first(scores):
    return sorted(scores, key=lambda item: (-round(scores[item], 9), id_order(item)))


class Side:
    """Compares the rows of {row: {column: rating}}: users, or items."""

    def __init__(self, rows, settings, bias_of, weighted=False):
        self.weighted = weighted
        self.rows, self.s, self.bias_of = rows, settings, bias_of
        self.columns = defaultdict(list)
        for row, ratings in rows.items():
            for column in ratings:
                self.columns[column].append(row)
        self.size = len(rows)
        self.guests = {}
        self.deviation = pstdev(r for ratings in rows.values() for r in ratings.values())
        for name in ("stats", "centered", "similarity", "similar"):
            setattr(self, name, cache(getattr(self, name)))

    def stats(self, row):
        values = list(self.rows[row].values())
        return (values[0], 0) if len(set(values)) == 1 else (fmean(values), pstdev(values))

    def baseline(self, row, column):
        """What is taken off, and what the rest is divided by."""
        if self.s.implicit:
            return 0, max(1, len(self.columns.get(column, []))) ** -self.s.popularity_discount
        if self.s.model == "hybrid" or self.s.normalize == "bias":
            return self.bias_of(row, column), 1
        if self.s.normalize == "none":
            return 0, 1
        mean, deviation = self.stats(row)
        return mean, (deviation or self.deviation or 1) if self.s.normalize == "zscore" else 1

    def centered(self, row):
        if self.s.implicit:
            return self.rows[row] if self.weighted else dict.fromkeys(self.rows[row], 1)
        parts = {column: self.baseline(row, column) for column in self.rows[row]}
        return {c: (self.rows[row][c] - base) / spread for c, (base, spread) in parts.items()}

    def similarity(self, a, b):
        shared = [column for column in self.rows[a] if column in self.rows[b]]
        if a == b or len(shared) < self.s.min_overlap:
            return None
        value = getattr(self, self.s.similarity)(a, b, shared)
        if value is None:
            return None
        value *= len(shared) / (len(shared) + self.s.shrinkage)
        is_unscaled = self.s.similarity == "msd" or self.s.item_discount or self.s.asymmetry
        return significant(value, 14) if is_unscaled else round(value, 12)

    def cosine(self, a, b, shared):
        x, y = self.centered(a), self.centered(b)
        norm_x, norm_y = math.hypot(*x.values()), math.hypot(*y.values())
        if min(norm_x, norm_y) <= 1e-9:
            return None
        rarity = [(len(self.columns[c]) / self.size) ** -self.s.item_discount for c in shared]
        product = math.fsum(w * x[c] * y[c] for w, c in zip(rarity, shared, strict=True))
        return product / (norm_x ** (1 - self.s.asymmetry) * norm_y ** (1 + self.s.asymmetry))

    def pearson(self, a, b, shared):
        x, y = ([self.rows[row][c] for c in shared] for row in (a, b))
        if len(set(x)) == 1 or len(set(y)) == 1:
            return None
        mean_x, mean_y = fmean(x), fmean(y)
        covariance = fmean((p - mean_x) * (q - mean_y) for p, q in zip(x, y, strict=True))
        return covariance / (pstdev(x) * pstdev(y))

    def msd(self, a, b, shared):
        return 1 / (1 + fmean((self.rows[a][c] - self.rows[b][c]) ** 2 for c in shared))

    def jaccard(self, a, b, shared):
        return len(shared) / len(self.rows[a].keys() | self.rows[b].keys())

    def nearest(self, row, others):
        values = {other: self.similarity(row, other) for other in others}
        near = [o for o, v in values.items() if v is not None and v > self.s.min_similarity]
        return sorted(near, key=lambda other: (-values[other], id_order(other)))

    def similar(self, row):
        return set(self.nearest(row, self.rows)[: self.s.neighbors])

    def vote(self, row, column):
        if column is not None:
            return self.centered(row)[column]
        if self.s.implicit:
            return self.guests[row] if self.weighted else 1
        base, spread = self.baseline(row, None)
        return (self.guests[row] - base) / spread

    def offset(self, row, column):
        if row not in self.rows:
            return None
        raters = self.columns.get(column, []) if column is not None else self.guests
        if self.s.neighborhood == "overall":
            raters = [other for other in raters if other in self.similar(row)]
        neighbors = self.nearest(row, raters)[: self.s.neighbors]
        if len(neighbors) < self.s.min_neighbors:
            return None
        weights = {other: self.similarity(row, other) ** self.s.amplify for other in neighbors}
        total = sum(weight * self.vote(other, column) for other, weight in weights.items())
        divisor = 1 if self.s.implicit else sum(map(abs, weights.values())) + self.s.offset_damping
        return total / divisor if divisor else None

    def score(self, row, column):
        offset = self.offset(row, column)
        if offset is None:
            return None
        base, spread = self.baseline(row, column)
        return base + spread * offset


class Reference:
    def __init__(self, ratings, settings):
        self.s = settings
        self.users, self.items = defaultdict(dict), defaultdict(dict)
        for user, item, rating in ratings:
            self.users[user][item] = self.items[item][user] = rating
        self.users, self.items = dict(self.users), dict(self.items)
        values = [rating for _, _, rating in ratings]
        self.mean, self.lowest, self.highest = fmean(values), min(values), max(values)
        self.item_bias = {
            item: sum(r - self.mean for r in rated.values()) / (len(rated) + settings.damping)
            for item, rated in self.items.items()
        }
        self.user_bias = {user: self.bias_in(rated) for user, rated in self.users.items()}
        self.by_users = Side(self.users, settings, self.bias)
        self.by_items = Side(self.items, settings, lambda item, user: self.bias(user, item))

    def bias_in(self, rated):
        residuals = [r - self.mean - self.item_bias[item] for item, r in rated.items()]
        return sum(residuals) / (len(rated) + self.s.damping)

    def add_newcomer(self, rated):
        """As user None, whose ratings change nothing that was learned from the others."""
        self.users[None] = self.by_items.guests = rated
        self.user_bias[None] = self.bias_in(rated)

    def bias(self, user, item):
        return self.mean + self.item_bias.get(item, 0) + self.user_bias.get(user, 0)

    def model_score(self, user, item):
        match self.s.model:
            case "user":
                return self.by_users.score(user, item)
            case "item":
                return self.by_items.score(item, user)
            case "bias":
                return self.bias(user, item)
            case "popular":
                return len(self.items[item]) if item in self.items else None
        return (
            self.bias(user, item)
            + self.s.user_weight * (self.by_users.offset(user, item) or 0)
            + self.s.item_weight * (self.by_items.offset(item, user) or 0)
        )

    def score(self, user, item):
        score = self.model_score(user, item)
        return self.bias(user, item) if score is None and self.s.fallback == "bias" else score

    def prediction(self, user, item):
        score = self.score(user, item)
        if score is None or self.s.implicit or self.s.model == "popular":
            return None
        return min(max(score, self.lowest), self.highest)

    def recommend(self, user, n=10, allowed=None):
        unrated = [item for item in self.items if item not in self.users.get(user, ())]
        scores = {i: s for i in unrated if (s := self.model_score(user, i)) is not None}
        ranked = best_first(scores)
        if self.s.fallback == "bias":
            filling = {item: self.bias(user, item) for item in unrated if item not in scores}
            ranked += best_first(filling)
            scores |= filling
        if self.s.blend:
            personal = worth(ranked)
            popular = worth(best_first({item: len(self.items[item]) for item in unrated}))
            w = self.s.blend_weight
            scores = {i: w * personal.get(i, 0) + (1 - w) * popular[i] for i in unrated}
            ranked = best_first(scores)
        return [(item, scores[item]) for item in ranked if allowed is None or item in allowed][:n]


def worth(ranked):
    return {item: 1 - place / max(1, len(ranked) - 1) for place, item in enumerate(ranked)}
