"""Lengths of time as people type them, such as 90s or 180d."""

import math
import re

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}


def seconds(text: object, units: tuple[str, ...]) -> float | None:
    """None unless it is a positive number with one of the units, among which may be none."""
    parts = re.fullmatch(
        r"((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]?)", str(text).strip().lower()
    )
    if not parts or parts[2] not in units:
        return None
    length = float(parts[1]) * _SECONDS[parts[2]]
    return length if 0 < length < math.inf else None
