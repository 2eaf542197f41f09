"""Joins the Neighbours tab's inputs and pages."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from app.shell.table_bench import TableBench, TableDocument
from app.shell.workbench import Export
from app.widgets.banner import Banner
from app.widgets.table_input import sample
from app.workbenches.neighbours.columns_page import ColumnsPage
from app.workbenches.neighbours.document import NeighboursDocument, NeighboursSelection
from app.workbenches.neighbours.metrics import pages as metrics
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from app.workbenches.neighbours.overfit_page import OverfitPage
from app.workbenches.neighbours.predict_page import PredictPage
from app.workbenches.neighbours.search import pages as search
from app.workbenches.neighbours.validate_page import ValidatePage
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.suffixes import ARRAYS
from engine.neighbours.predicting import check_new_table, predict_table
from engine.neighbours.scene import Request, Scene, Scenes
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Learner

_SAMPLES = {
    "penguins.csv": msg("Sample: penguins"),
    "sales.csv": msg("Sample: daily sales"),
    "flats.csv": msg("Sample: flats in buildings"),
    "rare.csv": msg("Sample: 10 in 1,000"),
    "typos.csv": msg("Sample: typos"),
}
_SPLITS = {"sales.csv": ("time", "Day"), "flats.csv": ("group", "Building")}
_AXES = {"flats.csv": ("East", "North")}
_TARGETS = {"flats.csv": "Price", "typos.csv": "Meant"}
# Eight pages with longer names than the English ones would widen the window beyond 1280 pixels.
_LETTERS_IN_ROOMY_PILLS = 53
_TIGHT_PILLS = "QTabBar::tab { padding: 4px 6px; margin-right: 0; }"


def _check(scenes: Scenes, request: Request, new: Source, progress: Progress) -> None:
    check_new_table(scenes(request, progress).problem, new, progress)


def _predict(
    scenes: Scenes, request: Request, learner: Learner, new: Source, path: Path, progress: Progress
) -> Sequence[Message]:
    model = learner.fit(scenes(request, progress).problem, progress)
    return predict_table(model, new, path, progress)


class NeighboursBench(TableBench[NeighboursDocument, NeighboursSelection]):
    document_type = NeighboursDocument
    selection_type = NeighboursSelection
    samples = _SAMPLES
    page_types: ClassVar[Sequence[type[NeighboursPage[Any]]]] = (
        PredictPage,
        *metrics.PAGES,
        ValidatePage,
        OverfitPage,
        ColumnsPage,
        *search.PAGES,
    )

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.scenes = Scenes()
        self.column_names: Sequence[str] = ()
        self.input_panel.brush.activated.connect(lambda: self.select(brush_is_on=True))
        if sum(len(str(page.title)) for page in self.page_types) > _LETTERS_IN_ROOMY_PILLS:
            self.panels.page_tabs.setStyleSheet(_TIGHT_PILLS)

    @property
    def request(self) -> Request:
        own = self.document
        return Request(
            *own.data, own.target, own.columns, own.axes, own.model.task, own.model.texts
        )

    @property
    def learner(self) -> Learner:
        return Learner(self.document.model, self.document.mean_of)

    @property
    def splitter(self) -> Splitter:
        return Splitter(self.document.splitting, self.document.split_by)

    def show_scene(self, scene: Scene) -> None:
        """Brings the Input panel up to date."""
        data, problem = scene.data, scene.problem
        self.column_names = data.frame.columns
        self.input_panel.show_data(data, data.frame.columns, problem.target, problem.inputs.names)

    def document_on_show(self) -> NeighboursDocument:
        document, page = super().document_on_show(), self._page
        if self.input_panel.isHidden():
            fresh = self.sample()
            cleared = ("source", "sheet", "points", "target", "columns", "axes")
            data = {name: getattr(fresh, name) for name in cleared} | self.for_other_data()
            sample = {"bend_sample": document.bend_sample, "bend_sample_over": ""}
            document = document.changed(**data | sample)
        shows_vectors = page.name == "speed" and document.race.data == "file"
        return document if shows_vectors else document.changed(vectors=None)

    def for_another_target(self) -> dict[str, Any]:
        return {"model": self.document.model.changed(task="auto")}

    def for_other_data(self) -> dict[str, Any]:
        splitting = self.document.splitting
        if splitting.needs_column:
            splitting = splitting.changed(split="stratified")
        return {"splitting": splitting, "split_by": None, "mean_of": None, "bend_sample": None}

    def open_data(self, label: Message, opening: Sequence[Path] = (), **data: Any) -> None:
        for page in self.pages.values():  # new data opens on its result
            page.player.to_end()
        super().open_data(label, opening, **data)

    def ask_for_new_rows(self) -> None:
        data = self.scenes, self.request
        self.ask_to_predict(partial(_predict, *data, self.learner), partial(_check, *data))

    def open_sample(self, name: str) -> None:
        split, column = _SPLITS.get(name, ("stratified", None))
        splitting = self.document.splitting.changed(split=split)
        self.open_data(
            msg("Sample"),
            source=sample(name),
            target=_TARGETS.get(name),
            axes=_AXES.get(name),
            splitting=splitting,
            split_by=column,
        )

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths and paths[0].suffix.lower() in ARRAYS:
            search.open_vectors(self, paths[0])
            return
        if not self._page.uses_data:
            self.turn_to(PredictPage.name)
        super().open_paths(paths)

    def undo(self) -> None:
        self._in_sight(super().undo)

    def redo(self) -> None:
        self._in_sight(super().redo)

    def _in_sight(self, change: Callable[[], None]) -> None:
        """If the page on show would look the same afterwards, turns to the one that is changed."""
        before, job = self.document, self._page.job()
        change()
        changed = {name for name, value in self.document if value != getattr(before, name)}
        if not changed or self._page.job() != job:
            return
        owners = [
            kind.name
            for kind in self.page_types
            if changed & {kind.settings_field, *kind.other_fields}
        ]
        if changed & TableDocument.model_fields.keys():  # new data also resets other pages' fields
            self.turn_to(PredictPage.name)
        elif self._page.name not in owners:
            self.turn_to(owners[0] if owners else PredictPage.name)

    def show_current_page(self) -> None:
        super().show_current_page()
        self.show_inputs(self._page.uses_data)

    def show_inputs(self, are_used: bool) -> None:
        for each in (self.panels.inputs_title, self.input_panel):
            each.setVisible(are_used)

    def exports(self) -> list[Export]:
        own = self._page.exports() if self._page.result is not None else []
        title = msg("Predict a new table with the Predict page’s model…")
        return [*own, Export(title, self.ask_for_new_rows, of_what_is_shown=False)]

    @property
    def _page(self) -> NeighboursPage[Any]:
        assert isinstance(self.page, NeighboursPage)
        return self.page
