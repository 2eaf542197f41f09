"""Which rows the grid shows, and in what order. Exports take no notice of it."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import polars as pl

from engine.cleaning.review import Review
from engine.cleaning.sheet import Mask, Sheet, rows_of
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.imputation.cells import Rows, is_gap
from engine.tables.typed import as_meant, read_cell

SHOWN = {
    "all": msg("All rows"),
    "odd": msg("Odd rows"),
    "gaps": msg("Rows with gaps"),
    "changed": msg("Changed rows"),
}

_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "<>": operator.ne,
    "!=": operator.ne,
    "≥": operator.ge,
    "≤": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_COULD_BE_A_NUMBER = re.compile(r"[\d.:+\- e]+|-?inf")


class View(Parameters):
    sort: str | None = None
    descending: bool = False
    show: Literal["all", "odd", "gaps", "changed"] = "all"
    search: str = ""  # in any column
    filters: Mapping[str, str] = {}  # by column: some text, a comparison such as "> 5", or "2..8"


def rows_in_view(sheet: Sheet, view: View, review: Review | None, progress: Progress) -> Rows:
    wanted = _of_kind(sheet, view.show, review)
    for name, condition in view.filters.items():
        if name in sheet.names:
            wanted &= _meets(sheet, name, condition.strip())
    if search := view.search.strip():
        progress.begin(msg("Searching"))
        found = np.zeros(sheet.height, np.bool_)
        for done, name in enumerate(sheet.names):
            progress.advance(done, len(sheet.names))
            found |= _contains(sheet, name, search)
        wanted &= found
    if view.sort is None or view.sort not in sheet.names:
        return np.flatnonzero(wanted)
    order = _sort_keys(sheet, view.sort).arg_sort(descending=view.descending, nulls_last=True)
    rows = order.to_numpy().astype(np.int64)
    return np.asarray(rows[wanted[rows]])


def _of_kind(sheet: Sheet, kind: str, review: Review | None) -> Mask:
    wanted = np.full(sheet.height, kind == "all")
    if kind == "odd":
        wanted[rows_of(sheet.open_strays)] = True
        if review is not None:
            wanted[review.rows] = True
    elif kind == "gaps":
        for name in sheet.names:
            wanted |= sheet.gaps(name)
    elif kind == "changed":
        wanted |= sheet.dropped
        for name in sheet.changed_names:
            wanted |= sheet.changes(name) > 0
    return wanted


def _is_ordered(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype.is_temporal()


def _sort_keys(sheet: Sheet, name: str) -> pl.Series:
    column = sheet.column(name)
    if not _is_ordered(column):
        return _lower_case(sheet, name)
    return column.fill_nan(None) if column.dtype.is_float() else column


def _lower_case(sheet: Sheet, name: str) -> pl.Series:
    return sheet.written(name, np.arange(sheet.height)).str.to_lowercase()


def _contains(sheet: Sheet, name: str, text: str) -> Mask:
    text, found = text.lower(), np.zeros(sheet.height, np.bool_)
    rows = np.arange(sheet.height)
    if _is_ordered(sheet.column(name)):  # spelling out a million numbers takes a while
        text = (
            text.replace(",", ".") if _COULD_BE_A_NUMBER.fullmatch(text.replace(",", "")) else text
        )
        rows = rows if _COULD_BE_A_NUMBER.fullmatch(text) else sheet.stray_rows(name)
    cells = sheet.written(name, rows).str.to_lowercase()
    found[rows] = cells.str.contains(text, literal=True).fill_null(False).to_numpy()
    return found


def _meets(sheet: Sheet, name: str, condition: str) -> Mask:
    ordered = _is_ordered(sheet.column(name))
    for sign, compare in _SIGNS.items():
        if condition.startswith(sign):
            return _compared(sheet, name, compare, condition.removeprefix(sign))
    low, is_range, high = condition.partition("..")
    if ordered and is_range:
        return _compared(sheet, name, operator.ge, low) & _compared(sheet, name, operator.le, high)
    if sheet.column(name).dtype.is_numeric() and any(map(str.isdigit, condition)):
        return _compared(sheet, name, operator.eq, condition)
    return _contains(sheet, name, condition)


def _compared(sheet: Sheet, name: str, compare: Callable[[Any, Any], Any], text: str) -> Mask:
    column, text = sheet.column(name), as_meant(sheet.table, [name], text.strip())
    value = read_cell(sheet.table, name, text) if _is_ordered(column) else text.lower() or None
    if value is not None:
        cells = _sort_keys(sheet, name)
        return np.asarray(compare(cells, value).fill_null(compare is operator.ne).to_numpy())
    if compare not in (operator.eq, operator.ne):
        raise StepglassError(
            msg("The filter on “{name}” needs a value to compare with, as in > 5.", name=name)
        )
    return np.asarray(compare(is_gap(column).to_numpy(), True))
