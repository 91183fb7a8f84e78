"""Tells a title from the lists or baskets below it, which have no header to mark their start."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from uusql.core.errors import InputError, UsageError

_MOST_LINES = 4
_TOKEN = re.compile(r'[^\s,;|:"]+')
_CELL = re.compile(r'[^\t\r\n,;|"]+')

Lists = Callable[[], Iterable[tuple[int, str, list[str]]]]
"""Reads the file again, for each list's line, id and items."""


def title_lines(head: list[str], ignored: Sequence[str], label: str) -> list[int]:
    """The numbers of the opening lines that are surely titles, or that the user leaves out."""
    filled = {number: line for number, line in enumerate(head, 1) if _TOKEN.search(line)}
    numbers, lines = list(filled), list(filled.values())
    count = 0
    for start in ignored:
        opening = [line.lstrip(' \t,;|"').startswith(start) for line in lines[:_MOST_LINES]]
        if not any(opening):
            raise UsageError("no_title_to_ignore", label=label, name=start)
        count = max(count, opening.index(True) + 1)
    for end in range(count + 1, min(_MOST_LINES + 1, len(lines) - 1)):
        above, below = lines[count:end], lines[end:]
        is_only_gap = numbers[end - 1] + 1 < numbers[end] == numbers[-1] - len(below) + 1
        if (is_only_gap and _share_nothing(above, below)) or _are_words_above_codes(above, below):
            return numbers[:end]
    return numbers[:count]


def _share_nothing(above: list[str], below: list[str]) -> bool:
    is_spaced = all(len(_CELL.findall(line)) == 1 for line in below)
    part = _TOKEN if is_spaced else _CELL
    one, other = ({*map(str.strip, part.findall("\n".join(each)))} for each in (above, below))
    return any(map(_is_word, one)) and not one & other


def _are_words_above_codes(above: list[str], below: list[str]) -> bool:
    def share_of_words(line: str) -> float:
        tokens = _TOKEN.findall(line)
        return sum(map(_is_word, tokens)) / len(tokens)

    return min(map(share_of_words, above)) >= 0.5 and not any(map(share_of_words, below))


def _is_word(text: str) -> bool:
    return any(token.isalpha() for token in _TOKEN.findall(text))


def _first(lists: Lists) -> tuple[int, list[str], list[str]]:
    """The first list's line, all of its cells, and those that are items."""
    line, owner, items = next(iter(lists()), (0, "", []))
    return line, [owner, *items] if owner else items, items


def refuse_count_line(lists: Lists, label: str) -> None:
    """Some formats open with the number of their lines, and perhaps of their items."""
    line, cells, items = _first(lists)
    if items and len(cells) <= 3 and all(map(str.isdecimal, cells)):
        below = sum(1 for _ in lists()) - 1
        if below > 3 and cells[0] == str(below):
            raise InputError("maybe_count_line", label=label, line=line, text=cells[0])


def refuse_possible_title(lists: Lists, label: str, *, is_spaced: bool) -> None:
    """Among items that are words, a title shows only in that no other line has any part of it."""
    line, cells, items = _first(lists)
    is_phrase = is_spaced or len(cells) == 1 or any(" " in cell for cell in cells)
    if not (items and is_phrase and any(map(_is_word, items))):
        return
    if any(at != line and not set(items).isdisjoint(others) for at, _, others in lists()):
        return
    counts = Counter(item for _, _, others in lists() for item in set(others))
    linked = [any(counts[item] > 1 for item in others) for _, _, others in lists()][1:]
    if len(linked) > 2 and sum(linked) >= 2 / 3 * len(linked):
        raise InputError("maybe_title", label=label, line=line, text=cells[0][:60])
