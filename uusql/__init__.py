"""A recommender that you can read and query as SQL."""

from uusql.core.errors import InputError, UnknownUserError, UsageError, UusqlError
from uusql.core.result import Result
from uusql.models.settings import Settings
from uusql.recommender import Recommender
from uusql.version import __version__

__all__ = [
    "InputError",
    "Recommender",
    "Result",
    "Settings",
    "UnknownUserError",
    "UsageError",
    "UusqlError",
    "__version__",
]
