"""Text files, made fit for DuckDB's reader: UTF-8, with one kind of line end."""

import re
from dataclasses import dataclass
from pathlib import Path

from uusql.core.errors import InputError, UsageError
from uusql.ingest.files import File, temporary
from uusql.ingest.layout import LINE_LIMIT


@dataclass
class Survey:
    """What one pass over the bytes shows. Each absence spares DuckDB some work on every row."""

    is_plain: bool = True
    """ASCII, with one kind of line end, so that DuckDB can read it as it is."""
    quotes: int = 0
    """Below the first line."""
    last_quote_opens: bool = False
    has_spaces: bool = False
    has_tabs: bool = False
    escapes_by_backslash: bool = False


def readable(file: File, encoding: str | None, work: Path) -> tuple[File, Survey]:
    survey = _survey(file)
    if survey.is_plain and not encoding:
        return file, survey
    path = temporary(work)
    text = _decoded(file, encoding).removeprefix("\ufeff")
    path.write_bytes(text.replace("\r\n", "\n").replace("\r", "\n").encode())
    decoded = File(path, file.label)
    return decoded, _survey(decoded)


def _decoded(file: File, encoding: str | None) -> str:
    if encoding:
        try:
            return file.path.read_bytes().decode(encoding)
        except LookupError:
            raise UsageError(f"--encoding {encoding} is not a known encoding") from None
        except UnicodeError as error:
            raise InputError(f"{file.label} is not in {encoding}: {error}") from error
    from charset_normalizer import from_path

    match = from_path(file.path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"{file.label} is a binary file, or text in an unusual encoding; uusql reads CSV, "
            "xlsx, Parquet and JSON Lines, and --encoding names an encoding"
        )
    return str(match)


def _survey(file: File) -> Survey:
    survey = Survey()
    line_ends = set()
    with file.path.open("rb") as stream:
        survey.quotes -= stream.readline(LINE_LIMIT).count(b'"')
        stream.seek(0)
        while chunk := stream.read(LINE_LIMIT):
            if len(chunk) == LINE_LIMIT and b"\n" not in chunk and b"\r" not in chunk:
                raise InputError(
                    f"{file.label} has a line of more than {LINE_LIMIT // 2**20} MiB, the limit; "
                    "it should have one rating to a line"
                )
            chunk += stream.readline(LINE_LIMIT)
            if b"\r" not in chunk:
                line_ends |= {"lf"} if b"\n" in chunk else set()
            elif chunk.count(b"\r") == chunk.count(b"\n"):
                line_ends.add("crlf")
            else:
                survey.is_plain = False
            is_ascii = chunk.isascii()
            survey.is_plain &= is_ascii and b"\0" not in chunk and len(line_ends) < 2
            survey.has_spaces |= b" " in chunk or not is_ascii
            survey.has_tabs |= b"\t" in chunk
            if b'"' in chunk:
                survey.quotes += chunk.count(b'"')
                before_last = chunk[: chunk.rindex(b'"')].rstrip(b'"')[-1:]
                survey.last_quote_opens = before_last in b",;|\t\n "
                survey.escapes_by_backslash |= re.search(rb'\\"\w', chunk) is not None
    return survey
