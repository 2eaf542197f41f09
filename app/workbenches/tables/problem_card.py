"""The list of what is still odd in the table, with ways to mend all of it."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.basics import ElidedLabel, button, card, column, plain_tip
from app.widgets.icons import icon
from app.widgets.line_list import Item, LineList
from app.workbenches.tables.treat_bar import add_treatments
from engine.cleaning.actions import DropRepeats, Respell, Treatment, TreatOutliers, TreatStrays
from engine.cleaning.problems import Problems
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_COLOURS = {
    "stray": "rejected",
    "odd": "rejected",
    "spelling": "chosen",
    "repeat": "chosen",
    "gaps": "gap",
    "note": "faint",
}


class ProblemCard(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self.problems: Problems | None = None
        self.list = LineList(msg("To look at"), wraps=True)
        self.list.when_empty = msg(
            "Nothing is odd, and nothing is missing. The table is ready to export."
        )
        self.list.picked.connect(self._pick)
        self.fix_button = button(
            msg("Fix all"), self._fix_all, icon("auto-fix", "on_accent"), "primary"
        )
        self.fix_button.setToolTip(
            plain_tip(
                tr(
                    "Mend spellings, blank the stray words and outliers, then fill the gaps. Each "
                    "change is marked and can be undone."
                )
            )
        )
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.others_button = button(msg("Other ways"), role="menu")
        self.others_button.setMenu(self.menu)
        self.title = ElidedLabel(tr("To look at"), "heading")
        column(self, card([self.title, self.others_button, self.fix_button], self.list))

    def show_problems(self, problems: Problems, must_wait: bool) -> None:
        """It must wait while a question about what the numbers are is open."""
        self.problems = problems

        def item(place: int) -> Item:
            problem = problems[place]
            return Item(problem.message, colour=_COLOURS[problem.kind])

        self.list.set_lazy_items(len(problems), item)
        is_ready = problems.is_complete and not must_wait
        self.fix_button.setEnabled(is_ready and problems.can_be_mended)
        self.others_button.setEnabled(
            is_ready and (problems.can_be_mended or len(problems.repeats) > 0)
        )
        self.title.show_text(tr("First answer above") if must_wait else tr("To look at"))

    def _pick(self, place: int) -> None:
        if self.problems is not None:
            self.list.mark(place)
            if cell := self.problems.cell_of(place):
                self._bench.show_in_table(*cell)

    def _fix_all(self) -> None:
        document = self._bench.document
        if self.problems is not None:
            self._bench.add(
                *self.problems.remedy(document.outliers, document.fill), label=msg("Fix all")
            )

    def _fill_menu(self) -> None:
        bench, problems, menu = self._bench, self.problems, self.menu
        assert problems is not None

        def outliers(treatment: Treatment, text: str) -> None:
            bench.add(TreatOutliers(treatment=treatment, text=text, rule=bench.document.outliers))

        def strays(treatment: Treatment, text: str) -> None:
            bench.add(TreatStrays(treatment=treatment, text=text))

        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        if problems.odd_rows:
            add_treatments(menu.addMenu(tr("Every outlier")), outliers, self.others_button)
        if problems.strays:
            add_treatments(menu.addMenu(tr("Every stray word")), strays, self.others_button, False)
        if problems.spellings or problems.strays:
            menu.addAction(tr("Only mend spellings"), lambda: bench.add(Respell()))
        if len(problems.repeats):
            menu.addAction(str(DropRepeats().title), lambda: bench.add(DropRepeats()))
        if problems.sheet.gap_counts:
            menu.addAction(tr("Only fill the gaps"), lambda: bench.fill_with(bench.document.fill))
