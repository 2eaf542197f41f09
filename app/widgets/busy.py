"""Progress, time left and Cancel, for a job that takes long enough to be noticed."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from app.shell import theme
from app.shell.jobs import Worker
from app.widgets.basics import ElidedLabel, button, row
from engine.core.messages import msg, tr

_PATIENCE_MS, _REFRESH_MS = 350, 100
_BAR_STEPS = 1000


class BusyIndicator(QFrame):
    def __init__(self, worker: Worker, cancel: Callable[[], object]) -> None:
        super().__init__()
        self.hide()
        self.setProperty("role", "notice")
        self._worker = worker
        self.text = ElidedLabel()
        self.text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.text.setMinimumWidth(theme.WIDE)  # a long text must not widen the window
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedWidth(4 * theme.WIDE)
        self.cancel_button = button(msg("Cancel"), cancel)
        row(self, theme.TIGHT, self.text, self._bar, self.cancel_button, margin=theme.TIGHT)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        worker.busy_changed.connect(self._busy_changed)

    def _busy_changed(self) -> None:
        if self._worker.progress is None:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start(_PATIENCE_MS)

    def _refresh(self) -> None:
        progress = self._worker.progress
        if progress is not None:
            fraction = progress.fraction
            self.text.show_text(str(progress.summary()))
            self._bar.setMaximum(_BAR_STEPS if fraction else 0)
            self._bar.setValue(round((fraction or 0) * _BAR_STEPS))
            self.show()
            self.raise_()
            self._timer.start(_REFRESH_MS)
