"""Keep, edit, clip, blank or drop: as buttons for what is selected, and as a menu for all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from app.shell import theme
from app.widgets.basics import button, column, label, plain_tip, row
from app.widgets.fields import TextBox
from app.widgets.popover import Popover
from engine.cleaning.actions import TREATMENTS, Treatment
from engine.core.messages import Message, msg, tr
from engine.tables.numbers import number_as_meant

Treat = Callable[[Treatment, str], object]

_LETTERS_A_LINE = 26  # of buttons, in the Why panel
_MEANINGS: dict[Treatment, Message] = {
    "keep": msg("Keep as it is, and stop flagging it"),
    "edit": msg("Edit: type the right value…"),
    "clip": msg("Clip: move it in to the cut-off"),
    "blank": msg("Blank: make it a gap, to fill later"),
    "drop": msg("Drop the whole row"),
}


def _start(treat: Treat, treatment: Treatment, anchor: QWidget, text: Callable[[], str]) -> None:
    if treatment != "edit":
        treat(treatment, "")
        return
    box = TextBox(msg("New value"))
    box.setText(text())
    popover = Popover(anchor, label(tr("New value, then Enter")), box)
    box.returnPressed.connect(popover.close)
    box.returnPressed.connect(lambda: treat("edit", box.text()))
    popover.open_at(anchor)


class TreatBar(QWidget):
    def __init__(self, treat: Treat) -> None:
        super().__init__()
        self.text = ""  # what the editor starts with
        self.buttons: dict[Treatment, QPushButton] = {}
        for treatment, title in TREATMENTS.items():
            each = self.buttons[treatment] = button(title, role="small")
            each.setToolTip(plain_tip(_MEANINGS[treatment]))
            each.clicked.connect(partial(self._press, treat, treatment))
        buttons = list(self.buttons.values())
        fit = sum(len(each.text()) for each in buttons) <= _LETTERS_A_LINE
        lines = [buttons] if fit else [buttons[:3], buttons[3:]]
        column(
            self, *(row(None, *each, spacing=theme.TIGHT) for each in lines), spacing=theme.TIGHT
        )

    def _press(self, treat: Treat, treatment: Treatment) -> None:
        _start(treat, treatment, self.buttons[treatment], lambda: self.text)


def add_treatments(menu: QMenu, treat: Treat, anchor: QWidget, can_clip: bool = True) -> None:
    def treat_all(treatment: Treatment, text: str) -> None:
        treat(treatment, number_as_meant(text))

    for treatment, meaning in _MEANINGS.items():
        if can_clip or treatment != "clip":
            menu.addAction(str(meaning), partial(_start, treat_all, treatment, anchor, str))
