"""Writes a text file back by copying it, and replacing only the cells that changed."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces, thread_count
from engine.tables.decoding import MARKED_ENCODINGS
from engine.tables.delimited import TextGrid
from engine.tables.edited import Change, Edited
from engine.tables.grid import Dialect
from engine.tables.number_style import number_style
from engine.tables.writing.cells import like_column
from engine.tables.writing.formulas import without_formulas
from engine.tables.writing.notes import escaped_formulas, stale_totals
from engine.tables.writing.raw_cells import Indices, RawCells, literal

_CELLS_TO_JUDGE_QUOTES = 50


@dataclass(frozen=True, eq=False)
class _Patch:
    """One column's new cells. Rows are the file's, from 0."""

    place: int
    rows: Indices
    texts: pl.Series
    known_rows: Indices  # some that had a value, whose quotes show the column's habit
    rounded: int


@dataclass
class _Piece:
    text: str
    first_row: int = 0
    escaped: int = 0
    cells: RawCells | None = field(default=None, repr=False)


def write_own_dialect(
    edited: Edited, grid: TextGrid, stream: BinaryIO, progress: Progress
) -> list[Message]:
    names = [name for name, kinds in edited.changes.items() if kinds.any()]
    patches = run_pieces(lambda name: _patch(edited, name, grid.dialect), names, progress.silent())
    mark = grid.dialect.byte_order_mark
    encoding = MARKED_ENCODINGS.get(mark, grid.dialect.encoding.removesuffix("-sig"))
    try:
        notes = _write(_pieces(edited, grid, patches, progress), mark, encoding, stream)
    except UnicodeEncodeError as error:
        stream.seek(0)
        stream.truncate()
        notes = _write(_pieces(edited, grid, patches, progress), codecs.BOM_UTF8, "utf-8", stream)
        notes.append(
            msg(
                "Your file’s encoding, {encoding}, has no “{letter}”, so this file is in UTF-8.",
                encoding=encoding,
                letter=error.object[error.start],
            )
        )
    if rounded := sum(patch.rounded for patch in patches):
        notes.append(
            counted(
                "{n:,} filled or clipped number is rounded to suit its column.",
                "{n:,} filled or clipped numbers are rounded to suit their columns.",
                n=rounded,
            )
        )
    return notes + stale_totals(edited)


def _write(pieces: Iterator[_Piece], mark: bytes, encoding: str, stream: BinaryIO) -> list[Message]:
    encoder, escaped, unreadable = codecs.getincrementalencoder(encoding)(), 0, False
    stream.write(mark)
    for piece in pieces:
        stream.write(encoder.encode(piece.text))
        escaped += piece.escaped
        unreadable = unreadable or "\ufffd" in piece.text
    stream.write(encoder.encode("", final=True))
    lost = msg("Letters of your file that could not be read are written as \ufffd.")
    return escaped_formulas(escaped) + [lost] * unreadable


def _patch(edited: Edited, name: str, dialect: Dialect) -> _Patch:
    table, kinds = edited.table, edited.changes[name]
    at = np.flatnonzero((kinds != Change.NONE) & ~edited.dropped)
    exact = values = edited.frame[name].gather(at)
    spelling, before = table.spellings[name], table.frame[name]
    if values.dtype.is_float() and before.dtype.is_numeric():
        short = number_style(spelling).rounded(values, before)
        values = values.zip_with(pl.Series(kinds[at] == Change.EDITED), short)
    # Where spaces separate the cells, an empty one would shift the others.
    gap = spelling.gap or ("NA" if dialect.separator == " " else "")
    known = before.is_not_null().arg_true()
    return _Patch(
        table.places[table.frame.get_column_index(name)],
        _file_rows(edited, at),
        like_column(table, name, values).fill_null(gap),
        _file_rows(edited, known.head(_CELLS_TO_JUDGE_QUOTES).to_numpy()),
        int((values != exact).sum()),
    )


def _file_rows(edited: Edited, at: Indices) -> Indices:
    return edited.table.rows.gather(at).to_numpy().astype(np.int64) - 1


def _pieces(
    edited: Edited, grid: TextGrid, patches: list[_Patch], progress: Progress
) -> Iterator[_Piece]:
    dialect, spans = grid.dialect, grid.spans()
    dropped = _file_rows(edited, np.flatnonzero(edited.dropped))
    is_changed = bool(patches) or bool(len(dropped))
    quoted: dict[int, bool] = {}

    def cut(span: slice) -> _Piece:
        piece = _Piece(grid.text[span].decode())
        if is_changed or _may_hold_formulas(piece.text, dialect):
            piece.cells = RawCells(piece.text + _lacking_end(piece.text, dialect), dialect)
        return piece

    def mend(piece: _Piece) -> None:
        if piece.cells is not None:
            _mend(piece, piece.cells, patches, quoted, dropped)

    done = 0
    for start in range(0, len(spans), thread_count()):
        progress.advance(start, len(spans))
        pieces = run_pieces(cut, spans[start : start + thread_count()], progress.silent())
        for piece in pieces:
            if piece.cells is not None:
                piece.first_row, done = done, done + len(piece.cells.ends)
                quoted = _quoting_habits(piece.cells, piece.first_row, patches) | quoted
        run_pieces(mend, pieces, progress.silent())
        yield from pieces
    if is_changed and done != edited.table.last_row_of_file:
        raise StepglassError(
            msg(
                "Odd quotes or line ends make it unclear where your file’s rows end, "
                "so the changes cannot be put into its text. Export to XLSX or Parquet."
            )
        )
    yield _Piece(dialect.end_mark.decode())


def _lacking_end(text: str, dialect: Dialect) -> str:
    return "" if text.endswith(("\n", "\r")) else dialect.line_end


def _within(rows: Indices, first_row: int, cells: RawCells) -> slice:
    start, end = np.searchsorted(rows, [first_row, first_row + len(cells.ends)])
    return slice(int(start), int(end))


def _quoting_habits(cells: RawCells, first_row: int, patches: list[_Patch]) -> dict[int, bool]:
    """By place, whether the column quotes all its values; for those that have some here."""
    habits = {}
    for patch in patches:
        rows = patch.known_rows[_within(patch.known_rows, first_row, cells)] - first_row
        if len(rows):
            at = np.minimum(cells.starts[rows] + patch.place, cells.ends[rows] - 1)
            habits[patch.place] = bool(cells.are_quoted(at).all())
    return habits


def _mend(
    piece: _Piece, cells: RawCells, patches: list[_Patch], quoted: dict[int, bool], dropped: Indices
) -> None:
    dialect, first_row = cells.dialect, piece.first_row
    spans = [_within(patch.rows, first_row, cells) for patch in patches]
    found = [(p, p.rows[s] - first_row, p.texts[s]) for p, s in zip(patches, spans, strict=True)]
    if found := [each for each in found if len(each[1])]:
        widths = np.zeros(len(cells.ends), np.int64)
        for patch, rows, _ in found:
            widths[rows] = np.maximum(widths[rows], patch.place + 1)
        cells = cells.widened(widths)
        habits = [np.full(len(rows), quoted.get(patch.place, False)) for patch, rows, _ in found]
        cells.put(
            np.concatenate([cells.starts[rows] + patch.place for patch, rows, _ in found]),
            pl.concat([texts for _, _, texts in found], rechunk=True),
            pl.Series(np.concatenate(habits)),
        )
    gone = dropped[_within(dropped, first_row, cells)] - first_row
    text = cells.text(gone)
    if _may_hold_formulas(text, dialect) and (escaped := _escape(cells, gone)):
        piece.escaped, text = escaped, cells.text(gone)
    piece.text, piece.cells = text.removesuffix(_lacking_end(piece.text, dialect)), None


def _may_hold_formulas(text: str, dialect: Dialect) -> bool:
    """A quick look, which plain negative numbers pass."""
    mark = literal(dialect.separator)
    digits = "0-9" + ".,".replace(dialect.separator, "")
    signed = rf"[=@]|[-+][{digits}]*[^{digits}{mark}\r\n]"
    quoted = rf"|{dialect.quote}\s*[-+=@]" if dialect.quote else ""
    return bool(
        pl.Series([text]).str.contains(rf"(?:^|[{mark}\r\n])\s*(?:{signed}{quoted})").item()
    )


def _escape(cells: RawCells, dropped: Indices) -> int:
    suspects = cells.cells.str.contains(rf"^[\s{cells.dialect.quote}]*[-+=@]")
    at = suspects.arg_true().to_numpy().astype(np.int64)
    at = at[~np.isin(np.searchsorted(cells.ends, at, side="right"), dropped)]
    contents = cells.contents(at)
    safe = without_formulas(contents)
    differs = safe != contents
    at = at[differs.to_numpy()]
    if len(at):
        cells.put(at, safe.filter(differs), cells.are_quoted(at))
    return len(at)
