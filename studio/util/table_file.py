"""Reading a table from a CSV file, as spreadsheets really save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from engine.errors import InputError
from engine.tournament.pairs import MAX_ENTRANTS
from engine.util.encoding import decode

MAX_MEGABYTES = 200
MAX_LINES = 5_000_000

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100  # Rows.
# Exports put an apostrophe before what a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"\A'(?='*\s*[-=+@])")
_INVISIBLE = str.maketrans("\xa0", " ", "\0\u200b\ufeff")
CACHED_CELLS = 4 * MAX_ENTRANTS


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(data) > MAX_MEGABYTES * 10**6:
        raise InputError(f"the file is over the limit of {MAX_MEGABYTES} MB.")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"the file is over the limit of {MAX_LINES:,} lines.")
    try:
        return decode(data)
    except (UnicodeError, LookupError):
        raise InputError('the file\'s encoding is not UTF-8 or UTF-16. Save it as "CSV UTF-8".') from None


def find_table(
    text: str, required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """Returns the header and the numbered rows below it. The separator is the one that reveals the header."""
    missing = list(required)

    def is_header(cells: list[str]) -> bool:
        nonlocal missing
        absent = [title for title in required if title not in cells]
        missing = min(missing, absent, key=len)
        if not absent and (twice := [title for title in (*required, *optional) if cells.count(title) > 1]):
            raise InputError(f"two columns are called {twice[0]}.")
        return not absent

    if found := find_header(text, is_header):
        return found
    wanted = f"columns {', '.join(required[:-1])} and {required[-1]}" if required[1:] else f"column {required[0]}"
    raise InputError(f"the table needs a header with the {wanted}. Missing: {', '.join(missing)}.")


def find_header(
    text: str, is_header: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]] | None:
    """The first row that `is_header` accepts, in lower case, and the numbered rows below it."""
    lines = io.StringIO(text)
    for separator in _SEPARATORS:
        lines.seek(0)
        for number, row in islice(_rows(lines, separator, after=0, strict=False), _HEADER_WITHIN):
            header = [clean(cell).casefold() for cell in row]
            try:
                if is_header(header):
                    # Strict, or a quotation mark left open would swallow the rows below it.
                    return header, _rows(lines, separator, after=number, strict=True)
            except InputError as error:
                raise InputError(f"row {number}: {error}") from None
    return None


def _rows(lines: io.StringIO, separator: str, after: int, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = after
    try:
        for number, row in enumerate(reader, after + 1):
            yield number, row
    except csv.Error as error:
        raise InputError(f"row {number + 1}: {error}. Is a quotation mark left open?") from None


@lru_cache(CACHED_CELLS)
def clean(cell: str) -> str:
    """A cell's text without outer spaces, invisible characters or the apostrophe that guards a formula."""
    return _FORMULA_GUARD.sub("", unicodedata.normalize("NFC", cell).translate(_INVISIBLE).strip())


@lru_cache(CACHED_CELLS)
def loosely(cell: str) -> str:
    """A form in which spellings that differ only in case, spacing, apostrophes or a last full stop are equal."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("’", "'").split()).removesuffix(".")
