"""The model's settings, validated once for the command line, Python, the views and Spark."""

import math
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any

from uusql.core.errors import UsageError


@dataclass(frozen=True)
class Need:
    """What the other settings must be for a setting to have any effect."""

    words: str
    met: Callable[["Settings"], bool]


NEIGHBORS = Need("--model user, item or hybrid", lambda s: s.model in ("user", "item", "hybrid"))
ONE_SIDE = Need("--model user or item", lambda s: s.model in ("user", "item"))
HYBRID = Need("--model hybrid", lambda s: s.model == "hybrid")
RATINGS = Need("ratings, not --implicit", lambda s: not s.implicit)
TOUCHES = Need("--implicit and --model user", lambda s: s.implicit and s.model == "user")
COSINE = Need("--similarity cosine", lambda s: s.similarity == "cosine")


def _setting(
    default: Any,
    help: str,
    *needs: Need,
    choices: tuple[str, ...] = (),
    within: tuple[float, float] = (0, 10**6),
) -> Any:
    facts = {"help": help, "needs": needs, "choices": choices, "within": within}
    return field(default=default, metadata=facts)


@dataclass(frozen=True)
class Settings:
    """Everything that decides a score. The defaults are the classic user-user model."""

    model: str = _setting(
        "user", "What scores an item.", choices=("user", "item", "hybrid", "bias", "popular")
    )
    neighbors: int = _setting(30, "Most neighbors per score.", NEIGHBORS, within=(1, 10**9))
    min_neighbors: int = _setting(2, "Fewest neighbors per score.", NEIGHBORS, within=(1, 10**9))
    min_similarity: float = _setting(
        0.0, "Neighbors lie strictly above this.", NEIGHBORS, within=(-1, 1)
    )
    similarity: str = _setting(
        "cosine",
        "How two users, or two items, are compared.",
        NEIGHBORS,
        choices=("cosine", "pearson", "msd", "jaccard"),
    )
    normalize: str = _setting(
        "mean",
        "What is taken off ratings before averaging, and put back after.",
        ONE_SIDE,
        RATINGS,
        choices=("mean", "zscore", "bias", "none"),
    )
    min_overlap: int = _setting(1, "Fewest shared items.", NEIGHBORS, within=(1, 10**9))
    shrinkage: float = _setting(
        0.0, "With n shared items, similarity is multiplied by n/(n + this).", NEIGHBORS
    )
    damping: float = _setting(5.0, "Pulls the biases of rare users and items towards 0.", RATINGS)
    fallback: str = _setting(
        "none",
        "What answers where the model has no score.",
        ONE_SIDE,
        RATINGS,
        choices=("none", "bias"),
    )
    blend: bool = _setting(
        False,
        "Blend each list with popularity.",
        Need("a model other than popular", lambda s: s.model != "popular"),
    )
    blend_weight: float = _setting(0.9, "The personal share of the blend.", within=(0, 1))
    implicit: bool = _setting(False, "Use only who touched what.")
    offset_damping: float = _setting(
        0.0, "Added to the sum of weights, so that weak neighbors move less.", NEIGHBORS, RATINGS
    )
    user_weight: float = _setting(0.55, "Weight of the user side.", HYBRID, within=(0, 10))
    item_weight: float = _setting(0.7, "Weight of the item side.", HYBRID, within=(0, 10))
    neighborhood: str = _setting(
        "per-item",
        "Choose the nearest users among each item's raters, or once overall.",
        TOUCHES,
        choices=("per-item", "overall"),
    )
    item_discount: float = _setting(
        0.0, "Makes shared popular items count less.", TOUCHES, COSINE, within=(0, 2)
    )
    asymmetry: float = _setting(
        0.0, "Makes very active neighbors count less.", TOUCHES, COSINE, within=(0, 1)
    )
    amplify: float = _setting(1.0, "Raise similarities to this power.", TOUCHES, within=(0.1, 8))
    popularity_discount: float = _setting(
        0.0, "Divide scores by the item's popularity to this power.", TOUCHES, within=(0, 1)
    )

    @property
    def predicts(self) -> bool:
        """Whether a score is an estimate of a rating."""
        return not self.implicit and self.model != "popular"

    @property
    def needs_history(self) -> bool:
        """Whether a user without ratings is beyond this model."""
        return ONE_SIDE.met(self) and self.fallback == "none"

    @property
    def baseline(self) -> str:
        """The normalization in effect."""
        return "none" if self.implicit else "bias" if self.model == "hybrid" else self.normalize


