"""The measured shape of the data, from which plans are chosen."""

from typing import NamedTuple


class Shape(NamedTuple):
    users: int
    items: int
    ratings: int
    user_meetings: int
    """Rows of the self-join that compares all users: the sum of the items' squared counts."""
    item_meetings: int
    most_raters: int
    most_rated: int
    named_items: int
    """At least as many as are rated, or are in the table `items`."""

    def count(self, side: str) -> int:
        return self.users if side == "user" else self.items

    def meetings(self, side: str) -> float:
        """How many rows one rating brings to the self-join that compares users, or items."""
        return (self.user_meetings if side == "user" else self.item_meetings) / self.ratings

    def candidates(self, side: str) -> float:
        """About how many a typical vote's pair has: those of its voters who meet the asker."""
        meetings = self.meetings(side)
        return meetings * min(1, meetings * self.ratings / self.count(side) ** 2)

    def meet_densely(self, side: str) -> bool:
        """Whether two users, or two items, meet often enough to repay an array for their sums."""
        return self.meetings(side) * self.ratings > 3 * self.count(side) ** 2

    def rounded(self) -> "Shape":
        """Up to four bits, so that a few new events do not call for a new plan."""
        steps = (1 << max(0, value.bit_length() - 4) for value in self)
        return Shape(*(max(1, -(-value // by) * by) for value, by in zip(self, steps, strict=True)))
