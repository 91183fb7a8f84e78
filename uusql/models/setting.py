"""One setting: its default, the values that it takes, and what it needs of the others."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from uusql.core import durations
from uusql.core.errors import UsageError


@dataclass(frozen=True)
class Need:
    """What the other settings must be for a setting to have any effect."""

    code: str
    """Of the message that says so."""
    met: Callable[[Any], bool]


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    help: str
    needs: tuple[Need, ...] = ()
    choices: tuple[str, ...] = ()
    within: tuple[float, float] = (0, 10**6)
    parse: Callable[[str, Any], Any] | None = None
    """For text with a form of its own: checks it, and returns it as it is stored."""
    form: str = ""
    """That form, as help shows it."""
    panel: str = "Model"

    def checked(self, value: Any) -> Any:
        """The value in the setting's own type. Text is accepted, as the command line gives it."""
        text = str(value).strip().lower()
        if self.parse:
            return "none" if text in ("none", "") else self.parse(self.name, value)
        if self.choices:
            return one_of(self.name, value, self.choices)
        if isinstance(self.default, bool):
            return as_bool(self.name, value)
        low, high = self.within
        whole, number = isinstance(self.default, int), _number(text)
        if not low <= number <= high or (whole and not number.is_integer()):
            code = "not_a_whole_number_within" if whole else "not_a_number_within"
            raise UsageError(code, name=self.name, low=low, high=high, value=value)
        return int(number) if whole else number


def as_bool(name: str, value: Any) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "on", "yes", "1", "false", "off", "no", "0"):
        raise UsageError("not_true_or_false", name=name, value=value)
    return text in ("true", "on", "yes", "1")


def one_of(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if (text := str(value).strip().lower()) not in choices:
        raise UsageError("not_a_choice", name=name, choices=choices, value=value)
    return text


def days(duration: str) -> float:
    return (durations.seconds(duration, ("h", "d", "w", "y")) or 0) / 86400


def parse_duration(name: str, value: Any) -> str:
    text = re.sub(r"\s", "", str(value).lower())
    if not days(text):
        raise UsageError("not_a_duration", name=name, value=value)
    return text


def assignments(text: str) -> dict[str, float]:
    """`a=1,b=5` as names with numbers."""
    pairs = (each.rpartition("=") for each in text.split(",") if text != "none")
    return {name.strip(): _number(number) for name, _, number in pairs}


def parse_weights(name: str, value: Any) -> str:
    text = _as_assignments(value)
    if not all(kind and 0 <= weight < math.inf for kind, weight in assignments(text).items()):
        raise UsageError("not_event_weights", name=name, value=value)
    return text


def parse_cap(name: str, value: Any) -> str:
    text = _as_assignments(value)
    (column, most), *others = assignments(text).items()
    if others or not (column and most >= 1 and most.is_integer()):
        raise UsageError("not_a_cap", name=name, value=value)
    return text


def parse_condition(name: str, value: Any) -> str:
    return str(value).replace("\0", "").strip()


def _as_assignments(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={number}" for name, number in value.items())
    return str(value).strip()


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
