"""What a spreadsheet would run as a formula on opening a CSV file. Python and SQL share it."""

from uusql.core.errors import UusqlError
from uusql.core.wording import counted

TEXT_FORMULA = r"^\s*[=+@-]|^[\t\r]"
# An id such as -5 or @ann can call nothing, so it passes.
ID_FORMULA = r"^\s*(=|[+@-].*[^\w.@ -])"
NEUTRALIZER = "'"


def formula_id(value: str, remedy: str) -> UusqlError:
    return UusqlError(
        f"a spreadsheet would run the id {value!r} as a formula, and ids are never altered; "
        + remedy
    )


def neutralized_note(count: int) -> str:
    return f"put a {NEUTRALIZER} before {counted(count, 'cell')} that a spreadsheet would run"
