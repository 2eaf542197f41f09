"""Writes a cleaned table so that whatever nobody touched comes back as it came."""

from engine.tables.writing.formats import FORMATS, text_suffix, write_table

__all__ = ["FORMATS", "text_suffix", "write_table"]
