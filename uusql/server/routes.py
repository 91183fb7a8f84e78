"""The requests. Each is one call to the Recommender, made on a queue's thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Body, FastAPI, Header, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.recommender import Recommender
from uusql.server import forms, limits, replies
from uusql.server.keeper import Keeper
from uusql.server.metrics import Metrics
from uusql.server.queues import Queue
from uusql.tasks.edit import Post
from uusql.version import __version__

Events = Annotated[list[forms.Event], Body(max_length=limits.LIST)]
Key = Annotated[
    str | None,
    Header(min_length=1, max_length=limits.TEXT, description="Makes it safe to send this again."),
]


@dataclass
class Routes:
    """Each method's docstring is its description in /docs."""

    keeper: Keeper
    filters: Mapping[str, str]
    metrics: Metrics
    reads: Queue
    writes: Queue
    probes: Queue

    async def recommend(self, asked: Annotated[forms.UsersList, Query()]) -> Response:
        """The best items for a user."""
        return await self._list(asked.user, asked)

    async def recommend_for_session(self, asked: forms.SessionsList) -> Response:
        """The best items for a basket or session, for a user, or for a user with those on top."""
        if asked.user and (asked.items, asked.allow, asked.exclude) == (None, None, None):
            return await self._list(asked.user, asked)
        options = self._filters(asked) | {"allow": asked.allow, "exclude": asked.exclude}
        return await self._ask(
            lambda r: r.recommend(asked.user, asked.n, ratings=asked.items, **options)
        )

    async def predict(self, asked: Annotated[forms.Prediction, Query()]) -> Response:
        """A user's predicted ratings of some items, by id or exact title."""

        def with_reasons(recommender: Recommender) -> Result:
            result = recommender.predict(asked.user, asked.item)
            result.notes += result.notes_on_unscored()
            return result

        return await self._ask(with_reasons)

    async def explain(self, asked: Annotated[forms.Explanation, Query()]) -> Response:
        """How a score is made up: `start` plus every `contribution` is `score`."""
        return await self._ask(lambda r: r.explain(asked.user, asked.item))

    async def similar(self, asked: Annotated[forms.Similarity, Query()]) -> Response:
        """The items most like an item or a basket, or the users most like a user."""
        user, filters = asked.user, self._filters(asked)
        if bool(user) == bool(asked.item):
            raise UsageError("user_or_item")
        if not user:
            return await self._ask(
                lambda r: r.similar_items(asked.item, asked.n, by=asked.by, **filters)
            )
        if asked.by or any(filters.values()):
            raise UsageError("bad_by" if asked.by else "filters_need_items", by=asked.by)
        return await self._ask(lambda r: r.similar_users(user, asked.n))

    async def search(self, asked: Annotated[forms.Search, Query()]) -> Response:
        """Items whose title has every word, whatever the case and accents."""
        return await self._ask(lambda r: r.search(asked.text, asked.n))

    async def events(self, events: Events, idempotency_key: Key = None) -> Response:
        """Add events, all or none. The answer comes once they are durable."""
        owner = self.keeper.owner()
        post = Post([event.stored() for event in events], idempotency_key)
        await self.writes.together("events", owner.record, post)
        if post.error is None:
            self.metrics.events.inc(0 if post.is_repeat else len(events))
            return replies.rows([{"events": len(events), "repeated": post.is_repeat}], post.notes)
        if post.faulty is None:
            raise post.error
        return replies.refusal(post.error, f"[{post.faulty}].{post.error.fields['column']}")

    async def train(self) -> Response:
        """Refit the weights in the background, and swap them in when they are done."""
        owner = self.keeper.owner()
        owner.ask_for_training()
        return replies.rows([owner.training()], status=202)

    async def training(self) -> Response:
        """Whether a training is under way, and when the weights were fitted."""
        return replies.rows([self.keeper.owner().training()])

    async def health(self) -> Response:
        """Whether the database answers."""

        def work(probes: list[None]) -> list[None]:
            self.keeper.probe()
            return probes

        await self.probes.together("probe", work, None)
        return replies.rows([{"status": "ready"}])

    async def report(self) -> Response:
        """Counts and times, in Prometheus's format."""
        return Response(generate_latest(self.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def _list(self, user: str, asked: forms.Listing) -> Response:
        filters = self._filters(asked)

        def work(users: list[str]) -> list[Result | UusqlError]:
            with self.keeper.lent() as recommender:
                outcomes = recommender.recommend_each(users, asked.n, **filters)
            return [outcomes[each] for each in users]

        with self.keeper.lent() as recommender:
            result = None if any(filters.values()) else recommender.kept_list(user, asked.n)
        if result is None:
            result = await self.reads.together((asked.n, *filters.values()), work, user)
        return replies.rows(result.to_dicts(), result.notes)

    async def _ask(self, question: Callable[[Recommender], Result]) -> Response:
        def work() -> Response:
            with self.keeper.lent() as recommender:
                result = question(recommender)
            return replies.rows(result.to_dicts(), result.notes)

        response: Response = await self.reads.alone(work)
        return response

    def _filters(self, asked: forms.Listing) -> dict[str, Any]:
        names = sorted(set(asked.filter))
        if unknown := [name for name in names if name not in self.filters]:
            raise UsageError("no_such_filter", name=unknown[0], names=list(self.filters) or "none")
        # A condition may end in a comment.
        where = " AND ".join(f"({self.filters[name]}\n)" for name in names)
        return {"where": where, "min_ratings": asked.min_ratings}


def application(routes: Routes, *, needs_token: bool) -> FastAPI:
    # The page's scripts come from this server, and it reports to no other.
    app = FastAPIOffline(
        title="uusql",
        version=__version__,
        redoc_url=None,
        static_url="/docs",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
        responses={"4XX": {"model": forms.Refusal}, "5XX": {"model": forms.Refusal}},
        exception_handlers={
            RequestValidationError: _invalid,
            HTTPException: _unrouted,
            Exception: _failed,
        },
    )
    answer: dict[str, Any] = {"response_model": forms.Answer}
    app.get("/recommend", **answer)(routes.recommend)
    app.post("/recommend", **answer)(routes.recommend_for_session)
    app.post("/events", **answer)(routes.events)
    app.get("/predict", **answer)(routes.predict)
    app.get("/explain", **answer)(routes.explain)
    app.get("/similar", **answer)(routes.similar)
    app.get("/search", **answer)(routes.search)
    # With a body, /docs sends the content type that every POST needs.
    empty: dict[str, Any] = {"requestBody": {"content": {"application/json": {"example": {}}}}}
    app.post("/train", status_code=202, openapi_extra=empty, **answer)(routes.train)
    app.get("/train", **answer)(routes.training)
    app.get("/health", **answer)(routes.health)
    app.get("/metrics", response_class=Response, summary="Metrics")(routes.report)
    if needs_token:
        schema = app.openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
    return app


async def _failed(_: Request, error: Exception) -> Response:
    return replies.refusal(error)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return replies.refusal(UsageError("not_json"))
    # What follows a field's name is a place in its list, or the type that was tried.
    where = first["loc"][1:]
    in_list = bool(where) and isinstance(where[0], int)
    field = ".".join([f"[{where[0]}]", *where[1:2]]) if in_list else str((where or ["body"])[0])
    return replies.refusal(UsageError("bad_field", field=field, cause=first["msg"]))


async def _unrouted(_: Request, error: HTTPException) -> Response:
    codes = {404: "no_such_route", 405: "wrong_method"}
    response = replies.refusal(UsageError(codes.get(error.status_code, "not_json")))
    response.headers.update(error.headers or {})
    return response
