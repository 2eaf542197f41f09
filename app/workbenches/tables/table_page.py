"""The Table page: the grid, how it was read, what is odd in it, and the history."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QWidget

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import ElidedLabel, button, card, column
from app.widgets.icons import icon
from app.widgets.legend import Legend
from app.widgets.plot import Bars
from app.widgets.table_view import TableView
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.contents import FileContent, SheetContent
from app.workbenches.tables.histogram_card import HistogramCard
from app.workbenches.tables.history_panel import HistoryPanel, StepCard
from app.workbenches.tables.problem_card import ProblemCard
from app.workbenches.tables.reading_strip import QuestionBar, ReadingStrip
from app.workbenches.tables.tables_page import TablesPage
from app.workbenches.tables.treat_bar import TreatBar
from app.workbenches.tables.view_controls import ViewControls
from engine.cleaning.actions import Treatment
from engine.cleaning.analyst import Listing, Study
from engine.cleaning.cell_story import cell_story, for_the_clipboard, text_at
from engine.cleaning.display import Display
from engine.cleaning.lessons.story import OPENING_STEPS, PSEUDOCODE, Story
from engine.cleaning.pasting import paste_action
from engine.cleaning.problems import Problems
from engine.cleaning.profile import Profile, profile_of
from engine.cleaning.review import Review
from engine.core.messages import counted, msg, tr

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_KEY = (
    ("rejected", msg("odd (outlier) or stray")),
    ("gap", msg("gap")),
    ("candidate", msg("filled")),
    ("accepted", msg("changed")),
)


class TablePage(TablesPage[Listing]):
    name, title = "table", msg("Table")
    steps_besides_history = OPENING_STEPS + 1

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self._reviewer, self._profiler = Worker(self), Worker(self)
        self.review: Review | None = None
        self._profiled: object = None
        self.content: SheetContent | None = None
        self.grid = TableView(msg("Table"), editable=True)
        self.grid.when_empty = msg("No row to show.")
        self.grid.columns.has_menus = True
        self.controls = ViewControls(bench, self.grid)
        self.strip, self.questions = ReadingStrip(bench), QuestionBar(bench)
        self.count, self.legend = ElidedLabel(role="heading"), Legend(_KEY, at_the_end=False)
        self.problems, self.histogram = ProblemCard(bench), HistogramCard(msg("Column"))
        self.history, self.step_card = HistoryPanel(bench), StepCard(bench)
        self.treat_bar = TreatBar(self._treat)
        self.cell_card = CellCard(self.treat_bar)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        controls, body, detail = self.controls, QWidget(), QWidget()
        column(body, self.strip, self.questions, self.grid, spacing=theme.TIGHT).setStretch(2, 1)
        header = [
            self.count,
            controls.reset,
            controls.shown,
            controls.search,
            self.arrangement.enlarge_button(),
        ]
        self.arrangement.fill(card(header, body, self.legend), self.problems, self.histogram)
        self.arrangement.setSizes([13_600, 6_400])
        self.arrangement.charts.setSizes([12_400, 7_600])
        tree = button(msg("Grow a tree on it"), self.bench.grow_a_tree, icon("file-tree-outline"))
        column(self.side, self.history, tree).setStretch(0, 1)
        column(detail, self.cell_card, self.step_card)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(detail)

    def _connect(self) -> None:
        self.grid.chose.connect(self._choose_cell)
        self.grid.typed.connect(self._typed)
        self.grid.filled.connect(lambda text: self._treat("edit" if text else "blank", text))
        self.grid.pasted.connect(self._paste)
        self.grid.copy_asked.connect(self._copy)
        self.grid.column_asked.connect(self.controls.open_column)
        self.history.steps.picked.connect(self._choose_action)
        self.cell_card.donor_picked.connect(lambda row: self.bench.select(row=row))

    def job(self) -> Job[Study[Listing]]:
        bench = self.bench
        return Job(
            bench.analyst.listing,
            bench.request,
            bench.document.view,
            bench.document.outliers,
            bench.document.real_numbers,
        )

    def show_document(self) -> None:
        self.controls.show_document()
        self.strip.show_document()

    def show_result(self, result: Study[Listing]) -> None:
        sheet, bench = result.sheet, self.bench
        self.strip.show_table(sheet.table)
        self.questions.show_questions(result.subject.questions)
        self.history.show_sheet(sheet)
        self._reviewer.cancel()
        self._show_problems(result.subject.problems)
        if not result.subject.problems.is_complete:
            job = Job(bench.analyst.problems, sheet, bench.document.outliers)
            self._reviewer.submit(job, self._show_problems, bench.show_error)

    def _show_problems(self, problems: Problems) -> None:
        self.review, study = problems.outliers, self.study
        in_doubt = any(each.parameter in ("decimal", "gaps") for each in study.subject.questions)
        self.problems.show_problems(problems, in_doubt)
        self.player.set_trace(Story(study.sheet, study.looks, self.review))

    def show_step(self, step: int) -> None:
        study, listing = self.study, self.subject
        assert self.player.trace is not None
        scene = self.player.trace.frame(step)
        self.explain(scene)
        sheet, is_last = study.sheet.after(scene.actions), scene.stage == "now"
        self.grid.set_editable(is_last)
        self.grid.columns.has_menus = scene.stage not in ("file", "body")
        if scene.stage in ("file", "body"):
            self.content = None
            cells = listing.file_cells
            self.grid.show_content(
                FileContent(sheet.table, cells, scene.stage == "body"), len(str(cells.height))
            )
            self.count.show_text(
                tr("The file’s first {rows:,} rows, as written", rows=cells.height)
            )
        else:
            odd = self.review.cells if is_last and self.review else {}
            self.content = SheetContent(
                Display(sheet, study.looks, odd), listing.rows, listing.view
            )
            self.content.show_in(self.grid)
            some = tr("{shown:,} of {rows:,} rows", shown=len(listing.rows), rows=sheet.height)
            self.count.show_text(some if len(listing.rows) < sheet.height else sheet.source.name)
        self.history.steps.mark(
            scene.actions - 1 if scene.stage == "action" else self._chosen_action
        )
        self.show_selection()

    @property
    def _chosen_action(self) -> int | None:
        place = self.bench.selection.action
        steps = min(len(self.study.sheet.outcomes), len(self.bench.document.actions))
        return place if place is not None and place < steps else None

    def show_selection(self) -> None:
        action, cell = self._chosen_action, self.chosen_cell(self.study.sheet)
        self.step_card.setVisible(action is not None)
        self.cell_card.setVisible(action is None)
        if self.content is None:
            self.grid.choose_cell(None)
        else:
            self.content.point_out(self.grid, cell)
        if action is not None:
            self.step_card.show_step(action, self.study.sheet.outcomes[action])
        else:
            self._show_cell(cell)
        if self.grid.editable:
            self.history.steps.mark(action)
        self._ask_for_profile(cell)

    def _show_cell(self, cell: tuple[int, str] | None) -> None:
        cells = sum(len(rows) * len(columns) for rows, columns in self.grid.blocks)
        if self.content is None or cell is None or not cells:
            self.cell_card.show_text(
                "", msg("Click a cell to see why it is marked, and to change it.")
            )
            return
        sheet = self.content.display.sheet
        self.treat_bar.text = text_at(sheet, *cell)
        if cells > 1:
            self.cell_card.show_text(
                counted("{n:,} cell", "{n:,} cells", cells), with_controls=True
            )
        else:
            self.cell_card.show_story(
                cell_story(sheet, *cell, self.review if self.grid.editable else None), sheet
            )
        self.treat_bar.setVisible(self.grid.editable)

    def _ask_for_profile(self, cell: tuple[int, str] | None) -> None:
        study = self.study
        sheet = self.content.display.sheet if self.content else study.sheet.after(0)
        review = self.review if self.grid.editable else None
        name = (
            cell[1]
            if cell
            else next(
                iter(
                    [
                        *(self.review.cells if self.review else ()),
                        *study.looks.modelled,
                        *sheet.names,
                    ]
                )
            )
        )
        if self._profiled != (sheet, name, review):
            self._profiled = sheet, name, review
            self._profiler.submit(
                Job(profile_of, sheet, name, review), self._show_profile, self.bench.show_error
            )

    def _show_profile(self, profile: Profile) -> None:
        edges = profile.bins.edges
        bars = [
            Bars(edges, tops, colour)
            for colour, tops in zip(
                ("rejected", "candidate", "faint"), profile.stacked, strict=True
            )
        ]
        self.histogram.title.show_text(str(profile.summary))
        self.histogram.show_bars(profile.name, tr("Rows"), profile.bins, bars, [])

    def _choose_cell(self) -> None:
        if self.content is not None and (cell := self.content.current_cell(self.grid)):
            self.problems.list.mark(None)
            self.bench.select(row=cell[0], column=cell[1], action=None)

    def _choose_action(self, place: int) -> None:
        self.player.to_end()
        self.bench.select(action=None if place == self._chosen_action else place)

    def _typed(self, row: int, column: int, text: str) -> None:
        if self.content is not None:
            chosen = {self.content.names[column]: self.content.rows[row : row + 1]}
            self.bench.treat(self.study.sheet, chosen, "edit" if text else "blank", text)

    def _treat(self, treatment: Treatment, text: str) -> None:
        if self.content is not None and self.grid.editable:
            self.bench.treat(self.study.sheet, self.content.selected(self.grid), treatment, text)

    def _paste(self, text: str) -> None:
        if self.content is not None and self.grid.blocks:
            sheet, (rows, columns) = self.study.sheet, self.grid.blocks[-1]
            room = self.content.rows[rows.start :], self.content.names[columns.start :]
            self.bench.add_when_ready(Job(paste_action, sheet.table, *room, text), sheet.source)

    def _copy(self) -> None:
        if self.content is not None and self.grid.blocks:
            rows, columns = self.grid.blocks[-1]
            cells = (
                self.content.rows[rows.start : rows.stop],
                self.content.names[columns.start : columns.stop],
            )
            job = Job(for_the_clipboard, self.content.display.sheet, *cells)
            self.bench.opener.submit(job, QApplication.clipboard().setText, self.bench.show_error)
