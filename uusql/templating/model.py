"""Wires the formulas of sql/model/ together for given settings.

A step named `own_...` holds the rows of those who are asked about, and one named `swapped_...`
is the same template run on ratings with users and items swapped.
"""

from dataclasses import asdict
from typing import Any

from uusql.core.facts import Facts
from uusql.graph.quoting import Sql
from uusql.settings import Settings
from uusql.templating.graph import Alias, Graph, Node, Step, copies

_PER_USER = ("user_means", "user_biases", "centered_ratings", "user_norms")
OWN_BASELINES = {name: f"own_{name}" for name in ("user_means", "user_biases", "item_biases")}


def model(settings: Settings, facts: Facts, dialect: str = "duckdb") -> Graph:
    """Every step, for all users."""
    nodes: dict[str, Node] = {
        "current_ratings": Sql("current_ratings"),
        "items": Sql("items"),
        "overall": Step("model/overall"),
        "item_biases": Step("model/item_biases"),
        "user_biases": Step("model/user_biases"),
        "scale": Step("model/stated_scale") if facts.scale else Alias("overall"),
        "users": Alias("user_means"),
        "own_ratings": Alias("current_ratings"),
        "pairs": Step("model/pairs"),
    }
    side = _side(settings)
    nodes |= side | _swapped(side, facts) | _scores(settings) | _lists(settings)
    values = asdict(settings) | asdict(facts)
    values |= {
        "k": settings.neighbors,
        "baseline": settings.baseline,
        "predicts": settings.predicts,
        "has_fallback": settings.fallback != "none",
    }
    return Graph(nodes, values, dialect)


def for_askers(graph: Graph, users: Node, ratings: Node | None = None) -> Graph:
    """Narrow the model to some users, who may bring ratings that are not in the database."""
    own = copies(graph.nodes, "own_", _PER_USER, {"current_ratings": "own_ratings"})
    narrowed = graph.using(
        **own,
        users=users,
        own_ratings=ratings or only("current_ratings", "user_id", "users"),
        # On the swapped side the askers' ratings are the votes, and only their items can be near.
        swapped_own_ratings=Step("model/swapped/ratings", {"current_ratings": "own_ratings"}),
        swapped_own_item_biases=Step(
            "model/swapped/item_biases", {"user_biases": "own_user_biases"}
        ),
        swapped_other_centered_ratings=only(
            "swapped_centered_ratings", "user_id", "swapped_own_ratings"
        ),
    )
    votes = graph.nodes["swapped_centered_ratings"]
    assert isinstance(votes, Step)
    inputs = {"current_ratings": "swapped_own_ratings", "item_biases": "swapped_own_item_biases"}
    return narrowed.using(swapped_votes=Step(votes.template, {**votes.inputs, **inputs}))


def for_pairs(graph: Graph, asked_pairs: Node) -> Graph:
    """Narrow the model further, to the items of some pairs."""
    return graph.using(
        asked_pairs=asked_pairs,
        pairs=Step("asked/pairs"),
        votes=only("centered_ratings", "item_id", "pairs"),
        swapped_own_centered_ratings=only(
            "swapped_centered_ratings", "user_id", "pairs", "item_id"
        ),
    )


def for_items(graph: Graph, allowed: Node) -> Graph:
    """Keep only some items in each list, before it is ranked and cut."""
    return graph.using(allowed_items=allowed, listed=only("eligible", "item_id", "allowed_items"))


def only(source: str, key: str, wanted: str, wanted_key: str | None = None) -> Step:
    values = {"key": Sql(key), "wanted_key": Sql(wanted_key or key)}
    return Step("asked/only", {"source": source, "wanted": wanted}, values)


def _side(settings: Settings) -> dict[str, Node]:
    """From ratings to the scores of one neighborhood."""
    centered = "model/implicit/centered_ratings" if settings.implicit else "model/centered_ratings"
    return {
        "user_means": Step("model/user_means"),
        "item_popularity": Step("model/item_popularity"),
        "centered_ratings": Step(centered, inline=True),
        "user_norms": Step("model/user_norms"),
        **{f"own_{name}": Alias(name) for name in (*_PER_USER, "item_biases")},
        "other_centered_ratings": Alias("centered_ratings"),
        "discounted_ratings": Step("model/implicit/discounted_ratings", inline=True),
        "shared_ratings": Step(
            "model/shared_ratings",
            {"own_centered_ratings": "discounted_ratings"} if settings.item_discount else {},
        ),
        "raw_similarities": Step(f"model/similarities/{settings.similarity}"),
        "user_similarities": Step("model/user_similarities"),
        "similar_users": Step("model/similar_users"),
        "votes": Alias("centered_ratings"),
        "candidates": Step("model/candidates"),
        "neighbors": Step("model/neighbors"),
        "offsets": Step("model/offsets"),
        "neighborhood_scores": Step("model/scores/neighborhood", OWN_BASELINES),
    }


def _swapped(side: dict[str, Node], facts: Facts) -> dict[str, Node]:
    inputs = {
        "current_ratings": "swapped_ratings",
        "user_biases": "swapped_user_biases",
        "item_biases": "swapped_item_biases",
    }
    roles: dict[str, Any] = {"text_users": facts.text_items, "text_items": facts.text_users}
    return {
        "swapped_ratings": Step("model/swapped/ratings", inline=True),
        "swapped_user_biases": Step("model/swapped/user_biases"),
        "swapped_item_biases": Step("model/swapped/item_biases"),
        **copies(side, "swapped_", side, inputs, **roles),
    }


def _scores(settings: Settings) -> dict[str, Node]:
    by_model: dict[str, Node] = {
        "user": Alias("neighborhood_scores"),
        "item": Step("model/scores/item"),
        "hybrid": Step("model/scores/hybrid"),
        "bias": Alias("bias_scores"),
        "popular": Alias("popular_scores"),
    }
    fallback = settings.fallback == "bias"
    return {
        "bias_scores": Step("model/scores/bias", OWN_BASELINES),
        "popular_scores": Step("model/scores/popular"),
        "model_scores": by_model[settings.model],
        "scores": Step("model/scores/fallback") if fallback else Alias("model_scores"),
        "predictions": Step("model/predictions"),
    }


def _lists(settings: Settings) -> dict[str, Node]:
    fallback = settings.fallback == "bias"

    def ranks(listed: str, fallback_last: bool) -> Step:
        return Step("model/ranks", {"listed": listed}, {"fallback_last": fallback_last})

    return {
        "unrated": Step("model/unrated"),
        "personal_ranks": ranks("unrated", fallback),
        "personal_worth": Step("model/list_worth", {"ranks": "personal_ranks"}),
        "popular_unrated": Step("model/unrated", {"scores": "popular_scores"}),
        "popular_ranks": ranks("popular_unrated", False),
        "popular_worth": Step("model/list_worth", {"ranks": "popular_ranks"}),
        "blend": Step("model/blend"),
        "eligible": Alias("blend" if settings.blend else "unrated"),
        "listed": Alias("eligible"),
        "ranks": ranks("listed", fallback and not settings.blend),
    }
