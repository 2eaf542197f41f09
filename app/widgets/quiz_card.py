"""The card above the player's bar: an invitation, a question or its answer, all equally tall."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from app.shell import theme
from app.widgets.basics import button, column, label, row
from app.widgets.fitted_label import FittedLabel
from app.widgets.quiz_option import OptionButton
from engine.core.messages import Message, msg, numeral, tr
from engine.core.quiz import MOST_OPTIONS, Question


@dataclass(frozen=True)
class Asked:
    question: Question
    step: int  # that it is about
    is_open: bool = True
    chosen: int | None = None  # None also where the answer was shown without one being given


class QuizCard(QFrame):
    answered = Signal(int)  # an option's place

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Predict the next step"))
        self.setProperty("role", "notice")
        self.words, self.score = FittedLabel(1.1), label(role="heading")
        self.options = [OptionButton(place + 1) for place in range(MOST_OPTIONS)]
        for place, each in enumerate(self.options):
            each.clicked.connect(partial(self._answer, place))
        self.onward = button(msg("Ask me"), role="small")
        self.hint = label(
            tr("Answer with a click or the keys 1 to 4. Page Down asks, then shows the answer."),
            "muted",
            wrap=True,
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        choices, below = QWidget(), QWidget()
        row(choices, *self.options, spacing=theme.TIGHT)
        below.setFixedHeight(self.options[0].sizeHint().height())
        self._below = QStackedLayout(below)
        self._below.addWidget(self.hint)
        self._below.addWidget(choices)
        titles = tr("Ask me"), tr("Show answer"), tr("Next question")
        self._ask, self._show, self._next = titles
        self.onward.setFixedWidth(
            max(map(self.fontMetrics().horizontalAdvance, titles)) + theme.LARGE
        )
        top = row(None, self.words, self.score, self.onward)
        top.setStretch(0, 1)
        layout = column(self, top, below, spacing=0)
        layout.setContentsMargins(theme.SMALL, 2, theme.SMALL, theme.TIGHT)

    def invite(self, words: Message, can_ask: bool = True) -> None:
        self.words.show_text(str(words))
        self._below.setCurrentIndex(0)
        self.hint.setVisible(can_ask)
        self.onward.setEnabled(can_ask)
        self.onward.setText(self._ask)

    def show_asked(self, asked: Asked) -> None:
        options = asked.question.options
        self.words.show_text(str(asked.question.prompt if asked.is_open else _verdict(asked)))
        for place, each in enumerate(self.options):
            each.setVisible(place < len(options))
            if place < len(options):
                each.show_option(options[place], asked.is_open, place == asked.chosen)
        self._below.setCurrentIndex(1)
        self.onward.setEnabled(True)
        self.onward.setText(self._show if asked.is_open else self._next)

    def show_score(self, right: int, given: int) -> None:
        in_words = tr("{right:,} of {given:,} right", right=right, given=given)
        self.score.setText(f"✓ {numeral(right, ',')} / {numeral(given, ',')}" if given else "")
        self.score.setToolTip(in_words)
        self.score.setAccessibleName(in_words)

    def _answer(self, place: int, _checked: bool = False) -> None:
        self.answered.emit(place)


def _verdict(asked: Asked) -> Message:
    why = asked.question.why
    if asked.chosen is None:
        return why
    if asked.question.options[asked.chosen].is_right:
        return msg("Right! {why}", why=why)
    return msg("Not this time. {why}", why=why)
