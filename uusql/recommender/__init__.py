"""The Python interface. Every command is one call to it."""

from typing import Any, Self

from uusql.core import paths
from uusql.ingest.sources import Source
from uusql.recommender.base import File
from uusql.recommender.exporting import Exporting
from uusql.recommender.measuring import Measuring
from uusql.recommender.modelling import Modelling
from uusql.recommender.serving import Serving


class Recommender(Serving, Exporting, Measuring, Modelling):
    """A uusql database, read-only unless `write` is set. Threads may share it.

    `db` is a file, or ":memory:"; by default `UUSQL_DB`, else ./uusql.duckdb. Methods that score
    take the model's settings as keywords, such as `k=50` or `preset="top-n"`. With `show_sql`
    they return one row: the SQL that gives their answer in the DuckDB shell.
    """

    @classmethod
    def sample(cls, db: File = ":memory:", **connection: Any) -> Self:
        """The bundled MovieLens sample, in memory or in a new file."""
        recommender = cls(db, write=True, **connection)
        recommender.load(paths.SAMPLE)
        return recommender

    @classmethod
    def from_ratings(cls, ratings: Source, **load_options: Any) -> Self:
        """A recommender in memory. It takes what `load` takes."""
        recommender = cls(":memory:")
        recommender.load(ratings, **load_options)
        return recommender
