"""Numbered pins on the nodes that a question offers."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import column
from app.widgets.quiz_master import QuizMaster
from app.widgets.quiz_option import draw_number
from app.workbenches.trees.tree_view import TreeView


class Pins(QWidget):
    """Lies over the tree, and lets through every click that misses a pin."""

    def __init__(self, tree: TreeView, quiz: QuizMaster) -> None:
        super().__init__()
        self._tree, self._quiz = tree, quiz
        column(tree, self)

    def discs(self) -> dict[int, QRectF]:
        """By node. The pin of a node that is out of view waits at the edge."""
        question, side, discs = self._quiz.question, self.fontMetrics().height() + 6, {}
        for node in question.numbers if question else ():
            if self._tree.shown[node]:
                outline = self._tree.outline_of(node)
                x = min(max(outline.left() - 0.8 * side, 0), self.width() - side)
                y = min(max(outline.center().y() - 0.7 * side, 0), self.height() - side)
                discs[node] = QRectF(x, y, side, side)
        return discs

    def paintEvent(self, event: QPaintEvent) -> None:
        if (question := self._quiz.question) is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for node, disc in self.discs().items():
                outline = self._tree.outline_of(node).adjusted(-1, -1, 1, 1)
                rounding = outline.height() / 2 if outline.width() == outline.height() else 5
                if self._quiz.is_open:
                    painter.setPen(QPen(QColor(theme.colours().text), 2))
                    painter.drawRoundedRect(outline, rounding, rounding)
                draw_number(painter, disc, question.numbers[node], self._quiz.is_open)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = (node for node, disc in self.discs().items() if disc.contains(event.position()))
        event.setAccepted(self._quiz.answer_with(next(hit, None)))
