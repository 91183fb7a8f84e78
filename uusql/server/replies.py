"""Results and errors as JSON, in the words of HTTP."""

from collections.abc import Sequence
from typing import Any

from fastapi import Response
from pydantic_core import to_json

from uusql.core.errors import UusqlError
from uusql.core.wording import Terms, texts, worded

# An error that is not listed is no fault of the request, and its text may hold SQL or a path.
_STATUSES: dict[int, dict[str, str | None]] = {
    400: {"not_json": "body"},
    401: {"no_token": "Authorization"},
    403: {"foreign_host": "Host", "served_read_only": None},
    404: {"no_such_route": None, "unknown_user": "user", "unknown_id": None},
    405: {"wrong_method": None},
    408: {"slow_body": "body"},
    409: {"key_used_again": "Idempotency-Key", "dated_in_future": None, "nothing_to_train": None},
    413: {"large_body": "body"},
    415: {"wrong_content_type": "Content-Type"},
    422: {
        "no_user_or_ratings": "user",
        "user_or_item": "item",
        "filters_need_items": "filter",
        "no_such_filter": "filter",
        "no_search_text": "text",
        "bad_by": "by",
        "no_orders": "by",
        "no_known_item": "items",
        "items_without_ratings": "items",
        "own_rating_off_scale": "items",
        **dict.fromkeys(
            (
                "bad_field",
                "shared_title",
                "void_setting",
                "empty_id",
                "id_not_integer",
                "event_in_future",
                "column_of_logs",
                "rating_by_guest",
                "rating_for_log",
                "rating_not_finite",
                "rating_off_scale",
                "rating_off_seen_scale",
            )
        ),
    },
    500: {"server_failed": None},
    503: {"overloaded": None, "not_ready": None},
}
REFUSALS = {code: (status, f) for status, codes in _STATUSES.items() for code, f in codes.items()}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


class HttpTerms(Terms):
    """A message whose remedy is a command or a call has a text of its own, `http_<code>`."""

    def text(self, code: str) -> str:
        return texts().get(f"http_{code}") or texts()[code]

    def option(self, name: str) -> str:
        return {"ratings": "items", "where": "filter"}.get(name, name)


HTTP = HttpTerms()


def rows(found: list[dict[str, Any]], notes: Sequence[str] = (), status: int = 200) -> Response:
    return _json({"rows": found, "notes": [worded(note, HTTP) for note in notes]}, status)


def is_expected(error: Exception) -> bool:
    return isinstance(error, UusqlError) and error.code in REFUSALS


def refusal(error: Exception, field: str | None = None) -> Response:
    if not (isinstance(error, UusqlError) and is_expected(error)):
        error = UusqlError("server_failed")
    status, usual = REFUSALS[error.code]
    field = field or error.fields.get("field") or usual or _likely_field(error)
    return _json(
        {"error": {"code": error.code, "field": field, "message": worded(error, HTTP)}}, status
    )


def _likely_field(error: UusqlError) -> str | None:
    """For the errors that more than one field can cause."""
    if error.code == "void_setting":
        return HTTP.option(error.fields["name"])
    return "item" if error.code == "shared_title" else error.fields.get("kind")


def _json(content: object, status: int) -> Response:
    body = to_json(content, inf_nan_mode="null", fallback=str)
    return Response(body, status, _HEADERS.get(status), "application/json")
