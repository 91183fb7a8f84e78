"""Turns options that list several values into the distinct models that they stand for."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.wording import Note
from uusql.models.setting import parse_duration
from uusql.models.settings import (
    PRESETS,
    Settings,
    all_settings,
    checked,
    layered,
    resolve,
    setting_name,
)
from uusql.store.meta import Meta

MOST_COMBINATIONS = 500

Options = dict[str, Any]


@dataclass(frozen=True)
class Grid:
    combinations: dict[Settings, Options]
    """The options that give each distinct model."""
    varied: list[str]
    refusals: list[UsageError]
    """Of the combinations that make no sense."""
    notes: list[Note]


def axes_of(options: Mapping[str, Any]) -> dict[str, list[Any]]:
    named = {setting_name(name): value for name, value in options.items() if value is not None}
    return {name: _values(name, value) for name, value in named.items()}


def make_grid(meta: Meta, axes: Mapping[str, list[Any]]) -> Grid:
    if (size := math.prod(map(len, axes.values()))) > MOST_COMBINATIONS:
        raise UsageError("grid_too_large", size=size, most=MOST_COMBINATIONS)
    combinations: dict[Settings, Options] = {}
    refusals, senseless = [], []
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        if chosen.get("model") in PRESETS:
            if "preset" in chosen:
                raise UsageError("preset_twice", value=chosen["model"])
            chosen["preset"] = chosen.pop("model")
        try:
            settings = meta.settings(**chosen)
        except UsageError as error:
            refusals.append(error)
            try:  # in a grid over models, an option need not apply to all of them
                stored = layered(meta.stored_settings, chosen)
                settings = resolve(stored, {}, has_ratings=meta.facts.has_ratings)
            except UsageError:
                senseless.append(error)
                continue
        applied = {k: v for k, v in chosen.items() if k == "preset" or settings[k] == v}
        combinations.setdefault(settings, applied | ({"blend": True} if settings.blend else {}))
    if len(refusals) == size:
        raise refusals[0]
    varied = [name for name, values in axes.items() if len(values) > 1]
    skipped = size - len(combinations)
    notes = [Note("combinations_left_out", count=skipped)] * bool(skipped)
    return Grid(combinations, varied, senseless, notes)


def shown(options: Options, name: str) -> Any:
    """An option's value. A preset may have been given as a model."""
    return options.get(name, options.get("preset") if name == "model" else None)


def _values(name: str, value: Any) -> list[Any]:
    setting = all_settings().get(name)
    has_commas = setting and setting.parse not in (None, parse_duration)
    if isinstance(value, str):
        value = [value] if has_commas else value.split(",")
    elif isinstance(value, Mapping) or not isinstance(value, Iterable):
        value = [value]
    values = [_checked(name, each) for each in value]
    if not values:
        raise UsageError("no_values", name=name)
    return list(dict.fromkeys(values))


def _checked(name: str, value: Any) -> Any:
    is_preset = name == "model" and str(value).strip().lower() in PRESETS
    return checked("preset" if is_preset else name, value)
