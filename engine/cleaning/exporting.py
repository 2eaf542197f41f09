"""Writes a cleaned sheet as a table or as a report."""

import os
from pathlib import Path

from engine.cleaning.actions import reference_of
from engine.cleaning.report import write_report
from engine.cleaning.sheet import Sheet
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, counted
from engine.core.progress import Progress
from engine.tables.writing import write_table


def export(
    sheet: Sheet, path: str | os.PathLike[str], *, progress: Progress | None = None
) -> tuple[Message, ...]:
    """The suffix picks the format. Returns what the user should be told about the file."""
    path, progress = Path(path), progress or Progress()
    inputs = [sheet.source, *(reference_of(each.action) for each in sheet.outcomes)]
    refuse_to_overwrite(path, [each.path for each in inputs if each is not None])
    if path.suffix.lower() in (".html", ".htm"):
        write_report(sheet, path, progress)
        return ()
    gaps = sum(sheet.gap_counts.values())
    left = counted("It still has {n:,} gap.", "It still has {n:,} gaps.", gaps)
    return (*write_table(sheet.edited(), path, progress), *[left] * bool(gaps))
