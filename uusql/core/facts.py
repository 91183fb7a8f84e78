"""What the SQL must know about how the data is stored."""

from dataclasses import dataclass

from uusql.core.wording import Note

RATING_COLUMNS = ("user_id", "item_id", "rating", "rated_at")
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

    def type_changes(self, new: "Facts") -> list[Note]:
        """A note for each id column whose type differs in `new`."""
        kinds = {
            "user": (self.text_users, new.text_users),
            "item": (self.text_items, new.text_items),
        }
        return [
            Note("ids_now_text" if now else "ids_now_integers", kind=kind)
            for kind, (before, now) in kinds.items()
            if before != now
        ]
