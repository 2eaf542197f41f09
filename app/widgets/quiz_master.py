"""Puts a page's questions, takes the answers, and keeps the score."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from app.widgets import quiz_switch
from app.widgets.quiz_card import Asked, QuizCard
from engine.core.messages import Message, msg
from engine.core.quiz import Question, Quiz


class QuizMaster(QObject):
    """A page offers a `Quiz`, and for as long as that is `running` shows nothing of later steps."""

    changed = Signal()  # what there is to hide, or to mark, at the same step

    def __init__(self, parent: QObject, show_step: Callable[[int], None]) -> None:
        super().__init__(parent)
        self.card, self._show_step = QuizCard(), show_step
        self.offered: Quiz | None = None
        self.asked: Asked | None = None
        # Given the trace's length, the steps that a lesson's scene keeps to.
        self.stops: Callable[[int], Sequence[int] | None] = lambda _: None
        self._right = self._given = 0
        self.card.answered.connect(self.answer)
        quiz_switch.turned.connect(self._start_afresh)

    @property
    def running(self) -> Quiz | None:
        return self.offered if quiz_switch.is_on() else None

    @property
    def question(self) -> Question | None:
        """The one on the card, open or answered."""
        return self.asked.question if self.asked else None

    @property
    def is_open(self) -> bool:
        return self.asked is not None and self.asked.is_open

    def caption(self, step: int) -> Message | None:
        return None if self.running is None else self.running.caption(step, self.is_open)

    def ask(self, step: int) -> bool:
        """False if there is nothing to ask about this step."""
        quiz = self.running
        if quiz is None or not 0 <= step < len(quiz) or not (question := quiz.question(step)):
            return False
        self._put(Asked(question, step))
        self._show_step(step - quiz.lead)
        return True

    def ask_next(self, step: int) -> None:
        if (quiz := self.running) is None:
            return
        stops = self.stops(len(quiz))
        found = quiz.next_asked(step) if stops is None else quiz.next_among(stops, step)
        if found is not None:
            self.ask(found)
        else:
            words = msg("{invitation} There is nothing to ask here.", invitation=quiz.invitation)
            self.card.invite(words, can_ask=False)

    def _invite(self, quiz: Quiz) -> None:
        stops = None if self.running is None else self.stops(len(quiz))
        if stops is not None and quiz.next_among(stops, -1) is None:
            words = msg("This scene’s steps have no question. Its author can add more steps.")
            self.card.invite(words, can_ask=False)
        else:
            self.card.invite(quiz.invitation)

    def answer(self, place: int | None) -> bool:
        """None shows the answer, and leaves the score alone. False if it cannot be taken."""
        asked = self.asked
        if asked is None or not asked.is_open or (place or 0) >= len(asked.question.options):
            return False
        if place is not None:
            self._given += 1
            self._right += asked.question.options[place].is_right
        self._put(replace(asked, is_open=False, chosen=place))
        self._show_step(asked.step)
        return True

    def answer_with(self, thing: int | None) -> bool:
        """By a click in the picture. False if the thing is not an option."""
        numbers = self.question.numbers if self.question else {}
        return thing in numbers and self.answer(numbers[thing] - 1)

    def put_away(self) -> None:
        if self.asked is not None or self.running is not None:
            self._put(None)

    def _put(self, asked: Asked | None) -> None:
        self.asked = asked
        self.card.show_score(self._right, self._given)
        if asked is not None:
            self.card.show_asked(asked)
        elif self.offered is not None:
            self._invite(self.offered)

    def _start_afresh(self) -> None:
        self._right = self._given = 0
        self._put(None)
        if self.offered is not None:
            self.changed.emit()
