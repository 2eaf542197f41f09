"""Joins the Tables tab's input, history, pages and exports."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job
from app.shell.workbench import Export, Workbench
from app.widgets.banner import Banner
from app.workbenches.tables.compare_page import ComparePage
from app.workbenches.tables.document import TablesDocument, TablesSelection
from app.workbenches.tables.exports import offered_exports
from app.workbenches.tables.fill_page import FillPage
from app.workbenches.tables.gaps_page import GapsPage
from app.workbenches.tables.inputs import InputPanel
from app.workbenches.tables.many_page import ManyPage
from app.workbenches.tables.outliers_page import OutliersPage
from app.workbenches.tables.table_page import TablePage
from app.workbenches.tables.trial_page import TrialPage
from engine.cleaning.actions import (
    Action,
    FillGaps,
    Treatment,
    hand_edit,
    with_fill,
)
from engine.cleaning.analyst import Analyst, Request, Study
from engine.cleaning.recipe import Recipe, load_recipe
from engine.cleaning.rules import FillRule
from engine.cleaning.sheet import Sheet
from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, joined, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.core.suffixes import RECIPE, TEXTS
from engine.imputation.cells import Rows
from engine.tables.parameters import ReadParameters
from engine.tables.suspicions import looks_like_prose

_ROWS_TO_PICK_AT_ONCE = 2000  # the fingerprints of more are taken on a worker
_LINES_TOLD = 4


class TablesBench(Workbench[TablesDocument, TablesSelection]):
    document_type = TablesDocument
    selection_type = TablesSelection
    page_types = (TablePage, OutliersPage, ComparePage, GapsPage, FillPage, TrialPage, ManyPage)

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.analyst = Analyst()
        self.study: Study[Any] | None = None
        self.input_panel = InputPanel(self)
        self.panels.inputs.addWidget(self.input_panel)
        self._to_announce: Sequence[Action] = ()
        self._to_offer: Recipe | None = None
        self._recipe_waiting: Path | None = None

    @property
    def request(self) -> Request:
        document = self.document
        return Request(
            document.source, document.source.version(), document.reading, document.actions
        )

    # The history.

    def add(self, *actions: Action, label: Message | None = None) -> None:
        self.set_history((*self.document.actions, *actions), label or actions[0].title, actions)

    def set_history(
        self,
        actions: Sequence[Action],
        label: Message,
        announced: Sequence[Action] = (),
        gesture: object = None,
        **changes: Any,
    ) -> None:
        self._to_announce = announced
        if announced and TablePage.name in self.pages:
            self.pages[TablePage.name].player.to_end()
        try:
            self.edit(label, gesture, actions=tuple(actions), **changes)
        except StepglassError as error:
            self.show_error(error)

    def fill_with(self, rule: FillRule) -> None:
        action = FillGaps(rule=rule)
        self.set_history(
            with_fill(self.document.actions, action), action.title, [action], fill=rule
        )

    def treat(
        self, sheet: Sheet, chosen: Mapping[str, Rows], treatment: Treatment, text: str = ""
    ) -> None:
        """By hand, on cells of the sheet that is on show."""
        job = Job(hand_edit, sheet.table, chosen, treatment, text, self.document.outliers)
        if not chosen:
            return
        if max(map(len, chosen.values())) > _ROWS_TO_PICK_AT_ONCE:
            self.add_when_ready(job, sheet.source)
            return
        try:
            self._add_to(sheet.source, job(Progress()))
        except StepglassError as error:
            self.show_error(error)

    def add_when_ready(self, job: Job[Any], source: Source) -> None:
        self.opener.submit(job, partial(self._add_to, source), self.show_error)

    def _add_to(self, source: Source, action: Action) -> None:
        if source == self.document.source:
            self.banner.dismiss_error()
            self.add(action)

    def choose_axes(self, axes: tuple[str, str]) -> None:
        self.edit(msg("Axes"), axes=axes)

    def grow_a_tree(self) -> None:
        job = Job(self.analyst.as_source, self.request)
        self.opener.submit(job, partial(self.handed_over.emit, "trees"), self.show_error)

    def show_in_table(self, row: int, column: str) -> None:
        self.select(row=row, column=column, action=None)
        self.turn_to(TablePage.name, len(self.document.actions) + TablePage.steps_besides_history)

    # Opening.

    def open_paths(self, paths: Sequence[Path]) -> None:
        recipes = [path for path in paths if path.suffix.lower() == RECIPE]
        tables = [path for path in paths if path not in recipes]
        if tables:
            self.open_source(as_source(tables[0]), tables[:1])
            self._recipe_waiting = next(iter(recipes), None)
        elif recipes:
            self.opener.submit(Job(lambda _: load_recipe(recipes[0])), self.replay, self.show_error)
        if len(tables) > 1:
            self.banner.show_notice(
                msg(
                    "One table is open at a time, so only “{name}” was opened.", name=tables[0].name
                )
            )

    def open_pasted(self, source: Source) -> None:
        self.open_source(source)

    def open_source(
        self, source: Source, opening: Sequence[Path] = (), reading: ReadParameters | None = None
    ) -> None:
        """The methods stay as they were chosen. All that names the old table's columns goes."""
        old = self.document
        self._recipe_waiting = None
        self._to_offer = Recipe(reading=old.reading, actions=old.actions) if old.actions else None
        fill = (
            FillRule() if old.fill.method == "by_column" else old.fill.with_settings(columns=None)
        )
        outliers = old.outliers.changed(cutoff=None, columns=None, reference=None)
        fresh = TablesDocument(
            source=source, reading=reading or ReadParameters(), outliers=outliers, fill=fill
        )
        self.turn_to(TablePage.name)
        self.page.player.to_end()
        self.try_edit(msg("Open table"), opening, **dict(fresh))
        self.selection = TablesSelection()

    def read_with(self, reading: ReadParameters, label: Message, gesture: object = None) -> None:
        """Steps were made for one sheet of a workbook, so another sheet is like another file."""
        if reading.sheet != self.document.reading.sheet:
            self.open_source(self.document.source, reading=ReadParameters(sheet=reading.sheet))
        else:
            self.edit(label, gesture, reading=reading)

    def replay(self, recipe: Recipe) -> None:
        """Its steps take the place of the history."""
        job = Job(self.analyst.with_recipe, self.request, recipe)
        self.opener.submit(job, self._take_replayed, self.show_error)

    def _take_replayed(self, request: Request) -> None:
        if request.source == self.document.source:
            self.turn_to(TablePage.name)
            self.set_history(
                request.actions, msg("Replay recipe"), request.actions, reading=request.reading
            )

    # Results.

    def exports(self) -> list[Export]:
        return offered_exports(self, self.study.sheet) if self.study else []

    def document_on_show(self) -> TablesDocument:
        if isinstance(self.page, TablePage | OutliersPage | ComparePage):
            return self.document
        return self.document.changed(outliers=self.document.outliers.changed(reference=None))

    def show_document(self) -> None:
        self.input_panel.show_document()

    def job_finished(self, result: Study[Any]) -> None:
        is_new = self.study is None or self.study.sheet.table is not result.sheet.table
        if is_new:
            self.drop_hidden_pages()
            self.banner.withdraw(about=self)
        self.study = result
        self.input_panel.show_sheet(result.sheet)
        recipe, offer = self._recipe_waiting, self._to_offer
        self._recipe_waiting = self._to_offer = None
        if recipe is not None:
            self.open_paths([recipe])
        elif offer is not None and is_new:
            self._offer_replay(offer)
        if is_new:
            self._offer_tokens(result.sheet)
        self._announce(result.sheet)

    def _offer_tokens(self, sheet: Sheet) -> None:
        if Path(sheet.source.name).suffix.lower() in TEXTS and looks_like_prose(sheet.table):
            self.banner.show_notice(
                msg(
                    "“{name}” looks like running text, and not like a table.",
                    name=sheet.source.name,
                ),
                [
                    (
                        msg("Open it in Tokens"),
                        partial(self.handed_over.emit, "tokens", sheet.source),
                    )
                ],
                about=self,
            )

    def _offer_replay(self, recipe: Recipe) -> None:
        question = counted(
            "The last table’s history had {n:,} step. Undo brings that table back.",
            "The last table’s history had {n:,} steps. Undo brings that table back.",
            len(recipe.actions),
        )
        self.banner.show_notice(
            question, [(msg("Replay them here"), partial(self.replay, recipe))], about=self
        )

    def _announce(self, sheet: Sheet) -> None:
        """What the new steps came to, unless the page shows all there is to say."""
        announced, self._to_announce = self._to_announce, ()
        outcomes = [each for each in sheet.outcomes if any(each.action is new for new in announced)]
        skipped = [msg("Skipped: {why}", why=why) for each in outcomes for why in each.skipped]
        remarks = [*skipped, *(note for each in outcomes for note in each.notes)]
        if outcomes and (remarks or self.page.name != TablePage.name):
            done = [
                msg("{title}: {summary}.", title=each.title, summary=each.summary)
                for each in outcomes
            ]
            lines = [*done[: _LINES_TOLD - len(remarks[:2])], *remarks[:2]]
            self.banner.show_notice(joined(lines))
