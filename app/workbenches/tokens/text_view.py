"""A text of any length as chips, with a scroll bar that counts its characters."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from app.widgets.basics import row
from app.widgets.chip_flow import ChipFlow, Chips
from app.workbenches.tokens.chip_styles import chips_of
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tokens.excerpts import excerpt
from engine.tokens.shapes import Pieces

_LETTERS_A_LINE = 60


class TextView(QWidget):
    picked = Signal(object)  # a token as it is shown, or None
    scrolled = Signal(int)
    failed = Signal(object)  # an opened tokenizer may refuse this very part of the text

    def __init__(self) -> None:
        super().__init__()
        self.flow, self.bar = (
            ChipFlow(msg("The text as tokens")),
            QScrollBar(Qt.Orientation.Vertical),
        )
        self.flow.is_whole = False
        self._text, self.offset = "", 0
        self._split: Callable[[str], Pieces] | None = None
        self._dress: Callable[[Pieces, Chips], Chips] | None = None
        self._lit: int | None = None
        self._chosen: str | None = None
        row(self, self.flow, self.bar, spacing=0)
        self.bar.setSingleStep(_LETTERS_A_LINE)
        self.bar.valueChanged.connect(self.scrolled)
        self.flow.resized.connect(self._draw)
        self.flow.picked.connect(
            lambda place: self.picked.emit(self.flow.chips.texts[place] if place >= 0 else None)
        )

    def show_text(
        self,
        text: str,
        offset: int,
        split: Callable[[str], Pieces],
        lit: int | None,
        chosen: str | None,
        dress: Callable[[Pieces, Chips], Chips] | None = None,
    ) -> None:
        """`dress` may add to the chips."""
        self.offset = offset if offset < len(text) else 0
        self._text, self._split, self._lit, self._chosen, self._dress = (
            text,
            split,
            lit,
            chosen,
            dress,
        )
        self._draw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.setValue(self.bar.value() - event.angleDelta().y() * 2 * _LETTERS_A_LINE // 120)

    def _draw(self) -> None:
        if self._split is None:
            return
        least = max(self.window().width() / 1150, 1.1)
        self.flow.grow_to_fill(len(self._text) * (3 if self._dress else 1), least, 3 * least)
        try:
            pieces = self._split(excerpt(self._text, self.offset, self.flow.capacity))
        except StepglassError as error:
            self.failed.emit(error)
            return
        chips = chips_of(pieces, self._lit)
        self.flow.show_chips(self._dress(pieces, chips) if self._dress else chips, self._chosen)
        is_short = len(self._text) < self.flow.capacity and not self.offset
        fits = is_short and self.flow.shows_all
        self.bar.blockSignals(True)
        self.bar.setRange(0, 0 if fits else max(len(self._text) - _LETTERS_A_LINE, self.offset, 1))
        self.bar.setValue(self.offset)
        self.bar.setPageStep(max(self.flow.capacity // 4, 1))
        self.bar.blockSignals(False)
        self.bar.setEnabled(not fits)
