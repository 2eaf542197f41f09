"""Why a cell is as it is: how it was read, what was done to it, and whether it is odd."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.cleaning.display import quoted
from engine.cleaning.review import Review
from engine.cleaning.sheet import Sheet
from engine.core.errors import StepglassError
from engine.core.language import language
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.imputation.cells import Rows
from engine.imputation.filling import Explanation
from engine.tables.edited import CHANGE_NAMES
from engine.tables.writing.formulas import without_formulas

_STEPS_TOLD = 3
_MOST_CELLS_TO_COPY = 2_000_000


@dataclass(frozen=True)
class CellStory:
    title: Message
    lines: tuple[Message, ...]
    basis: Explanation | None  # the donors or the model of a filled cell


def text_at(sheet: Sheet, row: int, name: str) -> str:
    """A number with the language's decimal mark, and anything else as it is."""
    text: str = sheet.written(name, np.array([row]))[0] or ""
    is_number = sheet.take(name, np.array([row])).dtype.is_float()
    return language().number(text) if is_number and row not in sheet.stray_rows(name) else text


def cell_story(sheet: Sheet, row: int, name: str, review: Review | None) -> CellStory:
    rows, text = np.array([row]), text_at(sheet, row, name)
    lines: list[Message] = []
    basis = None
    if steps := sheet.steps_at(name, row):
        before = text_at(sheet.after(0), row, name)
        lines.append(msg("Was {before}, is {now}.", before=quoted(before), now=quoted(text)))
        for step in steps[-_STEPS_TOLD:]:
            outcome = sheet.outcomes[step]
            basis = outcome.explain(row, name) if outcome.explain else None
            why = outcome.title if basis is None else basis.reason
            lines.append(
                msg("{change}. {why}", change=CHANGE_NAMES[outcome.change], why=why)
                if basis
                else msg("Step {step}: {title}.", step=step + 1, title=why)
            )
    elif row in sheet.stray_rows(name):
        lines.append(
            msg(
                "{text} does not fit this column. Methods take it for a gap, and exports keep it "
                "until you edit or blank it.",
                text=quoted(text),
            )
        )
    elif not text:
        lines.append(msg("A gap: the file has no value here."))
    if sheet.dropped[row]:
        lines.append(msg("The row is dropped, and is left out of exports."))
    elif sheet.is_kept(name, rows)[0] and not steps:
        lines.append(msg("You chose to keep it, so it is not flagged."))
    elif review is not None and row in review.cells.get(name, ()):
        lines.append(msg("An outlier. {reason}", reason=review.reason(row)))
    if not lines:
        lines.append(msg("{text}, as read from the file.", text=quoted(text)))
    title = msg("Row {row:,}, {name}", row=sheet.file_row(row), name=name)
    return CellStory(title, tuple(lines), basis)


def for_the_clipboard(sheet: Sheet, rows: Rows, names: list[str], _: Progress) -> str:
    if len(rows) * len(names) > _MOST_CELLS_TO_COPY:
        raise StepglassError(
            msg("At most {cells:,} cells can be copied. Use Export.", cells=_MOST_CELLS_TO_COPY)
        )
    frame = pl.DataFrame(
        [without_formulas(sheet.written(name, rows)).alias(name) for name in names]
    )
    return frame.write_csv(include_header=False, separator="\t").removesuffix("\n")
