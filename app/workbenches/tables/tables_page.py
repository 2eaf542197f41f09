"""What the pages of the Tables tab have in common."""

from typing import TYPE_CHECKING, Generic, TypeVar

from app.shell.page import Page
from engine.cleaning.analyst import Axes, Study
from engine.cleaning.sheet import Sheet
from engine.core.lesson import Chapter
from engine.core.messages import Message, msg

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench  # noqa: F401

Subject = TypeVar("Subject")


class TablesPage(Page["TablesBench", Study[Subject]], Generic[Subject]):
    @property
    def study(self) -> Study[Subject]:
        assert self.result is not None
        return self.result

    @property
    def subject(self) -> Subject:
        return self.study.subject

    @property
    def axes(self) -> Axes:
        return self.bench.document.axes or self.bench.selection.axes or (None, None)

    def chosen_row(self, sheet: Sheet) -> int | None:
        """The selection may stem from another reading of the file."""
        row = self.bench.selection.row
        return row if row is not None and row < sheet.height else None

    def chosen_cell(self, sheet: Sheet) -> tuple[int, str] | None:
        row, name = self.chosen_row(sheet), self.bench.selection.column
        return None if row is None or name is None or name not in sheet.names else (row, name)

    def explain(self, chapter: Chapter) -> None:
        self.why.explain(chapter.lines, *chapter.formula)


def before_fill_note(whole: Sheet, shown: Sheet) -> list[Message]:
    steps = len(shown.outcomes)
    told = msg("This is the table as it was before step {step} filled its gaps.", step=steps + 1)
    return [told] if steps < len(whole.outcomes) else []
