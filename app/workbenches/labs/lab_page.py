"""The one page that shows any lab."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import column, label
from app.workbenches.labs.control_panel import ControlPanel
from app.workbenches.labs.panel_card import PanelCard
from engine.core.messages import tr
from engine.labs.controls import Cells, Choice, Control
from engine.labs.lab import Given, Lab, LabLesson, LabQuiz

if TYPE_CHECKING:
    from app.workbenches.labs.bench import LabsBench

_MS_BETWEEN_LOOKS = 60
_SHARES = 11_600, 8_400
_FLAT = 1.8  # a page so much wider than tall, such as a slide, has no height for two rows


class LabPage(Page["LabsBench", LabLesson]):
    lab: ClassVar[Lab]

    def __init__(self, bench: "LabsBench") -> None:
        super().__init__(bench)
        self.lesson: LabLesson | None = None  # the result, or what a running job has so far
        self._has_no_charts = False
        self.cards = PanelCard(self.arrangement.enlarge_button()), PanelCard(), PanelCard()
        for each in self.cards:
            each.picked.connect(self._pick)
            each.step_chosen.connect(self.player.go_to)
        self.arrangement.fill(*self.cards)
        self.arrangement.setSizes(_SHARES)
        answer = partial(bench.answer, self.name)
        self.choices, self.cells, detail = ControlPanel(answer), ControlPanel(answer), QWidget()
        self.notes = label(wrap=True)
        self.guess_note = label(tr("These are guesses: check them."), "warning", wrap=True)
        self.guess_note.hide()
        column(self.side, self.guess_note, self.choices, ...)
        column(detail, self.notes, self.cells, ..., spacing=theme.MEDIUM)
        self.why.set_detail(detail)
        self._timer = QTimer(self, interval=_MS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._show_what_there_is)
        self.player.quiz.changed.connect(lambda: self.show_step(self.player.step))
        bench.worker.busy_changed.connect(self._watch)

    def job(self) -> Job[LabLesson]:
        document = self.bench.document
        files = document.files_used(self.lab)
        versions = [each.version() for each in files.values()]
        given = Given(files, document.choices.get(self.name, {}), versions)
        return Job(self.lab.run, given, getattr(document, self.name))

    def show_result(self, result: LabLesson) -> None:
        self._show_lesson(result)

    def show_selection(self) -> None:
        assert self.result is not None
        if self.bench.worker.progress is None:  # also when an answer has been taken back
            self._show_controls(self.result.controls)
        if self.lesson is not self.result and self.bench.worker.progress is None:
            self._show_lesson(self.result)
        else:
            self.show_step(self.player.step)

    def show_step(self, step: int) -> None:
        assert self.lesson is not None
        picked, quiz = self.bench.selection.picked.get(self.name), self.player.quiz
        if isinstance(quiz.running, LabQuiz):
            view = quiz.running.view(step, picked, quiz.question)
        else:
            view = self.lesson.view(step, picked)
        self.why.explain(view.lines, *view.formula)
        self.notes.setText("\n\n".join(map(str, view.notes)))
        self.notes.setVisible(bool(view.notes))
        panels = [view.main, *view.charts]
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(panels))
            if place < len(panels):
                card.show_panel(panels[place])
        if not view.charts or self._has_no_charts:
            self._has_no_charts = not view.charts
            self.arrangement.charts.setVisible(bool(view.charts))
        self._place_charts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_charts()

    def _place_charts(self) -> None:
        """One alone stays below, since it is usually a wide table."""
        beside = self.width() > _FLAT * self.height() and not self.cards[2].isHidden()
        self.arrangement.put_charts_beside(beside, _SHARES)

    def _show_controls(self, controls: Sequence[Control]) -> None:
        self.choices.show_controls([each for each in controls if not isinstance(each, Cells)])
        self.cells.show_controls([each for each in controls if isinstance(each, Cells)])
        document, has_choice = self.bench.document, any(isinstance(e, Choice) for e in controls)
        is_guess = document.files.get(self.name) and not document.choices.get(self.name)
        self.guess_note.setVisible(bool(is_guess and has_choice))

    def _show_lesson(self, lesson: LabLesson) -> None:
        self.lesson = lesson
        self.why.code.lit = ()
        self.why.code.set_lines(lesson.pseudocode)
        self.player.offer(lesson.quiz)
        self.player.set_trace(lesson)

    def _pick(self, picked: int | None) -> None:
        if not self.player.quiz.answer_with(picked):
            self.bench.select(picked={**self.bench.selection.picked, self.name: picked})

    def _watch(self) -> None:
        if self.bench.worker.progress is not None and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()

    def _show_what_there_is(self) -> None:
        progress = self.bench.worker.progress
        so_far = progress.so_far if progress and self.isVisible() else None
        if not isinstance(so_far, LabLesson) or so_far is self.lesson:
            return
        if self.lesson is None:
            # A card a look: building them all beside a running job would stall the window.
            view = so_far.frame(len(so_far) - 1)
            for card, panel in zip(self.cards, (view.main, *view.charts), strict=False):
                if card.panel is None:
                    card.show_panel(panel)
                    return
        self._show_lesson(so_far)


def page_for(lab: Lab) -> type[LabPage]:
    facts = {"lab": lab, "name": lab.name, "title": lab.tab, "settings_field": lab.name}
    return type(f"{lab.name.title()}Page", (LabPage,), facts)
