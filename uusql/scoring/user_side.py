"""Finds the candidates that the user-user formulas need for a batch, and few others.

Choosing the k nearest raters costs far more than summing over them. So raters are fetched only
down to a cut in similarity, and for a top n only for the items whose ceiling gives them a chance.
"""

from uusql.engines.session import Session
from uusql.scoring.plan import Plan

# Below this many rows, narrowing costs more than it saves.
SMALL_BATCH = 300_000


class UserSide:
    """Works in a session that has the tables `users` and `own_ratings`."""

    def __init__(self, session: Session, users: int) -> None:
        self.session = session
        self.users = users
        self._similarities = ""

    def narrow(self, plan: Plan) -> tuple[str, ...]:
        """Make tables for some of the model's steps, and return their names."""
        if not plan.uses_users or plan.settings.neighborhood == "overall":
            return ()
        if self.users * plan.stage.sizes.ratings < SMALL_BATCH:
            return ()
        self.plan = plan
        similarities = plan.sql("similar_users")
        if similarities != self._similarities:  # settings being compared may share them
            self.session.temporary("similar_users", similarities)
            self._similarities = similarities
        self._make("cuts", "cuts")

        if plan.can_prune:
            self._make("bounds", "bounds")
            self._fetch("wanted_seeds", first=True)
            self._fetch("wanted_survivors")
        elif plan.goal.n is None:
            self._fetch("wanted_pairs", first=True)
        else:  # every item: quicker by way of the neighbors than of each item's raters
            self._make("candidates", "deep_ratings")
            self._make("wanted", "wanted_pairs")
            self._deepen()
        return ("candidates",)

    def _sql(self, step: str) -> str:
        return self.plan.sql(step, "similar_users", "candidates")

    def _make(self, table: str, step: str) -> int:
        return self.session.temporary(table, self._sql(step))

    def _fetch(self, wanted: str, *, first: bool = False) -> None:
        """Give each wanted pair its k nearest raters, or all that it has."""
        count = self._make("wanted", wanted)
        if first:
            self._make("candidates", "wanted_candidates")
        elif count:
            self._add()
        if count:
            self._deepen()

    def _deepen(self) -> None:
        while self._make("wanted", "wanted_again"):
            self._add()

    def _add(self) -> None:
        self.session.rows(f"INSERT INTO candidates {self._sql('wanted_candidates')}")
