"""A sheet of an XLSX, XLS or ODS workbook, as text."""

import struct
import zipfile
import zlib
from collections import defaultdict
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl

from engine.core.child_process import run_in_child
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.tables.findings import Findings, some
from engine.tables.grid import Grid
from engine.tables.numbers import reads_either_way
from engine.tables.vetted_book import VettedBook, is_light

_LINES_OF_A_COVER = 10
_SIGNS_OF_DAMAGE = (
    *(fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError),
    *(struct.error, LookupError, ValueError, OverflowError, EOFError, OSError, RuntimeError),
)


def workbook_grid(
    content: bytes, name: str, wanted: str | int | None, findings: Findings, progress: Progress
) -> Grid:
    """fastexcel cannot be cancelled, and a damaged file can make it end the whole process. So it
    runs in another one, unless the workbook is small and of a kind that can be fully vetted."""
    if is_light(content):
        grid = _grid_or_refusal(content, name, wanted)
    else:
        try:
            grid = run_in_child(_grid_or_refusal, content, name, wanted, progress=progress)
        except StepglassError:  # it did end the process
            grid = _damaged(name)
    if isinstance(grid, Message):
        raise StepglassError(grid)
    sheets = some(list(grid.sheets), 20)
    if grid.sheet is None:
        raise StepglassError(
            msg(
                "There is no sheet “{name}”. Choose one of {sheets}, or its number from 1.",
                name=wanted,
                sheets=sheets,
            )
        )
    findings.assume(
        "sheet", grid.sheet, msg("Sheet “{name}” of {sheets}.", name=grid.sheet, sheets=sheets)
    )
    return grid


def _grid_or_refusal(content: bytes, name: str, wanted: str | int | None) -> Grid | Message:
    try:
        return _grid(VettedBook(content, name), wanted)
    except StepglassError as error:
        return error.message
    except BaseException as error:
        # Each Rust library has a class of its own for a panic, which cannot be imported.
        if isinstance(error, _SIGNS_OF_DAMAGE) or type(error).__name__ == "PanicException":
            return _damaged(name)
        raise


def _damaged(name: str) -> Message:
    return msg(
        "“{name}” is damaged, has a password, or is not a workbook. "
        "Save it again from your spreadsheet program.",
        name=name,
    )


def _grid(book: VettedBook, wanted: str | int | None) -> Grid:
    if wanted is None:
        sheet = _first_with_cells(book)
    elif (found := _sheet_named(wanted, book.sheets)) is not None:
        sheet = book.load(found)
    else:
        return Grid(head=pl.DataFrame(), sheets=book.sheets)
    texts, numbers = sheet.to_polars(), book.load(sheet.name, "float").to_polars()
    columns = [_exact(*pair) for pair in zip(texts, numbers, strict=True)]
    typed_as_text = _typed_as_text(book, sheet.name, columns)
    left = sheet.available_columns()[0].absolute_index if columns else 0
    errors, formats = book.left_out(sheet.name)
    _put_errors(columns, errors, left)
    return Grid(
        head=pl.DataFrame([column.alias(str(place)) for place, column in enumerate(columns)]),
        sheets=book.sheets,
        sheet=sheet.name,
        typed_as_text=typed_as_text,
        number_formats={place - left: code for place, code in formats.items()},
    )


def _put_errors(columns: list[pl.Series], errors: dict[tuple[int, int], str], left: int) -> None:
    by_place: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, place), text in errors.items():
        if 0 <= place - left < len(columns) and 0 <= row < len(columns[0]):
            by_place[place - left][row] = text
    for place, found in by_place.items():
        columns[place].scatter(list(found), list(found.values()))


def _first_with_cells(book: VettedBook) -> fastexcel.ExcelSheet:
    """A cover sheet, with a few lines in one column, is taken only if there is no other."""
    cover = None
    for name in book.sheets:
        sheet = book.load(name)
        if sheet.width and sheet.visible == "visible":
            if sheet.width > 1 or sheet.height > _LINES_OF_A_COVER:
                return sheet
            cover = cover or sheet
    return cover or book.load(book.sheets[0])


def _typed_as_text(book: VettedBook, name: str, columns: list[pl.Series]) -> frozenset[int]:
    doubtful = [reads_either_way(column) for column in columns]
    if not any(each.any() for each in doubtful):
        return frozenset()
    # Asked for booleans, fastexcel converts true numbers and leaves out text.
    truths = book.load(name, "boolean").to_polars()
    return frozenset(at for at, each in enumerate(truths) if each.filter(doubtful[at]).has_nulls())


def _sheet_named(wanted: str | int, sheets: tuple[str, ...]) -> str | None:
    if wanted in sheets:
        return str(wanted)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    return None


def _exact(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel writes a number with nine decimals at most, and a time with a day in 1899."""
    texts = texts.str.replace_all("\0", "", literal=True).str.strip_prefix("1899-12-31 ")
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
