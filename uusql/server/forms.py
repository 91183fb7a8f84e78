"""What requests may hold, and what answers look like. /docs is made from these."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from uusql.core.ids import as_text
from uusql.server import limits
from uusql.tasks import given_events


def _trimmed(value: object) -> object:
    """Ids match as text. A fraction, true or false is no id."""
    return as_text(value) if type(value) in (int, str) else value


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    except OverflowError as error:
        raise ValueError(error) from None


_Short = Annotated[str, StringConstraints(min_length=1, max_length=limits.TEXT)]
Text = Annotated[_Short, BeforeValidator(_trimmed)]
Id = Annotated[_Short, BeforeValidator(_trimmed, json_schema_input_type=int | str)]
Ids = Annotated[list[Id], Field(max_length=limits.LIST)]
Number = Annotated[
    float, Field(strict=True, allow_inf_nan=False, ge=-limits.NUMBER, le=limits.NUMBER)
]
Count = Annotated[int, Field(ge=1, le=limits.N, description="How many.")]


class Form(BaseModel):
    """A misspelt field is refused, since leaving it out would change the answer in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Listing(Form):
    n: Count = limits.USUAL_N
    filter: list[Text] = Field(
        [], max_length=limits.LIST, description="Names of the server's filters. All must hold."
    )
    min_ratings: int = Field(
        0, ge=0, le=limits.NUMBER, description="Only items with at least this many ratings."
    )


class UsersList(Listing):
    user: Text


class SessionsList(Listing):
    model_config = ConfigDict(json_schema_extra={"examples": [{"user": 320, "items": {"260": 5}}]})

    user: Id | None = None
    items: Ids | Annotated[dict[Text, Number], Field(max_length=limits.LIST)] | None = Field(
        None, description="A basket or session: ids or exact titles, or those with their ratings."
    )
    allow: Ids | None = Field(None, description="Only these items.")
    exclude: Ids | None = Field(None, description="None of these items.")


class Prediction(Form):
    user: Text
    item: list[Text] = Field(min_length=1, max_length=limits.LIST)


class Explanation(Form):
    user: Text
    item: Text


class Similarity(Listing):
    item: list[Text] = Field([], max_length=limits.LIST, description="One item, or a basket.")
    user: Text | None = Field(None, description="In place of item, for similar users.")
    by: Literal["order"] | None = Field(None, description="order: what is bought together.")


class Search(Form):
    text: Text
    n: Count = 20


class Event(Form):
    model_config = ConfigDict(json_schema_extra={"examples": [{"user_id": 320, "item_id": 260}]})

    user_id: Id | None = Field(description="null for a guest.")
    item_id: Id
    rating: Number | None = Field(None, description="Only for a database of ratings.")
    rated_at: Annotated[datetime, AfterValidator(_in_utc)] | None = Field(
        None, description="ISO 8601, in UTC unless it has a zone, or Unix time. Default: now."
    )
    quantity: Number | None = Field(None, description="A negative one is a return.")
    order_id: Id | None = None
    event: Text | None = Field(None, description="Its kind, such as view or purchase.")

    def stored(self) -> given_events.Event:
        return given_events.Event(**vars(self))


class Answer(BaseModel):
    rows: list[dict[str, Any]]
    notes: list[str]


class Fault(BaseModel):
    code: str
    field: str | None
    message: str


class Refusal(BaseModel):
    error: Fault
