"""Finds the sheet of an Excel or OpenDocument workbook that holds a table."""

import csv
import io
import re
import zipfile
from pathlib import Path
from typing import Any

from uusql.core.errors import InputError
from uusql.ingest.files import File

_XLSX_ERROR_MARK = re.compile(rb' t="e"(?=[^<>]*>)')
# Each program marks an error in ods in its own way, some as the number 0. All of them show it.
_ODS_ERROR_CELL = re.compile(rb"<table:table-cell([^<>]*)(?<!/)>(?=\s*<text:p>(#[A-Z]|Err:\d))")
_ODS_VALUE = re.compile(rb'\s[\w:-]*value(-type)?="[^"]*"')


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
            content = _ODS_ERROR_CELL.sub(_as_text_cell, book.read(member))
            out.writestr(member, _XLSX_ERROR_MARK.sub(b' t="str"', content))
    return copy.getvalue()


def _as_text_cell(cell: re.Match[bytes]) -> bytes:
    return b'<table:table-cell office:value-type="string"%s>' % _ODS_VALUE.sub(b"", cell[1])


def restore_xls_errors(file: File, loaded: Any, saved: Path) -> None:
    """Puts a sheet's errors into its tab-separated copy. An xls has no markup to rewrite."""
    if zipfile.is_zipfile(file.path):
        return
    import xlrd

    try:
        cells = xlrd.open_workbook(file.path, logfile=io.StringIO()).sheet_by_name(loaded.name)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise InputError("cannot_read", label=file.label, cause=str(error)) from error
    with saved.open(encoding="utf-8", newline="") as stream:
        rows = [row or [""] for row in csv.reader(stream, delimiter="\t")]
    margin = loaded.selected_columns[0].absolute_index
    for row, given in zip(rows, cells.get_rows(), strict=False):
        for index, cell in enumerate(given[margin:]):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                row[index] = xlrd.error_text_from_code[cell.value]
    with saved.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t").writerows(rows)
