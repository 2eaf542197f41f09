"""Keeps a spreadsheet from running the text of a CSV cell."""

import polars as pl

from engine.core.files import spreadsheet_text
from engine.tables.numbers import ANY_NUMBER

_HARMLESS = rf"^\s*(?:{ANY_NUMBER.pattern}|[-+][-+?.*_\s]*)\s*$"


def without_formulas(cells: pl.Series) -> pl.Series:
    """Signed numbers, and signs that stand alone, are left as they are."""
    suspects = cells.filter(cells.str.contains(r"^\W"))
    suspects = suspects.filter(~suspects.str.contains(_HARMLESS)).unique()
    escaped = {text: safe for text in suspects if (safe := spreadsheet_text(text)) != text}
    return cells.replace(escaped) if escaped else cells
