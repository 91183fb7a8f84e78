"""The commands that ask the model a question."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from uusql.cli import wording
from uusql.cli.formats import show
from uusql.cli.options import AnswerOutput, By, Connection, ItemFilters, Model
from uusql.core.errors import UsageError

Newcomer = Annotated[
    Path | None,
    Option(
        "--ratings",
        help="A file of items and ratings: a newcomer's or, for recommend USER, a session's.",
    ),
]
Count = Annotated[int, Option("-n", help="How many.")]


def _user_and_items(words: list[str] | None, ratings: Path | None) -> tuple[str | None, list[str]]:
    """With --ratings, every word is an item."""
    words = words or []
    return (None, words) if ratings or not words else (words[0], words[1:])


def predict(
    words: Annotated[
        list[str] | None, Argument(metavar="USER ITEM", help="Items by id or exact title.")
    ] = None,
    *,
    pairs: Annotated[Path | None, Option(help="A file of users and items to predict.")] = None,
    ratings: Newcomer = None,
    output: AnswerOutput,
    model: Model,
    connection: Connection,
) -> None:
    """Predict a user's ratings of some items.

    Example: uusql predict 320 260 153
    """
    if pairs and (words or ratings):
        raise UsageError("pairs_and_words")
    user, items = _user_and_items(words, ratings)
    if not (pairs or items):
        raise UsageError("predict_usage")
    with connection.read(sample_unasked=output.is_text) as recommender:
        if pairs:
            result = recommender.predict_pairs(pairs, **output.shown, **model)
        else:
            result = recommender.predict(user, items, ratings=ratings, **output.shown, **model)
            if not output.is_text:
                result.notes += result.notes_on_unscored()
    show(result, output, wording.predictions)


def recommend(
    users: Annotated[list[str] | None, Argument(metavar="USER", help="User ids.")] = None,
    *,
    n: Count = 10,
    ratings: Newcomer = None,
    filters: ItemFilters,
    output: AnswerOutput,
    model: Model,
    connection: Connection,
) -> None:
    """List the best items that a user has not rated.

    The default model favors obscure items. For lists that people will like, add --model learned.

    Example: uusql recommend 320 --model learned --where "genres LIKE '%Comedy%'"
    """
    with connection.read(sample_unasked=output.is_text) as recommender:
        result = recommender.recommend(
            users or None, n, ratings=ratings, **output.shown, **vars(filters), **model
        )
    show(result, output, wording.recommendations)


def explain(
    words: Annotated[
        list[str], Argument(metavar="USER ITEM", help="The item by id or exact title.")
    ],
    *,
    ratings: Newcomer = None,
    output: AnswerOutput,
    model: Model,
    connection: Connection,
) -> None:
    """Show how a score is made up: the starting point, and each neighbor's part.

    Give the same model options as to recommend.

    Example: uusql explain 320 260
    """
    user, items = _user_and_items(words, ratings)
    if len(items) != 1:
        raise UsageError("explain_usage")
    with connection.read(sample_unasked=output.is_text) as recommender:
        settings = recommender.settings(**{k: v for k, v in model.items() if k != "step"})
        result = recommender.explain(user, items[0], ratings=ratings, **output.shown, **model)
    show(result, output, partial(wording.explanation, settings=settings))


def similar(
    kind: Annotated[
        Literal["user", "item"], Argument(metavar="user|item", help="What to compare.")
    ],
    ids: Annotated[list[str], Argument(metavar="ID", help="One user, or one or more items.")],
    *,
    n: Count = 10,
    by: By = None,
    filters: ItemFilters,
    output: AnswerOutput,
    model: Model,
    connection: Connection,
) -> None:
    """List the users most like a user, or the items most like an item or a basket.

    For all users or items at once, see: uusql export --similar

    Example: uusql similar item 260 1196
    """
    if kind == "user" and len(ids) > 1:
        raise UsageError("one_similar_user")
    if kind == "user" and (by or filters != ItemFilters()):
        raise UsageError("bad_by" if by else "filters_need_items", by=by)
    with connection.read(sample_unasked=output.is_text) as recommender:
        if kind == "user":
            result = recommender.similar_users(ids[0], n, **output.shown, **model)
        else:
            result = recommender.similar_items(
                ids, n, by=by, **vars(filters), **output.shown, **model
            )
    relation = "bought together with" if by else "similar to"
    heading = f"{kind}s {relation} {', '.join(each.strip() for each in ids)}:"
    show(result, output, partial(wording.similar, heading=heading))


def search(
    words: Annotated[list[str], Argument(metavar="TEXT", help="Words of the title.")],
    *,
    n: Count = 20,
    output: AnswerOutput,
    connection: Connection,
) -> None:
    """Find items by title, whatever the case and accents.

    Example: uusql search amelie
    """
    with connection.read(sample_unasked=output.is_text) as recommender:
        result = recommender.search(" ".join(words), n, **output.shown)
        counting = "user" if recommender.settings().implicit else "rating"
    show(result, output, partial(wording.found, counting=counting))
