"""Finds the sheet of an Excel or OpenDocument workbook that holds a table."""

import io
import re
import zipfile
from typing import Any

from uusql.core.errors import InputError
from uusql.ingest.files import File

# What marks a cell as an error in xlsx and in ods, and what makes it text.
_ERROR_CELL = re.compile(rb' t="e"(?=[^<>]*>)')
_ODS_ERROR_CELL = b' office:string-value="" calcext:value-type="error"'


def sheet(file: File, name: str | None, usual_name: str) -> Any:
    """The sheet of that name, or the only one with a table, or one with the usual name."""
    import fastexcel

    try:
        book = fastexcel.read_excel(_with_errors_as_text(file))
        if name is not None and name not in book.sheet_names:
            raise InputError("no_such_sheet", label=file.label, name=name, names=book.sheet_names)
        sheets = [
            book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
            for each in ([name] if name else book.sheet_names)
        ]
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        cause = str(error).splitlines()[0]
        raise InputError("cannot_read", label=file.label, cause=cause) from error
    filled = [each for each in sheets if each.height and each.visible == "visible"]
    tables = [each for each in filled if each.width > 1] or filled or sheets
    tables = [each for each in tables if re.search(usual_name, each.name.lower())] or tables
    if not tables[0].height:
        raise InputError("empty_input", label=file.label)
    if len(tables) > 1:
        raise InputError("several_sheets", label=file.label, names=[each.name for each in tables])
    return tables[0]


def _with_errors_as_text(file: File) -> bytes:
    """The library reads #DIV/0! as an empty cell, which would pass for no rating."""
    if not zipfile.is_zipfile(file.path):
        return file.path.read_bytes()
    copy = io.BytesIO()
    with zipfile.ZipFile(file.path) as book, zipfile.ZipFile(copy, "w") as out:
        for member in book.namelist():
            content = book.read(member).replace(_ODS_ERROR_CELL, b"")
            out.writestr(member, _ERROR_CELL.sub(b' t="str"', content))
    return copy.getvalue()
