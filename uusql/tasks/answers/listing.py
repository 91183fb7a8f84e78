"""Lists for some users: for a few in one statement, and for many in blocks."""

from uusql.core.ids import Id, as_texts, checked_n
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.graph.relation import Relation
from uusql.models.settings import Settings
from uusql.plans import lists
from uusql.plans.batches import rows_without_shortcuts
from uusql.plans.item_similarities import repays_comparing_all, rows_to_compare
from uusql.plans.lists import Lists, crowded_sides
from uusql.plans.stages import Stage
from uusql.tasks.answers.answering import Answering
from uusql.tasks.request import Askers, Request

MOST_LIGHT_LISTS = 64
# Nothing is pruned in one statement, so even the most active user must stay near its limit.
_HEAVIEST_USER = 6


def lists_in_blocks(
    request: Request, n: int, users: int, *, new_events: bool = False, at_once: bool = False
) -> Stage:
    """With `at_once`, all the users are one block, and that is one statement."""
    dataset, s, filters = request.dataset, request.settings, request.filters
    compares_all = _compares_all(request, users)

    def make() -> Relation:
        plans = Lists(request.graph, s, filters, n, new_events)
        plan = plans.at_once if at_once else plans.in_blocks
        return plan(dataset.shape, compares_all=compares_all)

    key = ("lists", s, filters, n, new_events, compares_all, at_once, dataset.shape)
    return dataset.plan(key, make)


def _compares_all(request: Request, users: int) -> bool:
    """Lists that come one by one count too, for as long as the data stands."""
    dataset, s = request.dataset, request.settings
    return _compares_items(s) and repays_comparing_all(dataset.shape, dataset.tally(s, users))


def _compares_items(settings: Settings) -> bool:
    return any(side.name == "item" for side in settings.family.sides(settings))


class Listing(Answering):
    def recommend(self, askers: Askers, n: int) -> Result:
        request, s, n = self.request, self.request.settings, checked_n(n)
        slots, count = request.user_slots(askers), len(askers.stored)
        dataset, brings = request.dataset, bool(askers.brought)
        if self.show or not s.family.needs_history:
            request.require_known(askers)
        if self.show == "sql":
            plain = self._is_plain(askers)
            return self._sql(
                lambda g: Lists(g, s, request.filters, n, brings).plain(stored_users=plain), slots
            )

        def direct(fill: bool) -> Stage:
            # Measuring the shape would take longer than a light model's list.
            crowded = crowded_sides(s, dataset.shape) if s.family.sides(s) else ()

            def make() -> Relation:
                return Lists(request.graph, s, request.filters, n, brings).direct(
                    fill=fill, crowded=crowded
                )

            return dataset.plan(("list", s, request.filters, n, brings, fill, crowded), make)

        if not self._is_small(count):
            at_once = self._is_medium(count)
            plan = lists_in_blocks(request, n, count, new_events=brings, at_once=at_once)
            result = self._run(plan, slots)
        else:
            # Most lists are full without the fallback, which would need all items counted.
            fill = bool(self.show or s.blend or s.fallback == "none")
            result = self._run(direct(fill), slots)
            if not fill and len(result) < n * count:
                result = self._run(direct(fill=True), slots)
        if not self.show:
            self._tell_of_gaps(askers, result)
        return result

    def _is_small(self, users: int) -> bool:
        s, dataset = self.request.settings, self.request.dataset
        if not s.blend and (s.family.is_light(s) or s.family.ranks_alike(s)):
            return users <= MOST_LIGHT_LISTS
        # A row that is only summed costs a thirtieth of one that is sorted.
        summed = rows_to_compare(dataset.shape) * _compares_items(s)
        return users * (rows_without_shortcuts(s, dataset.shape) + summed / 30) < lists.SMALL_JOB

    def _is_medium(self, users: int) -> bool:
        s, dataset = self.request.settings, self.request.dataset
        usual, most = rows_without_shortcuts(s, dataset.shape), s.family.rows(s, dataset.shape)[1]
        limit = min(lists.MEDIUM_JOB, dataset.engine.most_rows)
        return bool(s.family.sides(s)) and users * usual < limit and most < _HEAVIEST_USER * limit

    def _is_plain(self, askers: Askers) -> bool:
        """Whether the steps as they stand have rows for them."""
        if askers.brought or None in askers.shown:
            return False
        if self.request.settings.needs_history:
            return True
        return bool(askers.shown) and not self.request.unknown("user", as_texts(askers.shown))  # type: ignore[arg-type]

    def _tell_of_gaps(self, askers: Askers, result: Result) -> None:
        request, s = self.request, self.request.settings
        served = {row[0] for row in result.rows}
        personal = {row[0] for row in result.rows if s.fallback == "none" or row[-1] != s.fallback}
        if s.family.needs_history and len(personal) < len(askers.shown):
            request.require_known(askers)
        for user in [user for user in askers.shown if user not in served][:10]:
            code = "nothing_for_newcomer" if user is None else "nothing_for_user"
            result.notes.append(Note(code, user=user, why=self._why_empty(askers, user)))

    def _why_empty(self, askers: Askers, user: Id | None) -> Note:
        request, s = self.request, self.request.settings
        stored = askers.stored[askers.shown.index(user)]
        slots = request.user_slots(Askers([user], [stored], askers.brought))

        def make() -> Relation:
            return Lists(request.graph, s, request.filters, 1, bool(askers.brought)).why_empty()

        key = ("why", s, request.filters, bool(askers.brought))
        is_allowed, is_constant = self._planned(key, make, slots).rows[0]
        if not is_allowed:
            return Note("no_item_passes")
        if is_constant and s.family.needs_varied_ratings(s):
            return Note("equal_ratings")
        passing = " that passes the filters" if request.filters else ""
        has_neighbors = s.needs_history and s.family.gaps(s)
        return Note("too_few_neighbors" if has_neighbors else "no_item_left", passing=passing)
