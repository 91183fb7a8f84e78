"""Users and items that are like others, and items by their titles."""

from uusql.core.errors import UnknownUserError, UsageError, UusqlError
from uusql.core.ids import as_stored, as_texts, checked_n
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.graph.quoting import listed
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.plans.similar import Similar
from uusql.tasks.answers.answering import Answering
from uusql.tasks.request import IdList, Request


def similarity_step(request: Request, side: str, by: str | None) -> str:
    if by is None:
        return request.settings.family.similarities(request.settings, side)
    if by != "order" or side != "item":
        raise UsageError("bad_by", by=by)
    if "order_id" not in request.dataset.facts.event_columns:
        raise UsageError("no_orders")
    return "bought_together"


class Finding(Answering):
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
