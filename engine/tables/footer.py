"""Finds the totals and notes under a table."""

import math
import re

import polars as pl

from engine.core.messages import Message, msg
from engine.tables.findings import BLANK, TOTAL
from engine.tables.shapes import Kind, Shapes, kind_of

_TOTAL_LABEL = re.compile(
    r"((grand|overall|sub)[ -]?)?(totals?|totale|totaal|totaux|sum|summe|suma|somme|gesamt\w*"
    r"|insgesamt|razem|average|mean|итого?|общий итог|всего|сумма|合计|合計|总计)(\W.{0,24})?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"^([*#†©(]|//|[-=_]{3}|(source|notes?|end of)\b)|:(\s|$)", re.IGNORECASE)
_WORDS_OF_A_SENTENCE = 4
_ROUNDING = 1e-3  # totals are often added up before the rows are rounded


def find_footer(rows: list[list[str]]) -> list[Message]:
    """Given a table's last rows, why each of those that close it is not data."""
    shapes = Shapes(rows)
    indices = range(len(rows))
    last_data = max((at for at in indices if _looks_like_data(shapes, at)), default=0)
    first_blank = next((at for at in indices[last_data:] if not shapes.filled[at]), len(rows))
    end = len(rows)
    while end and _may_be_footer(shapes, end - 1, detached=end > first_blank):
        end -= 1
    # A row with little in it is data, unless it or a row above gives itself away.
    start = next((at for at in indices[end:] if _opens_footer(shapes, at, end)), len(rows))
    if start < len(rows) and shapes.filled[start] and not _is_total(shapes, start):
        start = end if 0 not in shapes.filled[start] else start
    return [_reason(shapes, at) for at in indices[start:]]


def ends_in_sums(frame: pl.DataFrame) -> bool:
    """A total with no label, or with one like "Total Recall", is known by adding up."""
    if frame.height < 3:
        return False
    labels = frame.to_series(0)
    if isinstance(labels[-1], str) and _TOTAL_LABEL.fullmatch(labels[-1]):
        return any(column[-1] and _adds_up(column, _ROUNDING) for column in frame)
    if frame.height < 4 or labels[-1] is not None or labels.null_count() > 1:
        return False
    filled = [column for column in frame if column[-1] is not None]
    return any(column[-1] for column in filled) and all(_adds_up(column, 1e-6) for column in filled)


def _adds_up(column: pl.Series, tolerance: float) -> bool:
    if not column.dtype.is_numeric() or column[-1] is None:
        return False
    return math.isclose(column.head(-1).sum(), column[-1], rel_tol=tolerance)


def _looks_like_data(shapes: Shapes, at: int) -> bool:
    is_full = len(shapes.filled[at]) >= shapes.width
    lacks_values = bool(shapes.value_columns) and not shapes.in_value_columns(at, Kind.VALUE)
    return shapes.is_wide(at) and not shapes.is_remark(at) and (is_full or not lacks_values)


def _may_be_footer(shapes: Shapes, at: int, detached: bool) -> bool:
    if not shapes.filled[at] or _is_total(shapes, at):
        return True
    if shapes.width == 1 and not shapes.value_columns:
        return False
    if shapes.is_remark(at):
        return not shapes.is_remark(len(shapes.rows) // 3)
    if shapes.width == 1:
        return _is_note(shapes, at, at)
    if shapes.is_wide(at):
        # A note with a comma in it splits into cells.
        return detached or (shapes.has_only_names(at) and _is_note(shapes, at, at))
    if not shapes.in_value_columns(at, Kind.VALUE):
        return True
    return bool(shapes.words(at)) and (detached or _is_note(shapes, at, at))


def _opens_footer(shapes: Shapes, at: int, data_end: int) -> bool:
    if not shapes.filled[at] or _is_total(shapes, at) or shapes.is_remark(at):
        return True
    return shapes.has_only_names(at) or _is_note(shapes, at, data_end)


def _is_note(shapes: Shapes, at: int, data_end: int) -> bool:
    """Whether the row's first cell reads like a note, and those of the data do not."""
    place, cell = next(iter(shapes.filled[at].items()))
    above = [row[place] for row in shapes.filled[:data_end] if place in row]
    return _reads_like_note(cell) and 5 * sum(map(_reads_like_note, above)) <= len(above) + 4


def _reads_like_note(cell: str) -> bool:
    if cell == "```":  # closes a table copied from Markdown
        return True
    is_sentence = len(cell.split()) >= _WORDS_OF_A_SENTENCE or bool(_NOTE.search(cell))
    return is_sentence and any(map(str.isalpha, cell)) and kind_of(cell) is Kind.WORDS


def _is_total(shapes: Shapes, at: int) -> bool:
    words = shapes.words(at)
    if (
        not words
        or not _TOTAL_LABEL.fullmatch(words[0])
        or not shapes.in_value_columns(at, Kind.VALUE)
    ):
        return False
    # "Total Oil Ltd" is a customer, and a label that comes again and again is a category.
    bare = len(re.findall(r"[^\W\d]+", words[0])) == 1 or words[0].lower().startswith("grand")
    fewer_cells = len(shapes.filled[at]) < shapes.width
    repeated = any(words[0] in row for row in shapes.rows[:at])
    return (bare or fewer_cells) and not repeated


def _reason(shapes: Shapes, at: int) -> Message:
    if not shapes.filled[at]:
        return BLANK
    return TOTAL if _is_total(shapes, at) else msg("notes under the table")
