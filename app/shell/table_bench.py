"""A tab that learns to predict one column of a table, or the class of painted points."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field, InstanceOf
from PySide6.QtWidgets import QWidget

from app.shell import dialogs
from app.shell.jobs import Job
from app.shell.workbench import Selection, Workbench
from app.widgets.banner import Banner
from app.widgets.table_input import TableInput, sample
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, joined, msg, tr
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.core.suffixes import TABLES
from engine.tables.modelling.data import Painted
from engine.tables.planes import CLASSES, dabbed

MOST_POINTS = 20_000

_Point = tuple[float, float, Annotated[int, Field(ge=0, lt=len(CLASSES))]]
Points = Annotated[tuple[_Point, ...], Field(max_length=MOST_POINTS)]
Predict = Callable[[Source, Path, Progress], Sequence[Message]]
Check = Callable[[Source, Progress], None]


class TableDocument(Parameters):
    source: InstanceOf[Source] = sample("penguins.csv")
    sheet: str | None = None
    points: Points | None = None  # in place of the table
    is_curve: bool = False
    painting: tuple[Points, bool] | None = None  # both as last painted, to come back to
    target: str | None = None
    columns: tuple[str, ...] | None = None
    axes: tuple[str, str] | None = None

    @property
    def data(self) -> tuple[Source | Painted, object, str | None]:
        """The arguments of `read_data`."""
        if self.points is None:
            return self.source, self.source.version(), self.sheet
        return (self.points, self.is_curve), None, self.sheet


Document = TypeVar("Document", bound=TableDocument)


class TableBench(Workbench[Document, Selection]):
    samples: ClassVar[Mapping[str, Message]]  # by the name of the file

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.input_panel = TableInput(self)
        self.panels.inputs.addWidget(self.input_panel)

    def for_another_target(self) -> dict[str, Any]:
        """Changes that take back what was set for the old target."""
        raise NotImplementedError

    def for_other_data(self) -> dict[str, Any]:
        """The same for all that names the old table's rows or columns."""
        raise NotImplementedError

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self.open_data(msg("Open table"), paths[:1], source=as_source(paths[0]))

    def open_pasted(self, source: Source) -> None:
        self.open_data(msg("Open table"), source=source)

    def open_sample(self, name: str) -> None:
        self.open_data(msg("Sample"), source=sample(name))

    def open_data(self, label: Message, opening: Sequence[Path] = (), **data: Any) -> None:
        fresh = dict.fromkeys(("points", "sheet", "target", "columns", "axes"))
        changes = fresh | self.for_another_target() | self.for_other_data() | data
        self.try_edit(label, opening, **changes)
        self.selection = self.selection_type()  # type: ignore[assignment]

    def choose_target(self, name: str) -> None:
        self.try_edit(msg("Column to predict"), target=name, axes=None, **self.for_another_target())

    def paint(self, places: Sequence[tuple[float, float]], gesture: object) -> None:
        points = dabbed(self.document.points or (), places, self.input_panel.brush.currentData())
        if 0 < len(points) <= MOST_POINTS:
            painting = points, self.document.is_curve
            self.edit(msg("Paint"), gesture, points=points, painting=painting)

    def document_on_show(self) -> Document:
        if self.document.points is None:
            return self.document
        return self.document.changed(source=self.sample().source, sheet=None)

    def show_document(self) -> None:
        self.input_panel.show_document()

    def ask_to_predict(self, predict: Predict, check: Check) -> None:
        """`check` may refuse the new table before the user is asked where to save it."""
        chosen = dialogs.ask_files(self, msg("Open the table to predict"), {tr("Tables"): TABLES})
        if not chosen:
            return
        save = partial(self._ask_to_save, predict, self.document.source, chosen[0])
        job = Job(check, as_source(chosen[0]))
        self.export_worker.submit(job, lambda _: save(), self.show_error)

    def _ask_to_save(self, predict: Predict, own: Source, new: Path) -> None:
        kinds = {tr("Text table"): ".csv", tr("Excel workbook"): ".xlsx", tr("Parquet"): ".parquet"}
        stem = tr("{name} predicted", name=new.stem)
        if path := dialogs.ask_where_to_save(self, msg("Save the predictions"), stem, kinds):
            self.run_export(Job(_predict, predict, own, new, path))


def _predict(predict: Predict, own: Source, new: Path, path: Path, progress: Progress) -> Message:
    refuse_to_overwrite(path, [own.path])
    notes = predict(as_source(new), path, progress)
    return joined([msg("Saved “{name}”.", name=path.name), *notes])
