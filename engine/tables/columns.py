"""Decides what one column holds. How its numbers and dates are spelled is settled later."""

from dataclasses import dataclass, field, replace

import polars as pl

from engine.tables.dates import looks_like_date, read_dates, standard_dates
from engine.tables.gaps import is_gap, markers_among_values, markers_among_words
from engine.tables.grid import Declared
from engine.tables.numbers import Numbers, are_codes, looks_like_number, read_numbers
from engine.tables.parameters import ReadParameters, listed
from engine.tables.shapes import Kind, kind_of

_CELLS_TO_GLANCE_AT = 60
_MANY_CELLS, _FEW_LABELS = 5000, 200


@dataclass(frozen=True, eq=False)
class Column:
    cells: pl.Series  # those that came as text: trimmed, and null for a gap
    markers: tuple[str, ...] = ()  # the gap markers that were met
    numbers: Numbers | None = None
    dates: dict[str, pl.Series] = field(default_factory=dict)  # in each order
    is_code: bool = False
    is_mixed: bool = False  # mostly numbers, but with too many words to call them strays


def judge_column(
    written: pl.Series,
    parsed: int,
    declared: Declared | None,
    given: ReadParameters,
    stored_with_point: bool,
) -> Column:
    """`parsed` counts the column's other cells, which are known to be numbers."""
    if not (declared or parsed or given.gaps) and (standard := standard_dates(written)):
        return Column(written, dates=standard)
    if not parsed and (labels := _plain_labels(written, declared, given)):
        return labels
    trimmed = written.str.strip_chars()
    if trimmed.str.len_bytes().equals(written.str.len_bytes()):
        trimmed = written  # no second copy in memory
    own = [marker for marker in listed(given.gaps) if marker in trimmed]
    cells = _without(trimmed, ["", *own])
    if parsed and declared is None and _all_plain(cells):
        return Column(cells, tuple(own), read_numbers(cells, stored_with_point))
    glance = _glance(cells)
    may_be_numbers = parsed or 3 * sum(map(looks_like_number, glance)) >= len(glance)
    may_be_dates = not parsed and 2 * sum(map(looks_like_date, glance)) > len(glance)
    column = Column(cells, tuple(own))
    if declared in ("number", "date") or (declared is None and (may_be_numbers or may_be_dates)):
        usual = markers_among_values(cells) if given.usual_gaps else []
        values = Column(_without(cells, usual), (*own, *usual))
        known = values.cells.count() + parsed
        if declared == "number":
            return replace(values, numbers=read_numbers(values.cells, stored_with_point))
        if not known:
            return values
        if may_be_dates:
            dates = read_dates(values.cells)
            best = max(dates.values(), key=lambda each: each.count())
            if _few(values.cells.filter(best.is_null()).drop_nulls(), known):
                return replace(values, dates=dates)
        if are_codes(values.cells):
            return replace(values, is_code=True)
        numbers = read_numbers(values.cells, stored_with_point)
        strays = values.cells.filter(~numbers.readable()).drop_nulls()
        if _few(strays, known):
            return replace(values, numbers=numbers)
        column = replace(column, is_mixed=2 * len(strays) <= known)
    usual = markers_among_words(cells) if given.usual_gaps else []
    return replace(column, cells=_without(cells, usual), markers=(*own, *usual))


def _plain_labels(
    written: pl.Series, declared: Declared | None, given: ReadParameters
) -> Column | None:
    """A long column of a few words is judged by those, if none needs trimming or is a value."""
    if len(written) < _MANY_CELLS or written.head(_MANY_CELLS).n_unique() > _FEW_LABELS:
        return None
    distinct = written.unique().drop_nulls()
    if declared not in (None, "text") or len(distinct) > _FEW_LABELS or not len(distinct):
        return None
    is_plain = all(each == each.strip() != "" and kind_of(each) is Kind.WORDS for each in distinct)
    return Column(written) if is_plain and not set(distinct) & set(listed(given.gaps)) else None


def _all_plain(cells: pl.Series) -> bool:
    return bool(cells.str.contains(r"^-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]+)?$").all())


def _glance(cells: pl.Series) -> list[str]:
    """Cells from all over the column, to spare a column of words the full trial."""
    known = cells.drop_nulls()
    spread = known.gather_every(max(1, len(known) // _CELLS_TO_GLANCE_AT))
    return [cell for cell in spread if not is_gap(cell)]


def _without(cells: pl.Series, markers: list[str]) -> pl.Series:
    if not markers:
        return cells
    found = cells.is_in(markers).fill_null(False)
    return cells.set(found, None) if found.any() else cells


def _few(strays: pl.Series, known: int) -> bool:
    count = len(strays)
    if 10 * count <= known or (count <= 2 and 3 * count < known):
        return True
    return 4 * count <= known and strays.n_unique() <= 3
