"""Each score with its spread over the folds, beside that of a constant answer."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.shell import theme
from app.widgets.basics import column, label, plain_tip
from engine.core.messages import Message, tr
from engine.neighbours.lessons.folds import with_spread
from engine.neighbours.scores import MEANINGS, TITLES, in_words
from engine.neighbours.validation import Figure

_SCORES = 4


class ScoreTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title, grid = label(role="heading"), QGridLayout()
        grid.setVerticalSpacing(theme.TIGHT)
        grid.setHorizontalSpacing(theme.MEDIUM)
        grid.setColumnStretch(1, 1)
        heads = (
            self._title,
            label(tr("model"), "muted"),
            label(tr("constant"), "muted"),
        )
        self.lines = [(label(), label(wrap=True), label(role="muted")) for _ in range(_SCORES)]
        for place, line in enumerate([heads, *self.lines]):
            for across, cell in enumerate(line):
                side = Qt.AlignmentFlag.AlignRight if across else Qt.AlignmentFlag.AlignLeft
                cell.setAlignment(side)
                grid.addWidget(cell, place, across)
        self.reasons = label(role="muted", wrap=True)
        column(self, grid, self.reasons, ...)

    def show_figures(self, figures: Mapping[str, Figure], note: str, is_final: bool) -> None:
        self._title.setText(tr("Scores") if is_final else tr("So far"))
        reasons = [note] if note else []
        for (title, own, constant), (name, figure) in zip(self.lines, figures.items(), strict=True):
            title.setText(str(TITLES[name]))
            title.setToolTip(plain_tip(MEANINGS[name]))
            own.setText(with_spread(name, figure))
            constant.setText(in_words(name, figure.baseline))
            if isinstance(figure.score, Message):
                reasons.append(tr("{name} is {why}.", name=TITLES[name], why=figure.score))
            elif isinstance(figure.baseline, Message):
                reasons.append(
                    tr("For the constant, {name} is {why}.", name=TITLES[name], why=figure.baseline)
                )
        self.reasons.setText("\n".join(reasons))
