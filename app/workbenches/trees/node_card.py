"""The Why panel's account of a node, or of a row on its way through the tree."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QWidget

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import ElidedLabel, button, column, label, row, scrolling
from app.widgets.fields import TextBox
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import paragraph, say
from app.widgets.popover import Popover
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, numeral, tr
from engine.trees.lessons.rows import (
    Journey,
    row_texts,
    rows_of_node,
    texts_as_meant,
    truth_of,
    typed_values,
)
from engine.trees.lessons.scene import Grown
from engine.trees.tree import Floats, Rows, Tree
from engine.trees.wording import conditions, contents

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench

_MOST_CONDITIONS, _MOST_FIELDS = 8, 60


class NodeCard(QWidget):
    def __init__(self, bench: "TreesBench", *controls: QWidget) -> None:
        super().__init__()
        self._bench, self._finder = bench, Worker(self)
        self._grown: Grown | None = None
        self._asked: object = None
        self._told: Message | None = None
        self._rows: Rows | None = None
        self.fields: dict[str, TextBox] = {}
        self.journey, self.text, self.rule = paragraph(), paragraph(), paragraph("muted")
        self.type_button = button(msg("Type a row…"), self._type_row, role="small")
        self.forget_button = button(
            msg("Forget the row"), lambda: bench.select(row=None, typed=None), role="small"
        )
        self.rows = LineList(msg("The node’s training rows"))
        self.rows.setMinimumHeight(3 * self.rows.item_height)
        self.rows.hide()
        self.rows.picked.connect(self._pick_row)
        buttons = row(
            None, *controls, self.type_button, self.forget_button, ..., spacing=theme.TIGHT
        )
        column(self, self.journey, buttons, self.text, self.rule, self.rows, ...).setStretchFactor(
            self.rows, 100
        )

    def show_journey(self, grown: Grown, journey: Journey | None) -> None:
        self._grown, own = grown, self._bench.selection
        who = tr("Your row.")
        if journey is not None and own.typed is None and own.row is not None:
            who = tr(
                "Row {row:,}, whose true answer is {truth}.",
                row=grown.file_rows[own.row],
                truth=truth_of(grown.problem, own.row),
            )
        say(self.journey, [] if journey is None else [who, *journey.decisions, journey.told])
        self.forget_button.setVisible(journey is not None)
        self._told = None if journey is None else journey.told

    def show_node(self, tree: Tree, node: int | None, ratio: Sequence[Message] = ()) -> None:
        hint = msg("Click a node for its rule and rows, or a point to watch its row travel.")
        say(self.text, [hint] if node is None else [contents(tree, node), *ratio])
        rule = [] if node is None else conditions(tree, node)
        told = [
            tr("and {condition}", condition=each) if place else tr("If {condition}", condition=each)
            for place, each in enumerate(rule)
        ]
        say(self.rule, [*told[:_MOST_CONDITIONS], *["…"] * (len(told) > _MOST_CONDITIONS)])
        self.rows.setVisible(node is not None)
        if self._asked != (tree, node):
            self._asked, self._rows = (tree, node), None
            self.rows.set_items([])
            self._finder.cancel()
            if node is not None and self._grown is not None:
                self._finder.submit(
                    Job(rows_of_node, tree, node),
                    partial(self._show_rows, self._grown),
                    self._bench.show_error,
                )

    def _show_rows(self, grown: Grown, found: tuple[Rows, Floats]) -> None:
        self._rows, weights = found

        def item(place: int) -> Item:
            own = int(found[0][place])
            text = tr(
                "Row {row:,}: {truth}", row=grown.file_rows[own], truth=truth_of(grown.problem, own)
            )
            return Item(text, "" if weights[place] == 1 else "× " + numeral(weights[place], ".2f"))

        self.rows.set_lazy_items(len(weights), item)

    def _pick_row(self, place: int) -> None:
        if self._rows is not None:
            self.rows.mark(place)
            self._bench.select(row=int(self._rows[place]), typed=None)

    def _type_row(self) -> None:
        if self._grown is None:
            return
        problem, own = self._grown.problem, self._bench.selection
        first = (
            own.row
            if own.row is not None and own.row < len(problem.answers)
            else int(self._grown.tree.rows[0])
        )
        self._texts: Mapping[str, str] = own.typed or row_texts(problem, first)
        body, self.fields = QWidget(), {}
        form = QFormLayout(body)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(theme.TIGHT)
        asked = set(self._grown.tree.column.tolist())
        for place in sorted(range(len(problem.inputs.names)), key=lambda each: each not in asked)[
            :_MOST_FIELDS
        ]:
            name = problem.inputs.names[place]
            box = self.fields[name] = TextBox(msg("{name}", name=name), msg("a gap"))
            box.setText(self._texts.get(name, ""))
            box.textChanged.connect(self._follow_typed)
            if (labels := problem.inputs.categories[place]) is not None:
                box.offer([str(each) for each in labels.head(_MOST_FIELDS)])
            form.addRow(label(name[:18]), box)
        self._answer, self._complaint = paragraph(), paragraph("warning")
        area = scrolling(body)
        height = len(self.fields) * (box.sizeHint().height() + theme.TIGHT)
        area.setFixedHeight(min(height, 20 * theme.WIDE))
        Popover(
            self,
            ElidedLabel(tr("A row of your own"), "heading"),
            area,
            self._answer,
            self._complaint,
        ).open_at(self.type_button)
        self._follow_typed()

    def _follow_typed(self) -> None:
        assert self._grown is not None
        typed = {name: box.text() for name, box in self.fields.items()}
        texts = texts_as_meant(self._grown.problem, {**self._texts, **typed})
        try:
            typed_values(self._grown.problem, texts)
        except StepglassError as error:
            say(self._complaint, [error.message])
        else:
            say(self._complaint, [])
            self._bench.select(typed=texts, row=None)
            say(self._answer, [self._told] if self._told else [])
