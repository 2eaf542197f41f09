"""Short animations."""

from PySide6.QtCore import QVariantAnimation
from PySide6.QtWidgets import QWidget

PACE = 1.0


class Motion(QVariantAnimation):
    """Repaints a widget while `done` runs from 0 to 1."""

    def __init__(self, widget: QWidget, milliseconds: int) -> None:
        super().__init__(widget, startValue=0.0, endValue=1.0, duration=int(milliseconds / PACE))
        self._widget = widget
        self.valueChanged.connect(self._repaint)
        self.finished.connect(self._repaint)

    @property
    def done(self) -> float:
        """1 when it is not running."""
        return float(self.currentValue()) if self.state() == self.State.Running else 1.0

    def play(self, wanted: bool = True) -> None:
        self.stop()
        if wanted and self._widget.isVisible():
            self.start()

    def _repaint(self) -> None:
        self._widget.update()
