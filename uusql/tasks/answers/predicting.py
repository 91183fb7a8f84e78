"""The scores of given users and items, and the explanation of one."""

from collections import Counter
from collections.abc import Callable, Mapping

from uusql.core.errors import UsageError, UusqlError
from uusql.core.ids import Id, as_stored
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.graph.quoting import Sql, listed, rows_of
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.ingest.lists import pairs_query, read_pairs
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Source
from uusql.plans.pairs import Pairs
from uusql.plans.stages import Stage
from uusql.tasks.answers.answering import Answering
from uusql.tasks.request import Askers, IdList, Request

_PAIR_COLUMNS = ("position", "shown_user", "shown_item", "user_id", "item_id")


def pairs_in_blocks(request: Request, pairs: Sql) -> Stage:
    """For a table of pairs, with the columns of the slot `asked`."""
    dataset = request.dataset
    with dataset.engine.frame() as frame:
        count, users = frame.rows(f"SELECT count(*), count(DISTINCT user_id) FROM {pairs}")[0]
    per_user = 1 << (count // max(1, users)).bit_length()

    def make() -> Relation:
        return Pairs(request.graph, request.settings).in_blocks(dataset.shape, per_user)

    return dataset.plan(("pairs", request.settings, per_user, dataset.shape), make)


class Predicting(Answering):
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

    def _pair_slots(self, asker: Askers, items: IdList) -> dict[str, str]:
        request, is_text = self.request, self.request.dataset.facts.text_items
        request.require_known(asker)
        texts = request.items(items)
        if not texts:
            raise UsageError("name_one", what="item to predict")
        stored = as_stored(texts, is_text)
        named = zip(request.shown("item", texts), stored, strict=True)
        # Pairs that share a position come in the order of their items.
        rows = [(1, asker.shown[0], shown, asker.stored[0], item) for shown, item in named]
        asked = {"asked": rows_of(_PAIR_COLUMNS, rows), "items": listed(stored)}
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


def _with_reasons(result: Result) -> Result:
    """Move the last column, the reason, out of the table."""
    rows, reasons = [row[:-1] for row in result.rows], [row[-1] for row in result.rows]
    return Result(result.columns[:-1], rows, result.notes, reasons)
