"""Answers several callers, who each want one user's list, with one question."""

from collections.abc import Callable, Sequence

from uusql.core.errors import UnknownUserError, UusqlError
from uusql.core.ids import as_text, is_integer
from uusql.core.result import Result
from uusql.core.wording import Note

Ask = Callable[[list[str]], Result]
Outcomes = dict[str, Result | UusqlError]


def each_list(ask: Ask, users: Sequence[str]) -> Outcomes:
    """For each user, what asking for them alone would have returned or raised."""
    distinct = list(dict.fromkeys(map(as_text, users)))
    outcomes: Outcomes = {}
    # One id that is no integer would make all of an answer's ids text.
    for integers in (True, False):
        if alike := [user for user in distinct if is_integer(user) is integers]:
            outcomes |= _split(ask, alike)
    return {user: outcomes[as_text(user)] for user in users}


def _split(ask: Ask, users: list[str]) -> Outcomes:
    try:
        result = ask(users)
    except UnknownUserError as error:
        outcomes: Outcomes = {
            user: UnknownUserError(error.code, users=[user]) for user in error.fields["users"]
        }
        known = [user for user in users if user not in outcomes]
        return outcomes | (_split(ask, known) if known else {})
    if len(users) == 1:
        return {users[0]: result}
    lists = {user: Result(result.columns, [], _notes_for(user, result.notes)) for user in users}
    for row in result.rows:
        lists[str(row[0])].rows.append(row)
    # An answer explains only the first few of its empty lists.
    return {
        user: own if own.rows or _is_explained(own) else _split(ask, [user])[user]
        for user, own in lists.items()
    }


def _notes_for(user: str, notes: Sequence[str]) -> list[str]:
    own: list[str] = []
    for note in notes:
        fields = note.fields if isinstance(note, Note) else {}
        if isinstance(note, Note) and "users" in fields:
            own += [Note(note.code, **fields | {"users": [user]})] * (user in fields["users"])
        elif str(fields.get("user", user)) == user:
            own.append(note)
    return own


def _is_explained(result: Result) -> bool:
    return any(isinstance(note, Note) and "user" in note.fields for note in result.notes)
