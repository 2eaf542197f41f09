"""Picks the writer by the file's suffix."""

from pathlib import Path

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.tables.delimited import TextGrid
from engine.tables.edited import Edited
from engine.tables.table import Table
from engine.tables.writing.own_dialect import write_own_dialect
from engine.tables.writing.parquet import write_parquet
from engine.tables.writing.plain_text import write_plain_text
from engine.tables.writing.xlsx import write_xlsx

FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab"), msg("Text")),
    ".xlsx": msg("Excel workbook"),
    ".parquet": msg("Parquet"),
}
_TABBED = (".tsv", ".tab")


def text_suffix(table: Table) -> str:
    separator = table.grid.dialect.separator if table.grid.dialect else ","
    return {",": ".csv", ";": ".csv", "": ".csv", "\t": ".tsv"}.get(separator, ".txt")


def write_table(
    edited: Edited, path: Path, progress: Progress | None = None
) -> tuple[Message, ...]:
    """Replaces whatever is at `path`. Gives the notes that the user should see."""
    suffix, grid, progress = path.suffix.lower(), edited.table.grid, progress or Progress()
    if suffix not in FORMATS:
        raise StepglassError(
            msg(
                "A table cannot be saved as “{name}”. End the name in one of {suffixes}.",
                name=path.name,
                suffixes=", ".join(FORMATS),
            )
        )
    progress.begin(msg("Writing “{name}”", name=path.name))
    with replacing(path) as stream:
        if suffix == ".xlsx":
            notes = write_xlsx(edited, stream, progress)
        elif suffix == ".parquet":
            notes = write_parquet(edited, stream, progress)
        elif isinstance(grid, TextGrid):
            notes = write_own_dialect(edited, grid, stream, progress)
            if suffix in _TABBED and grid.dialect.separator not in ("\t", ""):
                mark = grid.dialect.separator
                notes.append(msg("As in your file, “{mark}” separates the cells.", mark=mark))
        else:
            notes = write_plain_text(edited, "\t" if suffix in _TABBED else ",", stream, progress)
        progress.check()
    return tuple(notes)
