"""Cuts the rows of data out of a grid."""

from dataclasses import dataclass

import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.tables.findings import BLANK, Findings
from engine.tables.footer import find_footer
from engine.tables.grid import trimmed_rows
from engine.tables.header import Header

_ROW = "row"
_LAST_ROWS_TO_JUDGE = 120


@dataclass(frozen=True, eq=False)
class Body:
    rows: pl.Series  # in the file, from 1
    columns: list[list[pl.Series]]  # each in pieces, some of which may be numbers already


def cut_body(
    pieces: list[pl.DataFrame], header: Header, last_row: int | None, tidy: bool, findings: Findings
) -> Body:
    """`tidy` says that the format has no room for blank rows or notes."""
    width, total = max(piece.width for piece in pieces), sum(piece.height for piece in pieces)
    if last_row is not None and last_row < header.first_row:
        raise StepglassError(msg("The last row must not come before the first row of data."))
    numbered, done = [], 0
    for piece in pieces:
        lacking = (pl.lit(None, pl.String).alias(str(at)) for at in range(piece.width, width))
        numbered.append(piece.with_columns(lacking).with_row_index(_ROW, done + 1))
        done += piece.height
    footer = []
    if last_row is None and not tidy:
        footer = _footer(_between(numbered, header.first_row, total))
    last = min(last_row or total, total) - len(footer)
    kept = _between(numbered, header.first_row, last)
    if not tidy and width > 1:
        kept = [_without_interruptions(piece, header, findings) for piece in kept]
    for row, reason in enumerate(footer, last + 1):
        findings.put_aside(row, row, reason)
    findings.put_aside(last + len(footer) + 1, total, msg("under the last row"))
    kept = [piece for piece in kept if piece.height] or kept[:1]
    return Body(
        pl.concat([piece[_ROW] for piece in kept]),
        [[piece[str(place)] for piece in kept] for place in range(width)],
    )


def _between(pieces: list[pl.DataFrame], first: int, last: int) -> list[pl.DataFrame]:
    cut, done = [], 0
    for piece in pieces:
        start = max(0, first - 1 - done)
        cut.append(piece.slice(start, max(0, last - done - start)))
        done += piece.height
    return cut


def _footer(pieces: list[pl.DataFrame]) -> list[Message]:
    """Blank rows are skipped first, since a sheet may end in thousands."""
    rows: list[list[str]] = []
    blank = 0
    for piece in reversed(pieces):
        used = piece.height
        if not rows:
            filled = (~_blank(piece)).arg_true()
            used = filled[-1] + 1 if len(filled) else 0
            blank += piece.height - used
        rows = (
            trimmed_rows(piece.head(used).tail(_LAST_ROWS_TO_JUDGE - len(rows)).drop(_ROW)) + rows
        )
        if len(rows) == _LAST_ROWS_TO_JUDGE:
            break
    return find_footer(rows) + [BLANK] * blank


def _blank(piece: pl.DataFrame, skip: int = 0) -> pl.Series:
    """Whether each row is empty, apart from its first `skip` cells."""
    blank = pl.repeat(True, piece.height, eager=True)
    for column in sorted(piece.get_columns()[1 + skip :], key=lambda each: each.dtype == pl.String):
        if column.dtype == pl.String:
            blank &= (column.str.strip_chars(" \t\u00a0,;") == "").fill_null(True)
        else:
            blank &= column.is_null()
        if not blank.any():
            break
    return blank


def _without_interruptions(piece: pl.DataFrame, header: Header, findings: Findings) -> pl.DataFrame:
    found = [(row, BLANK) for row in piece[_ROW].filter(_blank(piece))]
    if piece["0"].dtype == pl.String:
        comments = piece.filter(piece["0"].str.starts_with("# "))
        found += [(row, msg("a comment")) for row in comments[_ROW].filter(_blank(comments, 1))]
    named = [(str(place), name) for place, name in enumerate(header.names) if name]
    if len(named) > 1 and all(piece[place].dtype == pl.String for place, _ in named):
        again = piece
        for place, name in named:
            if again.height:
                again = again.filter(again[place].str.strip_chars() == name)
        found += [(row, msg("the names again")) for row in again[_ROW]]
    for row, reason in sorted(found, key=lambda each: each[0]):
        findings.put_aside(row, row, reason)
    return piece.filter(~piece[_ROW].is_in([row for row, _ in found])) if found else piece
