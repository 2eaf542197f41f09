"""The tree of merges that made a token, with the token on top."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.chips import ChipPainter, HasChips
from app.widgets.stamps import Stamper
from app.workbenches.tokens.chip_styles import style_of
from engine.core.messages import tr
from engine.tokens.lineage import Lineage

_LEVELS = 5  # room is kept for them all, so that what is below stays still while stepping


@dataclass(frozen=True)
class _Node:
    shown: str
    rect: QRect
    parent: QPoint | None


class MergeTree(QWidget, HasChips):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Tree of merges"))
        self.root: Lineage | None = None
        self.nodes: list[_Node] = []
        self.setFixedHeight(_LEVELS * self._level)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def _level(self) -> int:
        return self.fontMetrics().height() + theme.MEDIUM + 2

    def show_lineage(self, root: Lineage | None) -> None:
        self.root = root
        self.setVisible(root is not None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for node in self.nodes:
            if node.rect.contains(event.position().toPoint()):
                self.picked.emit(node.shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.root is None:
            return
        chips = self.chips_for(self.font())
        fitting = (
            levels
            for levels in range(_LEVELS, 0, -1)
            if _width(self.root, levels, chips) <= self.width()
        )
        levels, self.nodes = next(fitting, 1), []
        self._place(
            self.root,
            max(self.width() - _width(self.root, levels, chips), 0) // 2,
            0,
            levels,
            None,
            chips,
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours().faint), 1.5))
            for node in self.nodes:
                if node.parent is not None:
                    painter.drawLine(node.parent, QPoint(node.rect.center().x(), node.rect.top()))
                stamp = chips.stamp(node.shown, style_of(node.shown))
                Stamper(painter).put(stamp, node.rect.x(), node.rect.y())

    def _place(
        self,
        node: Lineage,
        left: int,
        level: int,
        levels: int,
        parent: QPoint | None,
        chips: ChipPainter,
    ) -> None:
        whole, own = _width(node, levels, chips), chips.width(node.shown)
        rect = QRect(left + (whole - own) // 2, level * self._level, own, chips.height)
        self.nodes.append(_Node(node.shown, rect, parent))
        parts = node.parts if levels > 1 else ()
        left += (whole - sum(_width(part, levels - 1, chips) for part in parts)) // 2
        for part in parts:
            self._place(
                part, left, level + 1, levels - 1, QPoint(rect.center().x(), rect.bottom()), chips
            )
            left += _width(part, levels - 1, chips)


def _width(node: Lineage, levels: int, chips: ChipPainter) -> int:
    below = sum(_width(part, levels - 1, chips) for part in node.parts) if levels > 1 else 0
    return max(chips.width(node.shown) + theme.TIGHT, below)
