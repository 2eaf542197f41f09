"""An error or a notice across the top of a page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app.shell import theme
from app.widgets.basics import button, frame, label, row
from engine.core.messages import Message, msg

Offer = tuple[Message, Callable[[], object]]

_NOTICE_MS, _MS_A_LETTER = 6000, 100


class Banner(QWidget):
    """An error stays until it is mended or closed. A plain notice leaves by itself."""

    floats = Signal(bool)  # a passing notice lies over the page, so that nothing jumps

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.error: Message | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons: list[QPushButton] = []
        self._about: object = None
        self._panel = frame("notice")
        self._offers = row(None)
        close = button(msg("Close"), self.dismiss)
        row(
            self._panel, theme.TIGHT, self.text, self._offers, close, margin=theme.TIGHT
        ).setStretch(1, 1)
        row(self, self._panel).setContentsMargins(theme.SMALL, theme.SMALL, theme.SMALL, 0)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.dismiss)

    def show_error(
        self, message: Message, offers: Sequence[Offer] = (), about: object = None
    ) -> None:
        """`about` lets its sender withdraw it later. Its offers leave it on show."""
        self._show("error", message, offers, about)
        self.error = message

    def show_notice(
        self, message: Message, offers: Sequence[Offer] = (), about: object = None
    ) -> None:
        self._show(
            "notice", message, [(text, partial(self._answer, run)) for text, run in offers], about
        )
        if not offers:
            self._timer.start(_NOTICE_MS + _MS_A_LETTER * len(self.text.text()))

    def withdraw(self, about: object) -> None:
        if self._about is about:
            self.dismiss()

    def dismiss_error(self) -> None:
        if self.error is not None:
            self.dismiss()

    def dismiss(self) -> None:
        self.error = self._about = None
        self.hide()

    def _answer(self, run: Callable[[], object]) -> None:
        self.dismiss()
        run()

    def _show(self, role: str, message: Message, offers: Sequence[Offer], about: object) -> None:
        self._timer.stop()
        self.error, self._about = None, about
        self.text.setText(str(message))
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [button(text, run) for text, run in offers]
        for new in self.buttons:
            self._offers.addWidget(new)
        if self._panel.property("role") != role:
            self._panel.setProperty("role", role)
            self._panel.style().polish(self._panel)
        self.floats.emit(role == "notice" and not offers)
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleEvent(self.text, QAccessible.Event.Alert))
