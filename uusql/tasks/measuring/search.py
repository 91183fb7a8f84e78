"""What `tune` tries without a grid: each family that suits the data, and then the best one's
variations, each on top of the best so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from uusql.core.errors import UsageError
from uusql.core.facts import Facts
from uusql.models import FAMILIES, events, lists
from uusql.models.family import Family, Goal
from uusql.models.settings import Settings
from uusql.plans.batches import rows_per_list
from uusql.store.meta import Meta
from uusql.tasks import checks
from uusql.tasks.measuring import entries
from uusql.tasks.measuring.evaluation import Data
from uusql.tasks.measuring.grid import Options

Trial = tuple[Settings, Options]


def kept(facts: Facts) -> set[str]:
    """The user's decisions about their lists and their data, which are no matter of accuracy."""
    names = {each.name for each in (*lists.SETTINGS, lists.REPEAT_WEIGHT, events.EVENT_WEIGHTS)}
    return names - {"implicit"} if facts.has_ratings else names


@dataclass
class Search:
    meta: Meta
    data: Data
    fixed: Options
    """What the user has given, which every trial keeps."""
    predicts: bool

    @cached_property
    def goal(self) -> Goal:
        repeats = self.meta.settings(**self.fixed).repeats
        return Goal(self.predicts, checks.is_dated(self.data.stored), repeats)

    def starts(self) -> dict[Settings, Options]:
        """The cheapest model first, and the baselines last. One is the model as it stands."""
        standing = self.meta.settings(**self.fixed)
        is_chosen = {"model", "preset"} & set(self.fixed)
        found = [self._trial({})]
        for family in [standing.family] if is_chosen else FAMILIES.values():
            # A preset is a start of its own.
            for first in family.candidates(self.goal)[: "preset" not in self.fixed]:
                found.append(self._trial(self._afresh(family) | first))
        starts = dict(filter(None, found))

        def order(settings: Settings) -> tuple[bool, float]:
            return settings.family.is_baseline, rows_per_list(settings, self.data.stored.shape)

        return {settings: starts[settings] for settings in sorted(starts, key=order)}

    def variations(self, family: Family, tried: list[Trial]) -> Iterator[Trial]:
        """The caller keeps `tried` in order, the best first."""
        for change in family.candidates(self.goal)[1:]:
            best = next(options for settings, options in tried if settings.family is family)
            trial = self._trial(best | change)
            if trial and trial[0] not in dict(tried):
                yield trial

    def _afresh(self, family: Family) -> Options:
        """Undoes what was stored for some other model, or by an earlier search."""
        usual = Settings(model=family.name)
        stored = self.meta.stored_settings
        undone = {name: usual[name] for name in stored if name not in kept(self.meta.facts)}
        return {"model": family.name} | {k: v for k, v in undone.items() if v != stored[k]}

    def _trial(self, options: Options) -> Trial | None:
        """None for one that does not suit the goal, the data, or the user's options or formulas."""
        data, options = self.data, options | self.fixed
        if not self.meta.facts.has_ratings:
            options.pop("implicit", None)
        try:
            settings = self.meta.settings(**options)
            checks.check_settings(data.stepped, settings, options)
            entries.require_steps_read([settings], data.stepped, data.steps)
        except UsageError:
            return None
        suits = settings.repeats == self.goal.repeats and (settings.predicts or not self.predicts)
        return (settings, options) if suits else None
