"""Joins the Trees tab's inputs, pages and exports."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from app.shell.workbench import Export, Workbench
from app.widgets.banner import Banner
from app.workbenches.trees.document import MOST_POINTS, TreesDocument, TreesSelection
from app.workbenches.trees.doubt_pages import InstabilityPage, TransformsPage
from app.workbenches.trees.exports import offered_exports
from app.workbenches.trees.grow_page import GrowPage
from app.workbenches.trees.inputs import InputPanel
from app.workbenches.trees.prune_page import PrunePage
from app.workbenches.trees.reduced_pages import ReducedPage, VersusPage
from app.workbenches.trees.tree_page import TreePage
from engine.core.messages import Message, msg
from engine.core.sources import Source, as_source
from engine.tables.planes import Point, dabbed
from engine.trees.tutor import Request, Study, Tutor


class TreesBench(Workbench[TreesDocument, TreesSelection]):
    document_type = TreesDocument
    selection_type = TreesSelection
    page_types = (PrunePage, GrowPage, ReducedPage, VersusPage, InstabilityPage, TransformsPage)

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.tutor = Tutor()
        self.study: Study[Any] | None = None
        self.input_panel = InputPanel(self)
        self.panels.inputs.addWidget(self.input_panel)

    @property
    def request(self) -> Request:
        own = self.document
        data, version = (
            (own.source, own.source.version())
            if own.points is None
            else ((own.points, own.is_curve), None)
        )
        return Request(
            data, version, own.sheet, own.target, own.columns, own.growth, own.hold_out, own.axes
        )

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self.open_data(msg("Open table"), paths[:1], source=as_source(paths[0]))

    def open_pasted(self, source: Source) -> None:
        self.open_data(msg("Open table"), source=source)

    def open_data(self, label: Message, opening: Sequence[Path] = (), **data: Any) -> None:
        """The settings stay. All that names the old table's columns or nodes goes."""
        fresh = dict.fromkeys(("points", "sheet", "target", "columns", "axes", "transformed"))
        growth = self.document.growth.changed(task=None)
        self.try_edit(label, opening, **(fresh | {"cuts": (), "growth": growth} | data))
        self.selection = TreesSelection()

    def paint(self, places: Sequence[tuple[float, float]], gesture: object) -> None:
        points: tuple[Point, ...] = dabbed(
            self.document.points or (), places, self.input_panel.brush.currentData()
        )
        if 0 < len(points) <= MOST_POINTS:
            self.edit(
                msg("Paint"), gesture, points=points, painting=(points, self.document.is_curve)
            )

    def exports(self) -> list[Export]:
        page = self.page
        return (
            offered_exports(self, page.scene) if isinstance(page, TreePage) and page.scene else []
        )

    def show_document(self) -> None:
        self.input_panel.show_document()

    def job_finished(self, result: Study[Any]) -> None:
        before, self.study = self.study, result
        self.input_panel.show_study(result)
        if before is not None and before.grown is not result.grown:
            self.select(node=None)
            if before.data is not result.data:
                self.drop_hidden_pages()
