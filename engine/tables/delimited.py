"""Splits a text file into cells. Its ends are parsed leniently, and its bulk by polars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tables.dialect import judge_dialect
from engine.tables.findings import Findings
from engine.tables.grid import ROWS_TO_JUDGE, Dialect, Grid, frame_of_rows
from engine.tables.limits import MOST_CELLS, MOST_ROW_BYTES, check_row_bytes, check_size
from engine.tables.parameters import ReadParameters
from engine.tables.plain import Plain, may_hold_codes, numbers_if_all, ordinary
from engine.tables.stored import StoredText

END_BYTES = 2**15
PIECE_BYTES = 2**23
LINES_TO_JUDGE_PADDING = 50
_ROWS_BETWEEN_CHECKS = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class TextGrid(Grid):
    dialect: Dialect
    text: bytes | StoredText = field(repr=False)  # UTF-8
    head_bytes: int

    def pieces(self, plain: Mapping[int, Plain], progress: Progress) -> list[pl.DataFrame]:
        pieces, rows, width = [self.head], self.head.height, self.head.width
        spans = self.spans()[1:]
        heights: list[int] = []

        def quickly(span: slice) -> pl.DataFrame | None:
            text = self.text[span]
            if len(text) * width > MOST_CELLS:  # polars fills up rows that are short
                check_size(sum(heights) + _count(text, self.dialect.line_end[-1]), width)
            if (piece := self._quickly(text, plain)) is not None:
                heights.append(piece.height)
                check_size(sum(heights), width)
            return piece

        for span, piece in zip_longest(spans, run_pieces(quickly, spans[:-1], progress)):
            progress.check()
            if piece is None:
                records = _records(self.text[span], self.dialect, rows)
                piece = frame_of_rows([row for row, _ in records])
            pieces.append(piece)
            rows, width = rows + piece.height, max(width, piece.width)
            check_size(rows, width)
        return pieces

    def records(self) -> Iterator[str]:
        """Each row's text as it came, with its quotes and line end."""
        done = 0
        for span in self.spans():
            for _, written in _records(self.text[span], self.dialect, done):
                done += 1
                yield written

    def spans(self) -> list[slice]:
        """Parts of `text` that hold whole rows."""
        return [slice(*ends) for ends in pairwise([0, *self._cuts()])]

    def _cuts(self) -> list[int]:
        cuts, tail = [self.head_bytes], len(self.text) - END_BYTES
        while (start := cuts[-1]) < len(self.text):
            wanted = min(start + PIECE_BYTES, tail) if start < tail else len(self.text)
            cuts.append(_row_end(self.text, start, wanted, self.dialect))
        return cuts

    def _quickly(self, text: bytes, plain: Mapping[int, Plain]) -> pl.DataFrame | None:
        """None if polars cannot split these rows."""
        dialect = self.dialect
        if dialect.escape or dialect.separator in ("", " ") or not dialect.separator.isascii():
            return None
        direct = self._safe_for_polars(text, plain)
        piece = self._parsed(text, direct)
        if direct and (piece is None or not all(ordinary(piece[str(at)]) for at in direct)):
            # One stray word must not slow down the other columns.
            piece, direct = self._parsed(text, {}), {}
        if piece is None or len(direct) == len(plain):
            return piece
        return pl.DataFrame(
            [
                numbers_if_all(cells, plain[at]) if at in plain and at not in direct else cells
                for at, cells in enumerate(piece)
            ]
        )

    def _safe_for_polars(self, text: bytes, plain: Mapping[int, Plain]) -> dict[int, Plain]:
        bare = {at: each for at, each in plain.items() if not each.style}
        marks = {each.decimal for each in bare.values()}
        if None in marks and may_hold_codes(text, self.dialect.separator):
            bare = {at: each for at, each in bare.items() if each.decimal}
        # With decimal commas polars still takes a point for one, and 1.234 for a fraction.
        if "comma" in marks and ("point" in marks or b"." in text):
            return {at: each for at, each in bare.items() if not each.decimal_comma}
        return bare

    def _parsed(self, text: bytes, plain: Mapping[int, Plain]) -> pl.DataFrame | None:
        places = range(self.head.width)
        try:
            return pl.read_csv(
                text,
                has_header=False,
                separator=self.dialect.separator,
                quote_char=self.dialect.quote or None,
                eol_char=self.dialect.line_end[-1],
                schema={str(at): plain[at].dtype if at in plain else pl.String for at in places},
                null_values={str(at): each.gap for at, each in plain.items() if each.gap} or None,
                missing_columns="insert",
                decimal_comma=any(each.decimal_comma for each in plain.values()),
            )
        except pl.exceptions.PolarsError:
            return None


