"""Fetches MovieLens data sets from GroupLens, or from a mirror."""

import os
import re
from pathlib import Path

from uusql.core.errors import UsageError, UusqlError

DATA_SETS = ("ml-latest-small", "ml-100k", "ml-1m", "ml-10m", "ml-20m", "ml-25m", "ml-32m")
GROUPLENS = "https://files.grouplens.org/datasets/movielens"
TERMS = (
    "MovieLens data is GroupLens Research's, and has its own terms of use: see each data set's "
    "README at https://grouplens.org/datasets/movielens/"
)
_TIMEOUT_SECONDS = 30


def download(name: str, base_url: str | None = None, *, progress_bar: bool = False) -> Path:
    """The data set's zip, checked against its published checksum, from the cache if it is there."""
    if name not in DATA_SETS:
        raise UsageError(
            f"no data set is called {name!r}; there are: {', '.join(DATA_SETS)}, sample"
        )
    import pooch
    import requests

    url = f"{(base_url or GROUPLENS).rstrip('/')}/{name}.zip"
    pooch.get_logger().disabled = True
    try:
        published = requests.get(f"{url}.md5", timeout=_TIMEOUT_SECONDS)
        published.raise_for_status()
        checksum = re.search(r"\b[0-9a-f]{32}\b", published.text.lower())
        if not checksum:
            raise UusqlError(f"{url}.md5 holds no checksum; check --base-url")
        path = pooch.retrieve(
            url,
            f"md5:{checksum[0]}",
            fname=f"{name}.zip",
            path=os.environ.get("UUSQL_CACHE") or pooch.os_cache("uusql"),
            downloader=pooch.HTTPDownloader(progressbar=progress_bar, timeout=_TIMEOUT_SECONDS),
        )
    except requests.RequestException as error:
        cause = error if isinstance(error, requests.HTTPError) else type(error).__name__
        raise UusqlError(
            f"cannot download {url} ({cause}); check the connection, name a mirror with "
            "--base-url, or fetch the zip yourself and run: uusql load FILE.zip"
        ) from error
    except ValueError as error:
        raise UusqlError(
            f"{url} does not match its checksum, and was not kept; try again"
        ) from error
    return Path(path)
