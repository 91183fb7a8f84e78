"""What the SQL must know about how the data is stored."""

from dataclasses import dataclass

EVENT_COLUMNS = ("quantity", "order_id", "event")


@dataclass(frozen=True)
class Facts:
    """Only what plain INSERTs and DELETEs cannot change, since the views are built on it."""

    text_users: bool = False
    text_items: bool = False
    scale: tuple[float, float] | None = None
    has_ratings: bool = True
    """False for a log of events, such as purchases or clicks."""
    event_columns: tuple[str, ...] = ()
    """Those of EVENT_COLUMNS that the table `ratings` has."""