def text_grid(
    text: bytes | StoredText,
    name: str,
    encoding: str,
    file_marks: tuple[bytes, bytes],
    given: ReadParameters,
    findings: Findings,
) -> TextGrid:
    opening = text[:END_BYTES]
    ends = Counter(re.findall(rb"\r\n|\r|\n", opening))
    line_end = max(ends, key=ends.__getitem__, default=b"\n").decode()
    marks = judge_dialect(opening.decode(errors="ignore"), name, given, findings)
    dialect = Dialect(encoding, file_marks[0], *marks, line_end, file_marks[1])
    wanted, mark = 0, line_end[-1].encode()
    above = max(given.header_row or 0, given.first_row or 0)
    for lines in range(above + ROWS_TO_JUDGE):
        start = wanted
        wanted = opening.find(mark, wanted) + 1 or text.find(mark, wanted) + 1 or len(text)
        check_row_bytes(wanted - start)
        if wanted == len(text) or (wanted > PIECE_BYTES and lines > above):
            break
    head_bytes = _row_end(text, 0, max(wanted, END_BYTES), dialect)
    rows = [row for row, _ in _records(text[:head_bytes], dialect, 0)]
    usual = Counter(len(row) for row in rows if row).most_common(1)[0][0]
    return TextGrid(
        head=frame_of_rows(rows),
        dialect=dialect,
        text=text,
        head_bytes=head_bytes,
        short_rows=tuple(at for at, row in enumerate(rows, 1) if 0 < len(row) < usual),
    )


def _count(text: bytes, letter: str) -> int:
    """Several times faster than `bytes.count`, and lets other threads run."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(letter)))


def _row_end(text: bytes | StoredText, start: int, wanted: int, dialect: Dialect) -> int:
    """The first line end from `wanted` that is not inside quotes."""
    line_end, quote = dialect.line_end[-1].encode(), dialect.quote.encode()
    end = first = text.find(line_end, wanted) + 1 or len(text)
    check_row_bytes(end - wanted)
    if not quote or text.find(quote, start, end) < 0:
        return end
    quotes = _count(text[start:end], dialect.quote)
    while quotes % 2:
        closing = text.find(quote, end, first + PIECE_BYTES)
        if closing < 0:  # an inch sign, then
            return first
        start, end = end, text.find(line_end, closing) + 1 or len(text)
        quotes += _count(text[start:end], dialect.quote)
    return end


def _records(text: bytes, dialect: Dialect, rows_before: int) -> list[tuple[list[str], str]]:
    """Each row's cells, and its text."""
    csv.field_size_limit(MOST_ROW_BYTES)
    lines = io.StringIO(text.decode(), newline="").readlines()
    records: list[tuple[list[str], str]] = []
    reader, start, widest = _rows(lines, dialect, strict=True), 0, 0
    while True:
        try:
            cells, end = next(reader)
        except StopIteration:
            return records
        except csv.Error as error:
            # Words after a closing quote are harmless. An open quote would swallow rows.
            cells, used = next(_rows([lines[start], "\n"], dialect, strict=False))
            if used > 1:
                raise StepglassError(
                    msg(
                        "A quote in row {row:,} is not closed where its cell ends. "
                        "Mend that row, or set the quotes to none.",
                        row=rows_before + len(records) + 1,
                    )
                ) from error
            end = start + 1
            reader = _rows(lines, dialect, strict=True, start=end)
        records.append((cells, "".join(lines[start:end])))
        widest = max(widest, len(cells))
        if len(records) % _ROWS_BETWEEN_CHECKS == 1:
            check_size(rows_before + len(records), widest)
        start = end


def is_padded(lines: list[str], dialect: Dialect) -> bool:
    """Whether spaces may stand between a separator and the quote that opens a cell."""
    return dialect.separator == " " or any(
        f"{dialect.separator} {dialect.quote}" in line
        for line in lines
        if dialect.quote and dialect.separator
    )


def _rows(
    lines: list[str], dialect: Dialect, strict: bool, start: int = 0
) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and the number of lines up to its end."""
    reader = csv.reader(
        (lines[at] for at in range(start, len(lines))),
        delimiter=dialect.separator or "\x1f",
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar=dialect.escape or None,
        skipinitialspace=is_padded(lines[start : start + LINES_TO_JUDGE_PADDING], dialect),
        strict=strict,
    )
    for cells in reader:
        yield cells, start + reader.line_num
