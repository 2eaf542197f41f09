"""Two boxes to type in, above the two boards of a lesson on texts."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.widgets.basics import ElidedLabel, card, column, label, row
from app.widgets.fields import TextBox
from app.widgets.legend import Legend
from app.workbenches.neighbours.metrics.board import Board
from app.workbenches.neighbours.metrics.boards import TextLesson, panels_for
from engine.core.messages import Message, msg, tr


class _BoardCard(QWidget):
    def __init__(self, name: Message) -> None:
        super().__init__()
        self.title, self.board = ElidedLabel(role="heading"), Board(name)
        self.legend = Legend(at_the_end=False)
        column(self, card([self.title], self.board, self.legend))


class TextView(QWidget):
    typed = Signal(object, object)  # both texts, and the spell of typing that they are part of
    chosen = Signal(int)  # a step

    def __init__(self) -> None:
        super().__init__()
        self._spell = object()
        self.boxes = TextBox(msg("Text A")), TextBox(msg("Text B"))
        self.main, self.below = _BoardCard(msg("The working")), _BoardCard(msg("The comparison"))
        names = (label(name, "heading") for name in (tr("A"), tr("B")))
        inputs = row(None, *(part for pair in zip(names, self.boxes, strict=True) for part in pair))
        layout = column(self, inputs, self.main, self.below)
        layout.setStretch(1, 3)
        layout.setStretch(2, 1)
        for box in self.boxes:
            box.textEdited.connect(self._report)
            box.editingFinished.connect(partial(self._finish, box))
            box.returnPressed.connect(self._hand_back_keys)
        for part in (self.main, self.below):
            part.board.chosen.connect(self.chosen)

    def show_texts(self, texts: tuple[str, str], most: int) -> None:
        for box, text in zip(self.boxes, texts, strict=True):
            if box.maxLength() != most:
                box.setMaxLength(most)
            if box.text() != text:
                box.setText(text)
                box.setCursorPosition(0)

    def show_step(self, lesson: TextLesson, step: int) -> None:
        for part, panel in zip((self.main, self.below), panels_for(lesson, step), strict=True):
            part.title.show_text(str(panel.title))
            part.board.show_tiles(panel.tiles)
            part.legend.set_entries(panel.key)
            part.legend.setVisible(bool(panel.key))

    def _report(self) -> None:
        self.typed.emit(tuple(box.text() for box in self.boxes), self._spell)

    def _finish(self, box: TextBox) -> None:
        box.setModified(False)
        self._spell = object()

    def _hand_back_keys(self) -> None:
        self.window().setFocus()
