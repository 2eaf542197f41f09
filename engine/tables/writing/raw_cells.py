"""Rows of text cut into cells that keep every character, so that joining them gives the text."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.delimited import LINES_TO_JUDGE_PADDING, is_padded
from engine.tables.grid import Dialect

Indices = NDArray[np.int64]
_CUT = "\x1e"
_LETTERS_TO_JUDGE_PADDING = 2**16


class RawCells:
    """One flat list. Each cell has its quotes, and the separator or line end that follows it."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        """`text` ends with a line end."""
        self.dialect = dialect
        opening = text[:_LETTERS_TO_JUDGE_PADDING].splitlines()[:LINES_TO_JUDGE_PADDING]
        self.padded = is_padded(opening, dialect)
        self.cells = _split(text, dialect, self.padded)
        closes = self.cells.str.ends_with("\n")
        if "\r" in text:
            closes |= self.cells.str.ends_with("\r")
        self.ends: Indices = closes.arg_true().to_numpy().astype(np.int64) + 1
        self.starts: Indices = np.concatenate([[0], self.ends[:-1]])

    def text(self, without_rows: Indices | None = None) -> str:
        cells = self.cells
        if without_rows is not None and len(without_rows):
            kept = np.ones(len(self.ends), bool)
            kept[without_rows] = False
            cells = cells.filter(np.repeat(kept, self.ends - self.starts))
        return str(cells.str.join("").item())

    def widened(self, widths: Indices) -> "RawCells":
        """With empty cells added to each row that has fewer than wanted."""
        lacking = widths - (self.ends - self.starts)
        rows = np.flatnonzero(lacking > 0)
        if not len(rows):
            return self
        last = self.ends[rows] - 1
        cells, ends = self._parts(last)
        empty = self.dialect.separator + ("NA" if self.dialect.separator == " " else "")
        padding = pl.Series([empty * count for count in lacking[rows]])
        self.cells = self.cells.scatter(last, cells + padding + ends)
        return RawCells(self.text(), self.dialect)

    def are_quoted(self, at: Indices) -> pl.Series:
        cells, quote = self.cells.gather(at), self.dialect.quote
        cells = cells.str.strip_chars_start(" ") if self.padded else cells
        return cells.str.starts_with(quote) & bool(quote)

    def contents(self, at: Indices) -> pl.Series:
        cells, quote = self._parts(at)[0].str.strip_chars_start(" "), self.dialect.quote
        if quote:
            inner = cells.str.replace(rf"(?s)^{quote}(.*){quote}", "$1")
            inner = inner.str.replace_all(2 * quote, quote, literal=True)
            cells = inner.zip_with(self.are_quoted(at), cells)
        return cells.str.replace_all(r"(?s)\\(.)", "$1") if self.dialect.escape else cells

    def put(self, at: Indices, contents: pl.Series, quoted: pl.Series) -> None:
        """Quotes are added where `quoted` says so, and wherever they are needed."""
        cells, ends = self._parts(at)
        new = _enclosed(contents, quoted, self.dialect)
        if cells.str.starts_with(" ").any():
            indented = cells.str.extract("^( *)") + new
            new = indented.zip_with((new == contents) | self.padded, new)
        self.cells = self.cells.scatter(at, new + ends)

    def _parts(self, at: Indices) -> tuple[pl.Series, pl.Series]:
        cells = self.cells.gather(at)
        sizes = cells.str.ends_with("\r\n").cast(pl.Int64) + 1
        parts = pl.select(
            cell=pl.lit(cells).str.head(pl.lit(-sizes)), end=pl.lit(cells).str.tail(pl.lit(sizes))
        )
        return parts["cell"], parts["end"]


def _split(text: str, dialect: Dialect, padded: bool) -> pl.Series:
    separator, quote, whole = dialect.separator, dialect.quote, pl.Series([text])
    is_simple = separator != " " and not any(
        mark and mark in text for mark in (quote, dialect.escape, _CUT)
    )
    if is_simple and ("\r" not in text or not whole.str.contains("\r(?:[^\n]|$)").item()):
        # Several times faster than the pattern.
        for mark in filter(None, (separator, "\n")):
            text = text.replace(mark, mark + _CUT)
        return pl.Series([text[:-1]]).str.split(_CUT).explode()
    return whole.str.extract_all(_cell_pattern(dialect, padded)).explode()


def _cell_pattern(dialect: Dialect, padded: bool) -> str:
    quote, mark = dialect.quote, literal(dialect.separator)
    escaped, slash = (r"|\\(?s:.)", r"\\") if dialect.escape else ("", "")
    bare = rf"(?:[^{mark}\r\n{slash}]{escaped})*"
    kinds = [bare]
    if quote:
        # Words may follow the closing quote only on the line where it opened.
        kinds = [
            rf"{quote}(?:[^{quote}{slash}]|{quote}{quote}{escaped})*{quote}",
            rf"{quote}(?:[^{quote}\r\n{slash}]|{quote}{quote}{escaped})*{quote}{bare}",
            bare,
        ]
    return rf"{' *' if padded else ''}(?:{'|'.join(kinds)})(?:\r\n|[{mark}\r\n])"


def literal(mark: str) -> str:
    """A character as it stands in a pattern for polars, in or out of brackets."""
    return rf"\x{{{ord(mark):x}}}" if mark else ""


def _enclosed(contents: pl.Series, quoted: pl.Series, dialect: Dialect) -> pl.Series:
    quote, breaks = dialect.quote, rf"[{literal(dialect.separator)}\r\n]"
    if dialect.escape:
        special = rf"[\\{quote}]" if quote else rf"\\|{breaks}"
        contents = contents.str.replace_all(f"({special})", r"\$1")
    if not quote:
        broken = contents.filter(contents.str.contains(breaks))
        if len(broken) and not dialect.escape:
            raise StepglassError(
                msg(
                    "Your file has no quotes, so a cell cannot hold “{text}”. "
                    "Change that cell, or export to XLSX.",
                    text=broken[0][:40],
                )
            )
        return contents
    needed = contents.str.contains(rf"{breaks}|{re.escape(quote)}") | quoted
    if not needed.any():
        return contents
    inner = contents if dialect.escape else contents.str.replace_all(quote, 2 * quote, literal=True)
    return (quote + inner + quote).zip_with(needed, contents)
