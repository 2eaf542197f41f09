"""Hands a workbook to fastexcel only once it is known to fit in memory.

fastexcel lays out the whole rectangle up to a sheet's farthest cell, and aborts if it cannot.
"""

import io
import zipfile
from copy import copy

import fastexcel

from engine.tables.limits import check_extent, check_unpacked
from engine.tables.ods_parts import ODS_CONTENT, OdsSurvey
from engine.tables.xls_parts import XlsSurvey
from engine.tables.xlsx_parts import (
    XLSX_BOOK,
    number_formats,
    shared_text_sizes,
    sheet_xml,
    xlsx_errors,
    xlsx_extent,
)

Errors = dict[tuple[int, int], str]  # by row and column, both from 0

_LIGHT_BYTES = 2**21
_BLOCK_BYTES = 2**20


def is_light(content: bytes) -> bool:
    """An XLSX or ODS file that is read in a moment, or a zip that is plainly damaged."""
    if not content.startswith(b"PK"):
        return False
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return True
    is_known = any(each.filename in (XLSX_BOOK, ODS_CONTENT) for each in parts)
    return is_known and sum(each.file_size for each in parts) <= _LIGHT_BYTES


class VettedBook:
    def __init__(self, content: bytes, name: str) -> None:
        self._name = name
        self._archive = _vetted_archive(content, name) if content.startswith(b"PK") else None
        self._survey: XlsSurvey | OdsSurvey | None = None
        self._shared_sizes: list[int] | None = None  # only an XLSX file has them
        self._left_out: dict[str, tuple[Errors, dict[int, str]]] = {}
        if self._archive is None:
            self._survey = XlsSurvey(content)
        else:
            if ODS_CONTENT in self._archive.namelist():
                self._survey = OdsSurvey(self._archive.read(ODS_CONTENT))
            if XLSX_BOOK in self._archive.namelist():
                self._shared_sizes = shared_text_sizes(self._archive)
        for extent in self._survey.extents if self._survey else ():
            check_extent(extent, name)
        self._book = fastexcel.read_excel(content)
        self.sheets = tuple(self._book.sheet_names)

    def load(self, sheet: str, dtype: fastexcel.DType = "string") -> fastexcel.ExcelSheet:
        if self._archive and self._shared_sizes is not None and sheet not in self._left_out:
            cells = sheet_xml(self._archive, sheet)
            check_extent(xlsx_extent(cells, self._shared_sizes), self._name)
            self._left_out[sheet] = xlsx_errors(cells), number_formats(self._archive, cells)
        return self._book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype)

    def left_out(self, sheet: str) -> tuple[Errors, dict[int, str]]:
        """A loaded sheet's error cells and number formats, which fastexcel does not give."""
        if isinstance(self._survey, XlsSurvey):
            return self._survey.errors(self.sheets.index(sheet)), {}
        return self._left_out.get(sheet, (self._survey.errors(sheet) if self._survey else {}, {}))


def _vetted_archive(content: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_unpacked(sum(each.file_size for each in archive.infolist()), name)
    for part in archive.infolist():
        # zipfile stops at the size that a part claims, and fastexcel would read on.
        longer = copy(part)
        longer.file_size += 1
        with archive.open(longer) as stream:
            size = sum(map(len, iter(lambda: stream.read(_BLOCK_BYTES), b"")))
        if size > part.file_size:
            raise zipfile.BadZipFile(part.filename)
    return archive
