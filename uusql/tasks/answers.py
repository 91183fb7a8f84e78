"""Answers questions: a small one with a single statement, a large one in blocks."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from uusql.core.errors import UnknownUserError, UsageError, UusqlError
from uusql.core.ids import Id, as_stored, as_texts, checked_n
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.graph.quoting import Sql, listed, rows_of
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.ingest.lists import pairs_query, read_pairs
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Source
from uusql.plans import lists
from uusql.plans.batches import rows_per_list
from uusql.plans.lists import Lists
from uusql.plans.pairs import Pairs
from uusql.plans.similar import Similar
from uusql.plans.stages import Stage
from uusql.tasks import showing
from uusql.tasks.request import Askers, IdList, Request

Show = Literal["sql", "plan"] | None
_PAIR_COLUMNS = ("position", "shown_user", "shown_item", "user_id", "item_id")
MOST_LIGHT_LISTS = 64


def lists_in_blocks(request: Request, n: int, *, new_events: bool = False) -> Stage:
    dataset, s, filters = request.dataset, request.settings, request.filters

    def make() -> Relation:
        plans = Lists(request.graph, s, filters, n, new_events)
        return plans.in_blocks(dataset.shape, may_code=dataset.engine.takes_codes)

    return dataset.plan(("lists", s, filters, n, new_events, dataset.shape), make)


def pairs_in_blocks(request: Request, pairs: Sql) -> Stage:
    """For a table of pairs, with the columns of the slot `asked`."""
    dataset = request.dataset
    with dataset.engine.frame() as frame:
        count, users = frame.rows(f"SELECT count(*), count(DISTINCT user_id) FROM {pairs}")[0]
    per_user = 1 << (count // max(1, users)).bit_length()

    def make() -> Relation:
        plans = Pairs(request.graph, request.settings)
        return plans.in_blocks(dataset.shape, per_user, may_code=dataset.engine.takes_codes)

    return dataset.plan(("pairs", request.settings, per_user, dataset.shape), make)


def similarity_step(request: Request, side: str, by: str | None) -> str:
    if by is None:
        return request.settings.family.similarities(request.settings, side)
    if by != "order" or side != "item":
        raise UsageError("bad_by", by=by)
    if "order_id" not in request.dataset.facts.event_columns:
        raise UsageError("no_orders")
    return "bought_together"


@dataclass
class Answers:
    request: Request
    show: Show = None
    """In place of the answer: the SQL that gives it in the DuckDB shell, or its plan."""

    def predict(self, asker: Askers, items: IdList) -> Result:
        slots = self._pair_slots(asker, items)
        if self.show == "sql":
            return self._pairs_sql(asker, slots, Pairs.predict)
        result = self._for_pairs(
            "predict", asker, slots, lambda p, n: p.predict(n, with_reason=True)
        )
        return result if self.show else _with_reasons(result)

    def explain(self, asker: Askers, item: Id) -> Result:
        slots = self._pair_slots(asker, [item])
        if self.show == "sql":
            return self._pairs_sql(asker, slots, Pairs.explain)
        return self._for_pairs("explain", asker, slots, Pairs.explain)

    def predict_pairs(self, source: Source) -> Result:
        request, dataset = self.request, self.request.dataset
        with request.reader() as reader:
            events = read_pairs(reader, source, ReadOptions())
            if not events.count:
                raise UusqlError("no_pairs", label=events.table.label)
            pairs = reader.session.scratch("pairs", pairs_query(events, dataset.facts))
            if self.show == "sql":
                rows = reader.session.rows(f"SELECT {', '.join(_PAIR_COLUMNS)} FROM {pairs}")
                slots = {"asked": rows_of(_PAIR_COLUMNS, rows)}
                slots |= {
                    "users": listed({r[3] for r in rows}),
                    "items": listed({r[4] for r in rows}),
                }
                return self._pairs_sql(Askers([], []), slots, Pairs.predict)
            result = self._run(pairs_in_blocks(request, pairs), {"asked": pairs})
            if self.show:
                return result
            if not request.settings.needs_history:
                counts = dataset.ask("queries/unknown_in_pairs", pairs=pairs).rows[0]
                unknown = zip(("user", "item"), counts, strict=True)
                result.notes += [Note("unknown_in_pairs", kind=k, count=n) for k, n in unknown if n]
        at = result.columns.index("position")
        result.columns.pop(at)
        result.rows = [row[:at] + row[at + 1 :] for row in sorted(result.rows, key=lambda r: r[at])]
        result = _with_reasons(result)
        causes = Counter(reason.split(":")[0] for reason in result.reasons if reason)
        result.notes += [Note("unscored_pairs", count=n, why=why) for why, n in causes.items()]
        return result

    def recommend(self, askers: Askers, n: int) -> Result:
        request, s, n = self.request, self.request.settings, checked_n(n)
        slots, count = request.user_slots(askers), len(askers.stored)
        brings = bool(askers.brought)
        if self.show or not s.family.needs_history:
            request.require_known(askers)
        if self.show == "sql":
            plain = self._is_plain(askers)
            return self._sql(
                lambda g: Lists(g, s, request.filters, n, brings).plain(stored_users=plain), slots
            )

        def direct(fill: bool) -> Stage:
            def make() -> Relation:
                return Lists(request.graph, s, request.filters, n, brings).direct(fill=fill)

            return request.dataset.plan(("list", s, request.filters, n, brings, fill), make)

        if not self._is_small(count):
            result = self._run(lists_in_blocks(request, n, new_events=brings), slots)
        else:
            # Most lists are full without the fallback, which would need all items counted.
            fill = bool(self.show or s.blend or s.fallback == "none")
            result = self._run(direct(fill), slots)
            if not fill and len(result) < n * count:
                result = self._run(direct(fill=True), slots)
        if not self.show:
            self._tell_of_gaps(askers, result)
        return result

    def similar(self, side: str, ids: IdList, n: int, by: str | None = None) -> Result:
        request, filtered = self.request, bool(self.request.filters)
        texts = list(dict.fromkeys(request.items(ids) if side == "item" else as_texts(ids)))
        if not texts:
            raise UsageError("name_one", what=side)
        step, n, basket = similarity_step(request, side, by), checked_n(n), len(texts) > 1
        is_text = getattr(request.dataset.facts, f"text_{side}s")
        slots = request.slots | {"items": listed(as_stored(texts, is_text))}

        def make(graph: Graph, plain: bool = False) -> Relation:
            return Similar(graph, side, step, n, filtered).direct(basket=basket, plain=plain)

        if self.show == "sql":
            result = self._sql(lambda graph: make(graph, plain=True), slots)
        else:
            key = ("similar", request.settings, request.filters, side, step, n, basket)
            result = self._planned(key, lambda: make(request.graph), slots)
        if (self.show or basket or not result.rows) and (unknown := request.unknown(side, texts)):
            error = UnknownUserError if side == "user" else UusqlError
            hints = [note for note in request.notes if getattr(note, "code", "") == "did_you_mean"]
            raise error(
                "unknown_id",
                kind=side,
                ids=unknown,
                cause=hints[0] if hints else Note("no_ratings_under_id"),
            )
        result.notes += [] if result.rows else [Note("none_similar", kind=side)]
        return result

    def search(self, text: str, n: int) -> Result:
        if not text.split():
            raise UsageError("no_search_text")
        values = {"words": text.split(), "n": checked_n(n)}
        if self.show == "sql":
            return self._sql(lambda graph: graph.template("queries/search", **values), {})
        result = self._planned(
            ("search", text, n), lambda: self.request.graph.template("queries/search", **values), {}
        )
        result.notes += [] if result.rows else [Note("no_title_contains", text=text)]
        return result

    def _is_small(self, users: int) -> bool:
        s, dataset = self.request.settings, self.request.dataset
        if not s.blend and (s.family.is_light(s) or s.family.ranks_alike(s)):
            return users <= MOST_LIGHT_LISTS
        return users * rows_per_list(s, dataset.shape) < lists.SMALL_JOB

    def _is_plain(self, askers: Askers) -> bool:
        """Whether the steps as they stand have rows for them."""
        if askers.brought or None in askers.shown:
            return False
        if self.request.settings.needs_history:
            return True
        return bool(askers.shown) and not self.request.unknown("user", as_texts(askers.shown))  # type: ignore[arg-type]

    def _pair_slots(self, asker: Askers, items: IdList) -> dict[str, str]:
        request, is_text = self.request, self.request.dataset.facts.text_items
        request.require_known(asker)
        texts = request.items(items)
        if not texts:
            raise UsageError("name_one", what="item to predict")
        pairs = zip(request.shown("item", texts), as_stored(texts, is_text), strict=True)
        # Integers by value, then other ids as text.
        ordered = sorted(pairs, key=lambda pair: _id_order(pair[0]))
        rows = [
            (i, asker.shown[0], shown, asker.stored[0], item)
            for i, (shown, item) in enumerate(ordered, 1)
        ]
        asked = {
            "asked": rows_of(_PAIR_COLUMNS, rows),
            "items": listed(item for _, item in ordered),
        }
        return request.user_slots(asker) | asked

    def _for_pairs(
        self, name: str, asker: Askers, slots: Mapping[str, str], question: Callable[..., Relation]
    ) -> Result:
        def make() -> Relation:
            plans = Pairs(self.request.graph, self.request.settings, bool(asker.brought))
            return question(plans, plans.narrowed())

        return self._planned((name, self.request.settings, bool(asker.brought)), make, slots)

    def _pairs_sql(
        self, asker: Askers, slots: Mapping[str, str], question: Callable[..., Relation]
    ) -> Result:
        def make(graph: Graph) -> Relation:
            plans = Pairs(graph, self.request.settings, bool(asker.brought))
            # Only the models that need no history score an item that nobody has rated.
            return question(
                plans,
                plans.narrowed(plain=self.request.settings.needs_history and not asker.brought),
            )

        return self._sql(make, slots)

    def _sql(self, make: Callable[[Graph], Relation], slots: Mapping[str, str]) -> Result:
        return showing.sql(make(showing.shell_graph(self.request)), slots)

    def _planned(
        self, key: Hashable, make: Callable[[], Relation], slots: Mapping[str, str]
    ) -> Result:
        return self._run(self.request.dataset.plan(key, make), slots)

    def _run(self, plan: Stage, slots: Mapping[str, str]) -> Result:
        if self.show == "plan":
            return showing.plan(plan, slots)
        with self.request.dataset.run(slots, self.request.progress) as run:
            return replace(run.result(plan), notes=self.request.notes)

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


def _id_order(shown: Id) -> tuple[int, int, str]:
    text = str(shown)
    is_number = (
        text.removeprefix("-").isdecimal() and text.isascii() and str(int(text[:40])) == text
    )
    return (0, int(text), "") if is_number else (1, 0, text)


def _with_reasons(result: Result) -> Result:
    """Move the last column, the reason, out of the table."""
    rows, reasons = [row[:-1] for row in result.rows], [row[-1] for row in result.rows]
    return Result(result.columns[:-1], rows, result.notes, reasons)
