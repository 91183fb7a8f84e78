"""What a family of models declares. Nothing else tests a model's name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from uusql.core.shape import Shape
from uusql.graph.quoting import Sql
from uusql.graph.steps import Step
from uusql.models.setting import Setting


@dataclass(frozen=True)
class Side:
    """A neighborhood among users, or among items, by the names of its steps."""

    name: str
    steps: Mapping[str, str]
    can_cut: bool = True
    """Whether its similarities are positive, so that the far candidates can be cut off."""

    @property
    def me(self) -> str:
        return f"{self.name}_id"

    @property
    def other(self) -> str:
        return "item_id" if self.name == "user" else "user_id"


class Leaders(NamedTuple):
    """Of some step only the rows with the n highest values count, for each user or item."""

    measure: str
    n: int | Sql


class Goal(NamedTuple):
    """What `tune` searches for."""

    predicts: bool
    """Predictions of ratings, or else lists."""
    dated: bool
    repeats: bool


@dataclass(frozen=True)
class Pass:
    """A step of a fit, which is made for one block of the items in `column` at a time."""

    step: str
    column: str
    label: str
    leaders: Mapping[str, Leaders] = field(default_factory=dict)
    most_rows: int = 0
    """For each item, where that is fewer than there are items."""
    read_by: str = ""
    """The column by which lists look its rows up."""
    is_large: bool = False
    """Where tables take memory, each later pass makes its own block of this step instead."""


class Family:
    """A subclass needs a name, a help text, and `steps`. The rest has safe defaults.

    Each method takes the settings in effect.
    """

    name: ClassVar[str]
    help: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]] = ()
    """Those that it follows, besides the ones that every list follows."""
    defaults: ClassVar[Mapping[str, Any]] = {}
    """Where its own differ from a setting's."""
    needs_history: ClassVar[bool] = True
    """Whether a user without ratings is beyond it."""
    is_baseline: ClassVar[bool] = False
    """Chosen for one command, it leaves out the event settings stored for another model."""
    filling: ClassVar[str] = ""
    """The step by which it fills other models' gaps, where it can be a fallback. That step puts
    the items in the same order for every user."""
    fitted: ClassVar[str] = ""
    """The step that `train` stores as a table, if it has one. It has an item's rows apart."""
    fitted_by: ClassVar[tuple[str, ...]] = ()
    """The settings that this step depends on."""

    def steps(self, s: Any) -> dict[str, Step]:
        """Among them the one that scores, with the key user_id, item_id and the columns score,
        neighbors and baseline."""
        raise NotImplementedError

    def scores(self, s: Any) -> str:
        """The name of the step that scores."""
        return f"{self.name}_scores"

    def predicts(self, s: Any) -> bool:
        """Whether a score is an estimate of a rating."""
        return False

    def check(self, s: Any) -> None:
        """Refuse settings that make no sense together."""

    def implied(self, s: Any) -> dict[str, Any]:
        """Settings that it does not follow but agrees with, so that giving them is no error."""
        return {}

    def for_events(self, *, dated: bool) -> dict[str, Any]:
        """The settings that a new database of events stores, if this is the family for that."""
        return {}

    # Its explanation

    def contributions(self, s: Any) -> dict[str, str]:
        """Steps with the columns of sql/neighborhood/contributions.sql, whose rows add up to the
        score less its baseline. With each comes the first of the steps that it takes for stock."""
        return {}

    def start(self, s: Any) -> str:
        """What the baseline is, in a few words."""
        return "the model's score"

    def headings(self, s: Any) -> dict[str, str]:
        """Its own words for columns of the contributions. An empty one leaves the column out."""
        return {}

    def shows_biases(self, s: Any) -> bool:
        return False

    def gaps(self, s: Any) -> str:
        """A step with the `reason` why a known user has no score for a known item."""
        return ""

    def needs_varied_ratings(self, s: Any) -> bool:
        """Whether a user whose ratings are all equal gets no score."""
        return False

    def similarities(self, s: Any, side: str) -> str:
        """The step by which it compares users, or items, if it does."""
        return ""

    # Its shortcuts

    def dense_codes(self, s: Any) -> bool:
        """Whether its SQL uses ids only to join and to order, so that codes can stand in."""
        return False

    def sides(self, s: Any) -> tuple[Side, ...]:
        """The neighborhoods whose candidates are sought for each pair of a user and an item."""
        return ()

    def has_ceilings(self, s: Any) -> bool:
        """Whether its score rises with the offsets of those sides, which sql/plans/pruning/
        bounds."""
        return False

    def ranks_alike(self, s: Any) -> bool:
        """Whether it puts the items in the same order for every user."""
        return False

    def background(self, s: Any) -> str:
        """The step that alone scores the pairs which no side has an offset for, if one does. It
        reads `user_item_pairs`, and puts the items in the same order for every user."""
        return ""

    def nearest_only(self, s: Any) -> dict[str, tuple[str, int]]:
        """Steps that read only so many of each user's rows of another, the most similar."""
        return {}

    def passes(self, s: Any) -> list[Pass]:
        """How to fit its stored step, which the last one makes."""
        return [Pass(self.fitted, "item_id", "Fitting weights")]

    def rows(self, s: Any, shape: Shape) -> tuple[float, float]:
        """About how many rows a list takes for each of the user's ratings, and at most."""
        return shape.items, shape.items

    def is_light(self, s: Any) -> bool:
        """Whether one list is a small query however large the data is."""
        return False

    # What `tune` tries

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        """The settings to start from, and then changes to try on top of the best so far.

        One that makes no sense for the data or the goal is passed over.
        """
        return [{}]


FAMILIES: dict[str, Family] = {}


def register(*families: Family) -> None:
    """Make families known to every command. The first ever registered is the default."""
    FAMILIES.update({family.name: family for family in families})
