"""What a spreadsheet would run as a formula on opening a CSV file. Python and SQL share it."""

from uusql.core.wording import Note

TEXT_FORMULA = r"^\s*[=+@-]|^[\t\r]"
# An id such as -5 or @ann can call nothing, so it passes.
ID_FORMULA = r"^\s*(=|[+@-].*[^\w.@ -])"
NEUTRALIZER = "'"


def neutralized_note(count: int) -> Note:
    return Note("neutralized", mark=NEUTRALIZER, count=count)
