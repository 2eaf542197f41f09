"""A card for each lab, laid over the whole tab."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from app.shell import theme
from app.widgets.picture_card import PictureCard
from engine.core.messages import Message, msg
from engine.labs.catalogue import LABS
from engine.labs.lab import Lab

_CARDS_A_ROW = 3


def _heading(lab: Lab) -> Message:
    """With the short name that its page goes by, unless the title begins with that."""
    if str(lab.title).startswith(str(lab.tab)):
        return lab.title
    return msg("{short} · {title}", short=lab.tab, title=lab.title)


class Gallery(QWidget):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, autoFillBackground=True)
        grid = QGridLayout(self)
        grid.setSpacing(theme.MEDIUM)
        grid.setContentsMargins(*[theme.MEDIUM] * 4)
        self.cards = [
            PictureCard(f"labs/{lab.name}", _heading(lab), lab.summary, is_small=True)
            for lab in LABS
        ]
        for number, (lab, card) in enumerate(zip(LABS, self.cards, strict=True)):
            card.clicked.connect(partial(self.chosen.emit, lab.name))
            row, column = divmod(number, _CARDS_A_ROW)
            grid.addWidget(card, row, column)
            grid.setRowStretch(row, 1)
            grid.setColumnStretch(column, 1)