FIELDS: dict[str, Field[Any]] = {each.name: each for each in fields(Settings)}
# The settings that exist because a preset needs them.
PRESET_PARTS = tuple(FIELDS)[tuple(FIELDS).index("offset_damping") :]

PRESETS: dict[str, dict[str, Any]] = {
    "accurate": {
        "model": "hybrid",
        "min_neighbors": 1,
        "shrinkage": 50.0,
        "offset_damping": 0.2,
        "user_weight": 0.6,
        "item_weight": 1.0,
    },
    "top-n": {
        "implicit": True,
        "neighbors": 100,
        "min_neighbors": 1,
        "neighborhood": "overall",
        "item_discount": 0.4,
        "asymmetry": 0.5,
        "amplify": 2.5,
        "popularity_discount": 0.2,
    },
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def setting_name(text: str) -> str:
    """The field that `k`, `min-neighbors` or `min_neighbors` stands for."""
    name = text.lstrip("-").replace("-", "_")
    name = "neighbors" if name == "k" else name
    if name not in FIELDS and name != "preset":
        raise UsageError(f"no setting is called {text!r}; there are: preset, {', '.join(FIELDS)}")
    return name


def checked(name: str, value: Any) -> Any:
    """The value in the setting's own type. Text is accepted, as the command line gives it."""
    presets: Mapping[str, Any] = {"choices": tuple(PRESETS)}
    facts = FIELDS[name].metadata if name in FIELDS else presets
    text = str(value).strip().lower()
    if facts["choices"]:
        if text in facts["choices"]:
            return text
        wanted = "one of " + ", ".join(facts["choices"])
    elif FIELDS[name].type is bool:
        if text in ("true", "on", "yes", "1", "false", "off", "no", "0"):
            return text in ("true", "on", "yes", "1")
        wanted = "true or false"
    else:
        low, high = facts["within"]
        whole = FIELDS[name].type is int
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if low <= number <= high and (number.is_integer() or not whole):
            return int(number) if whole else number
        wanted = f"a {'whole ' if whole else ''}number from {low:,} to {high:,}"
    raise UsageError(f"{flag(name)} must be {wanted}, not {value!r}")


def normalized(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options under their field names and in their own types, without those that are None."""
    named = {setting_name(name): value for name, value in options.items()}
    return {name: checked(name, value) for name, value in named.items() if value is not None}


def layered(stored: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """An option beats a preset, which replaces all that is stored but the blend."""
    given = normalized(options)
    if "preset" in given:
        blend = {name: stored[name] for name in ("blend", "blend_weight") if name in stored}
        stored = blend | PRESETS[given.pop("preset")]
    return {**stored, **given}


def resolve(
    stored: Mapping[str, Any], options: Mapping[str, Any], *, has_ratings: bool = True
) -> Settings:
    """The settings in effect. An option that would have no effect is refused by name."""
    given = normalized(options)
    if "blend_weight" in given and not given.setdefault("blend", True):
        raise UsageError("--blend-weight makes no sense with --no-blend")
    values = layered(stored, given)
    if not has_ratings and not values.setdefault("implicit", True):
        raise UsageError("--no-implicit needs ratings, and this data has only who touched what")
    settings = Settings(**values)
    _refuse_conflicts(settings)

    idle: dict[str, Any] = {}
    for name, each in FIELDS.items():
        unmet = [need.words for need in each.metadata["needs"] if not need.met(settings)]
        if unmet:
            in_effect = settings.baseline if name == "normalize" else each.default
            if given.get(name, each.default) not in (each.default, in_effect):
                raise UsageError(f"{flag(name)} needs {unmet[0]}")
            idle[name] = each.default
    settings = replace(settings, **idle)
    if settings.min_neighbors > settings.neighbors:
        raise UsageError(
            f"--min-neighbors {settings.min_neighbors} is more than -k {settings.neighbors}, "
            "so nothing could be scored; lower --min-neighbors"
        )
    return settings


def _refuse_conflicts(settings: Settings) -> None:
    if not settings.implicit:
        return
    if settings.model in ("hybrid", "bias"):
        raise UsageError(f"--model {settings.model} needs ratings, not --implicit")
    if NEIGHBORS.met(settings) and settings.similarity in ("pearson", "msd"):
        raise UsageError(f"--similarity {settings.similarity} needs ratings, not --implicit")
