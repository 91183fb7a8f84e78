"""What a plan must know of the engine that will run it."""

from typing import NamedTuple


class Traits(NamedTuple):
    takes_codes: bool = False
    """Whether to plan on dense codes, and with the shortcuts that rest on them."""
    has_heaps: bool = False
    """Whether the n-th highest value of a group is quicker to find than the group is to sort."""
    stores_freely: bool = False
    """Whether a table of any size costs less to keep than to make again."""
