"""A card for each lab, laid over the whole tab."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from app.shell import theme
from app.widgets.picture_card import PictureCard
from engine.labs.catalogue import LABS

_CARDS_A_ROW = 3


class Gallery(QWidget):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, autoFillBackground=True)
        grid = QGridLayout(self)
        grid.setSpacing(theme.MEDIUM)
        grid.setContentsMargins(*[theme.MEDIUM] * 4)
        self.cards = [
            PictureCard(f"labs/{lab.name}", lab.title, lab.summary, is_small=True) for lab in LABS
        ]
        for number, (lab, card) in enumerate(zip(LABS, self.cards, strict=True)):
            card.clicked.connect(partial(self.chosen.emit, lab.name))
            row, column = divmod(number, _CARDS_A_ROW)
            grid.addWidget(card, row, column)
            grid.setRowStretch(row, 1)
            grid.setColumnStretch(column, 1)
