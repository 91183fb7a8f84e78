"""The settings in effect, validated once for the command line, Python, the views and Spark."""

from collections.abc import Iterator, Mapping
from typing import Any

from uusql.core.errors import UsageError
from uusql.models import lists
from uusql.models.family import FAMILIES, Family
from uusql.models.neighborhood import ACCURATE, TOP_N
from uusql.models.setting import Setting, one_of

PRESETS: dict[str, dict[str, Any]] = {
    "accurate": {"model": "hybrid", **ACCURATE},
    "top-n": TOP_N,
}
# These say what a list may hold, not how items are scored, so a preset leaves them alone.
_KEPT_BY_PRESETS = ("blend", "blend_weight", "repeats", "repeats_where", "max_per")
# Giving the first turns the second on.
_IMPLIES = {"blend_weight": "blend", "repeats_where": "repeats", "repeat_weight": "repeats"}


def all_settings() -> dict[str, Setting]:
    names = tuple(FAMILIES)
    model = Setting("model", names[0], "What scores an item.", choices=names)
    own = (setting for family in FAMILIES.values() for setting in family.settings)
    return {each.name: each for each in (model, *own, *lists.SETTINGS)}


class Settings(Mapping[str, Any]):
    """Everything that decides a score, as attributes or by name. It cannot be changed.

    The defaults are the classic user-user model.
    """

    def __init__(self, **values: Any) -> None:
        defaults = {name: each.default for name, each in all_settings().items()}
        family = FAMILIES[values.get("model", defaults["model"])]
        self.__dict__.update(defaults | dict(family.defaults) | values)

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"no setting is called {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("settings cannot be changed; Recommender.configure stores new ones")

    def __hash__(self) -> int:
        return hash(tuple(self.__dict__.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.__dict__ == other.__dict__

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{k}={v!r}' for k, v in self.changed.items())})"

    def but(self, **changes: Any) -> "Settings":
        return Settings(**self.__dict__ | changes)

    @property
    def defaults(self) -> "Settings":
        """The same model with nothing else changed."""
        return Settings(model=self.model)

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        usual = dict(self.defaults) | {"model": Settings().model}
        return {name: value for name, value in self.items() if value != usual[name]}

    @property
    def family(self) -> Family:
        return FAMILIES[self.model]

    @property
    def predicts(self) -> bool:
        """Whether a score is an estimate of a rating."""
        return self.family.predicts(self)

    @property
    def needs_history(self) -> bool:
        """Whether a user without ratings is beyond this model."""
        return self.family.needs_history and self.fallback == "none"


def setting_name(text: str) -> str:
    """The setting that `k`, `min-neighbors` or `min_neighbors` stands for."""
    name = text.lstrip("-").replace("-", "_")
    name = "neighbors" if name == "k" else name
    if name not in (names := ["preset", *all_settings()]):
        raise UsageError("no_such_setting", name=text, names=names)
    return name


def checked(name: str, value: Any) -> Any:
    if name == "preset":
        return one_of(name, value, tuple(PRESETS))
    return all_settings()[name].checked(value)


def normalized(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options under their settings' names and in their own types, without those that are None."""
    named = {setting_name(name): value for name, value in options.items() if value is not None}
    return {name: checked(name, value) for name, value in named.items()}


def layered(stored: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """An option beats a preset, which replaces the stored model."""
    given = normalized(options)
    if "preset" in given:
        kept = {name: stored[name] for name in _KEPT_BY_PRESETS if name in stored}
        stored = kept | PRESETS[given.pop("preset")]
    model = given.get("model")
    if model and model != stored.get("model") and FAMILIES[model].is_baseline:
        stored = {k: v for k, v in stored.items() if k not in ("recency", "trend", "half_life")}
    if given.get("repeats_where", "none") != "none":
        given.setdefault("repeats", True)
    return {**stored, **given}


def resolve(
    stored: Mapping[str, Any], options: Mapping[str, Any], *, has_ratings: bool = True
) -> Settings:
    """The settings in effect. An option that would have no effect is refused by name."""
    given = normalized(options)
    for name, implied in _IMPLIES.items():
        if given.get(name, "none") != "none" and not given.setdefault(implied, True):
            raise UsageError("contradicts", name=name, other=implied)
    values = layered(stored, given)
    if not has_ratings and not values.setdefault("implicit", True):
        raise UsageError("no_ratings_to_use")
    settings = Settings(**values)
    if settings.fallback == "bias" and not settings.predicts:
        if "fallback" in given:
            raise UsageError("bias_fallback_needs_predictions")
        settings = settings.but(fallback="none")

    family, defaults, every = settings.family, settings.defaults, all_settings()
    followed = {each.name for each in (every["model"], *family.settings, *lists.SETTINGS)}
    idle = {}
    for name in values:
        unmet = [need.code for need in every[name].needs if not need.met(settings)]
        if unmet or name not in followed:
            harmless = (defaults[name], family.implied(settings).get(name))
            if given.get(name, defaults[name]) not in harmless:
                raise _idle(name, unmet if name in followed else [])
            idle[name] = defaults[name]
    settings = settings.but(**idle)
    family.check(settings)
    return settings


def comparing(
    stored: Mapping[str, Any], options: Mapping[str, Any], side: str, by: str | None = None
) -> dict[str, Any]:
    """The options under which users, or items, are compared as the model would."""
    settings = resolve(stored, {name: options.get(name) for name in ("model", "preset")})
    if by is None and settings.family.similarities(settings, side):
        return dict(options)
    family = next(f for f in FAMILIES.values() if f.similarities(Settings(model=f.name), side))
    return {**options, "model": family.name}


def _idle(name: str, unmet: list[str]) -> UsageError:
    if unmet:
        return UsageError(unmet[0], name=name)
    follows = (each for each in FAMILIES.values() if name in (s.name for s in each.settings))
    return UsageError("needs_model", name=name, models=[each.name for each in follows])
