"""Joins the Trees tab's inputs, pages and exports."""

from typing import Any

from PySide6.QtWidgets import QWidget

from app.shell.table_bench import TableBench
from app.shell.workbench import Export
from app.widgets.banner import Banner
from app.workbenches.trees.document import SAMPLES, TreesDocument, TreesSelection
from app.workbenches.trees.doubt_pages import InstabilityPage, TransformsPage
from app.workbenches.trees.exports import offered_exports
from app.workbenches.trees.grow_page import GrowPage
from app.workbenches.trees.prune_page import PrunePage
from app.workbenches.trees.reduced_pages import ReducedPage, VersusPage
from app.workbenches.trees.tree_page import TreePage
from engine.trees.tutor import Request, Study, Tutor


class TreesBench(TableBench[TreesDocument, TreesSelection]):
    document_type = TreesDocument
    selection_type = TreesSelection
    samples = SAMPLES
    page_types = (PrunePage, GrowPage, ReducedPage, VersusPage, InstabilityPage, TransformsPage)

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.tutor = Tutor()
        self.study: Study[Any] | None = None

    @property
    def request(self) -> Request:
        own = self.document
        return Request(*own.data, own.target, own.columns, own.growth, own.hold_out, own.axes)

    def for_another_target(self) -> dict[str, Any]:
        return {"growth": self.document.growth.changed(task=None)}

    def for_other_data(self) -> dict[str, Any]:
        return {"transformed": None, "cuts": ()}

    def exports(self) -> list[Export]:
        page = self.page
        return (
            offered_exports(self, page.scene) if isinstance(page, TreePage) and page.scene else []
        )

    def job_finished(self, result: Study[Any]) -> None:
        before, self.study = self.study, result
        data, problem = result.data, result.grown.problem
        self.input_panel.show_data(data, data.usable, problem.target, problem.inputs.names)
        if before is not None and before.grown is not result.grown:
            self.select(node=None)
            if before.data is not result.data:
                self.drop_hidden_pages()
