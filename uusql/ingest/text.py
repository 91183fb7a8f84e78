"""Text files, made fit for DuckDB's reader: UTF-8, with one kind of line end."""

import logging
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from uusql.core.errors import InputError, UsageError
from uusql.ingest.files import File, temporary
from uusql.ingest.layout import LINE_LIMIT

# Any other would be a guess.
_ENCODINGS = ("utf-8", "cp1252", "utf-16le", "utf-16be")
# It would print a warning beside our own error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass
class Survey:
    """What one pass over the bytes shows. Each absence spares DuckDB some work on every row."""

    is_plain: bool = True
    """ASCII, with one kind of line end, so that DuckDB can read it as it is."""
    sample: bytes = b""
    """The first lines that are not all ASCII."""
    has_nulls: bool = False
    quotes: int = 0
    """Below the first line."""
    last_quote_opens: bool = False
    has_spaces: bool = False
    has_tabs: bool = False
    escapes_by_backslash: bool = False


def readable(file: File, encoding: str | None, work: Path) -> tuple[File, Survey]:
    survey = _survey(file)
    if encoding or not survey.is_plain:
        file = _as_utf8(file, encoding or _encoding(file, survey.sample), work)
        survey = _survey(file)
    if survey.has_nulls:
        raise InputError("binary_file", label=file.label)
    return file, survey


def _encoding(file: File, sample: bytes) -> str:
    if not sample:
        return "utf-8"
    from bs4 import UnicodeDammit

    # Cut after a line feed, UTF-16 may lack the second byte of it.
    whole = sample + b"\0" * (len(sample) % 2)
    text = UnicodeDammit(whole, user_encodings=["utf-8", "cp1252"])
    if text.contains_replacement_characters or text.original_encoding not in _ENCODINGS:
        raise InputError("binary_file", label=file.label)
    return text.original_encoding


def _as_utf8(file: File, encoding: str, work: Path) -> File:
    path = temporary(work)
    try:
        with (
            file.path.open(encoding=encoding) as source,
            path.open("w", encoding="utf-8", newline="") as out,
        ):
            out.write(source.read(1).removeprefix("\ufeff"))
            shutil.copyfileobj(source, out)
    except LookupError:
        raise UsageError("unknown_encoding", encoding=encoding) from None
    except UnicodeError as error:
        cause = getattr(error, "reason", error)
        raise InputError(
            "wrong_encoding", label=file.label, encoding=encoding, cause=str(cause)
        ) from error
    return File(path, file.label)


def _survey(file: File) -> Survey:
    survey = Survey()
    line_ends = set()
    with file.path.open("rb") as stream:
        survey.quotes -= stream.readline(LINE_LIMIT).count(b'"')
        stream.seek(0)
        while chunk := stream.read(LINE_LIMIT):
            if len(chunk) == LINE_LIMIT and b"\n" not in chunk and b"\r" not in chunk:
                raise InputError("line_too_long", label=file.label, mib=LINE_LIMIT // 2**20)
            chunk += stream.readline(LINE_LIMIT)
            if b"\r" not in chunk:
                line_ends |= {"lf"} if b"\n" in chunk else set()
            elif chunk.count(b"\r") == chunk.count(b"\n"):
                line_ends.add("crlf")
            else:
                survey.is_plain = False
            is_ascii = chunk.isascii()
            survey.is_plain &= is_ascii and len(line_ends) < 2
            survey.sample = survey.sample or (b"" if is_ascii else chunk)
            survey.has_nulls |= b"\0" in chunk
            survey.has_spaces |= b" " in chunk or not is_ascii
            survey.has_tabs |= b"\t" in chunk
            if b'"' in chunk:
                survey.quotes += chunk.count(b'"')
                before_last = chunk[: chunk.rindex(b'"')].rstrip(b'"')[-1:]
                survey.last_quote_opens = before_last in b",;|\t\n "
                survey.escapes_by_backslash |= re.search(rb'\\"\w', chunk) is not None
    return survey
