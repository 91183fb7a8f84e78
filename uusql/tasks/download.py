"""Fetches MovieLens data sets from GroupLens, or from a mirror."""

import os
import re
from pathlib import Path

from uusql.core.errors import UsageError, UusqlError

DATA_SETS = ("ml-latest-small", "ml-100k", "ml-1m", "ml-10m", "ml-20m", "ml-25m", "ml-32m")
GROUPLENS = "https://files.grouplens.org/datasets/movielens"
_TIMEOUT_SECONDS = 30


def download(name: str, base_url: str | None = None, *, progress_bar: bool = False) -> Path:
    """The data set's zip, checked against its published checksum, from the cache if it is there."""
    if name not in DATA_SETS:
        raise UsageError("no_data_set", name=name, known=[*DATA_SETS, "sample"])
    import pooch
    import requests

    cache = Path(os.environ.get("UUSQL_CACHE") or pooch.os_cache("uusql")).expanduser()
    cached = cache / f"{name}.zip"
    if cached.is_file():  # only a zip that has passed the check gets this name
        return cached
    url = f"{(base_url or GROUPLENS).rstrip('/')}/{name}.zip"
    pooch.get_logger().disabled = True
    try:
        published = requests.get(f"{url}.md5", timeout=_TIMEOUT_SECONDS)
        published.raise_for_status()
        checksum = re.search(r"\b[0-9a-f]{32}\b", published.text.lower())
        if not checksum:
            raise UusqlError("no_checksum", url=url)
        pooch.retrieve(
            url,
            f"md5:{checksum[0]}",
            fname=cached.name,
            path=cache,
            downloader=pooch.HTTPDownloader(progressbar=progress_bar, timeout=_TIMEOUT_SECONDS),
        )
    except requests.RequestException as error:
        cause = error if isinstance(error, requests.HTTPError) else type(error).__name__
        raise UusqlError("cannot_download", url=url, cause=str(cause)) from error
    except ValueError as error:
        raise UusqlError("wrong_checksum", url=url) from error
    return cached
