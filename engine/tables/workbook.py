"""A sheet of an XLSX, XLS or ODS workbook, as text."""

import io
import zipfile
from collections import defaultdict
from xml.etree.ElementTree import ParseError

import fastexcel
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.findings import Findings, some
from engine.tables.grid import Grid, check_size
from engine.tables.numbers import reads_either_way
from engine.tables.ods_errors import ods_errors
from engine.tables.xls_errors import xls_errors
from engine.tables.xlsx_parts import number_formats, sheet_xml, xlsx_errors

_MOST_UNPACKED_BYTES = 2**30
_LINES_OF_A_COVER = 10


def workbook_grid(content: bytes, name: str, wanted: str | int | None, findings: Findings) -> Grid:
    try:
        _check_unpacked_size(content, name)
        book = fastexcel.read_excel(content)
        sheets = tuple(book.sheet_names)
        if wanted is None:
            sheet = _first_with_cells(book)
        else:
            sheet = _load(book, _sheet_named(wanted, sheets))
        check_size(sheet.height, sheet.width)
        texts = sheet.to_polars()
        numbers = _load(book, sheet.name, "float").to_polars()
        columns = [_exact(*pair) for pair in zip(texts, numbers, strict=True)]
        typed_as_text = _typed_as_text(book, sheet.name, columns)
        left = sheet.available_columns()[0].absolute_index if columns else 0
        errors, formats = _left_out(content, sheet, sheets.index(sheet.name), left)
        _put_errors(columns, errors, left)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, ParseError) as error:
        raise StepglassError(
            msg(
                "“{name}” is damaged, has a password, or is not a workbook. "
                "Save it again from your spreadsheet program.",
                name=name,
            )
        ) from error
    findings.assume(
        "sheet",
        sheet.name,
        msg("Sheet “{name}” of {sheets}.", name=sheet.name, sheets=some(list(sheets), 20)),
    )
    cells = pl.DataFrame(column.alias(str(place)) for place, column in enumerate(columns))
    return Grid(
        head=cells,
        sheets=sheets,
        sheet=sheet.name,
        typed_as_text=typed_as_text,
        number_formats={place - left: code for place, code in formats.items()},
    )


def _left_out(
    content: bytes, sheet: fastexcel.ExcelSheet, number: int, left: int
) -> tuple[dict[tuple[int, int], str], dict[int, str]]:
    """The sheet's error cells and number formats, which fastexcel does not give."""
    if not content.startswith(b"PK"):
        return xls_errors(content, number), {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if cells := sheet_xml(archive, sheet.name):
            return xlsx_errors(cells), number_formats(archive, cells)
        return ods_errors(archive, sheet.name, sheet.height, left + sheet.width), {}


def _put_errors(columns: list[pl.Series], errors: dict[tuple[int, int], str], left: int) -> None:
    by_place: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, place), text in errors.items():
        if 0 <= place - left < len(columns) and row < len(columns[0]):
            by_place[place - left][row] = text
    for place, found in by_place.items():
        columns[place].scatter(list(found), list(found.values()))


def _check_unpacked_size(content: bytes, name: str) -> None:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise StepglassError(
                    msg(
                        "“{name}” unpacks to more than the limit of {limit:,} MB. Save it as CSV.",
                        name=name,
                        limit=_MOST_UNPACKED_BYTES // 2**20,
                    )
                )


def _load(
    book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType = "string"
) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _first_with_cells(book: fastexcel.ExcelReader) -> fastexcel.ExcelSheet:
    """A cover sheet, with a few lines in one column, is taken only if there is no other."""
    cover = None
    for name in book.sheet_names:
        sheet = _load(book, name)
        if sheet.width and sheet.visible == "visible":
            if sheet.width > 1 or sheet.height > _LINES_OF_A_COVER:
                return sheet
            cover = cover or sheet
    return cover or _load(book, book.sheet_names[0])


def _typed_as_text(
    book: fastexcel.ExcelReader, name: str, columns: list[pl.Series]
) -> frozenset[int]:
    doubtful = [reads_either_way(column) for column in columns]
    if not any(each.any() for each in doubtful):
        return frozenset()
    # Asked for booleans, fastexcel converts true numbers and leaves out text.
    truths = _load(book, name, "boolean").to_polars()
    return frozenset(at for at, each in enumerate(truths) if each.filter(doubtful[at]).has_nulls())


def _sheet_named(wanted: str | int, sheets: tuple[str, ...]) -> str:
    if wanted in sheets:
        return str(wanted)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise StepglassError(
        msg(
            "There is no sheet “{name}”. Choose one of {sheets}, or its number from 1.",
            name=wanted,
            sheets=some(list(sheets), 20),
        )
    )


def _exact(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel writes a number with nine decimals at most, and a time with a day in 1899."""
    texts = texts.str.replace_all("\0", "", literal=True).str.strip_prefix("1899-12-31 ")
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
