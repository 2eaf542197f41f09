"""What was assumed in reading the file, each with a way to change it, and any open question."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from app.shell import theme
from app.widgets.basics import (
    button,
    column,
    frame,
    label,
    plain_tip,
    row,
    take_spare_width,
    without_mnemonics,
)
from app.widgets.form import Form
from app.widgets.icons import icon
from app.widgets.paragraphs import paragraph, say
from app.widgets.popover import Popover
from engine.cleaning.assumed import Assumed, assumed_in, choices_for
from engine.core.language import language
from engine.core.messages import msg, tr
from engine.tables import Table
from engine.tables.findings import Question
from engine.tables.parameters import ReadParameters

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_ROW_SETTINGS = ("header_row", "first_row", "last_row")
_PREVIEW_LETTERS = 70


class ReadingStrip(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self._table: Table | None = None
        self.chips: list[QPushButton] = []
        self.form: Form | None = None
        self._assumed: list[Assumed] = []
        self._sentences = paragraph("muted")
        self._open: Sequence[str] = ()
        self._title = label(tr("Read as"), "muted")
        self._chips = row(None, spacing=theme.TIGHT)
        self.more_button = button(
            msg("More"), self._ask_which, icon("dots-horizontal", "muted"), "chip"
        )
        row(self, theme.TIGHT, self._title, self._chips, self.more_button, ..., spacing=theme.TIGHT)
        take_spare_width(self)

    def show_table(self, table: Table) -> None:
        if table is self._table:
            return
        self._table = table
        assumed = [each for each in assumed_in(table) if each.in_the_strip]
        while len(self.chips) < len(assumed):
            chip = button(msg("More"), partial(self._open_chip, len(self.chips)), role="chip")
            self.chips.append(chip)
            self._chips.addWidget(chip)
        self._assumed = assumed
        for chip, each in zip(self.chips, assumed, strict=False):
            chip.setText(without_mnemonics(each.short))
            chip.setToolTip(plain_tip(" ".join(map(str, each.sentences))))
            if chip.property("own") != each.is_given:
                chip.setProperty("own", each.is_given)
                chip.style().polish(chip)
        self._hide_what_does_not_fit()
        self._show_popover()

    def show_document(self) -> None:
        if self.form is not None:
            self.form.show_values(self._bench.document.reading)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hide_what_does_not_fit()

    def _hide_what_does_not_fit(self) -> None:
        room = (
            self.width()
            - self._title.sizeHint().width()
            - self.more_button.sizeHint().width()
            - theme.LARGE
        )
        for place, chip in enumerate(self.chips):
            room -= chip.sizeHint().width() + theme.TIGHT
            chip.setVisible(room >= 0 and place < len(self._assumed))

    def _open_chip(self, place: int) -> None:
        self._open_settings(self._assumed[place], self.chips[place])

    def _ask_which(self) -> None:
        if self._table is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in assumed_in(self._table):
            menu.addAction(
                without_mnemonics(each.short), partial(self._open_settings, each, self.more_button)
            )
        menu.popup(self.more_button.mapToGlobal(self.more_button.rect().bottomLeft()))

    def _open_settings(self, assumed: Assumed, anchor: QWidget) -> None:
        assert self._table is not None
        bench, self._open = self._bench, assumed.settings
        self.form = form = Form(
            bench.document.reading, ReadParameters(), assumed.settings, choices_for(self._table)
        )
        form.edited.connect(lambda values, what, gesture: bench.read_with(values, what, gesture))
        self._sentences = paragraph("muted")
        for name in set(_ROW_SETTINGS) & form.fields.keys():
            last = self._table.last_row_of_file
            form.set_span(name, name != "header_row", last if name == "last_row" else min(last, 30))
        popover = Popover(self, self._sentences, form)
        popover.closed.connect(self._forget_popover)
        self._show_popover()
        popover.open_at(anchor)

    def _forget_popover(self) -> None:
        self.form = None

    def _show_popover(self) -> None:
        if self.form is not None and self._table is not None:
            own = (each for each in assumed_in(self._table) if each.settings == self._open)
            say(self._sentences, [line for each in own for line in each.sentences])
            for each in self._table.assumptions:
                if each.parameter in _ROW_SETTINGS and each.parameter in self.form.fields:
                    self.form.show_automatic(each.parameter, int(str(each.value)))


class QuestionBar(QWidget):
    """One open question at a time, with a preview of each reading."""

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(visible=False)
        self._bench = bench
        self._question: Question | None = None
        self.text = paragraph("heading")
        self.answers: list[QPushButton] = []
        panel = frame("notice")
        self._answers = QGridLayout()
        self._answers.setSpacing(theme.TIGHT)
        column(panel, self.text, self._answers, spacing=theme.TIGHT, margin=theme.SMALL)
        column(self, panel)

    def show_questions(self, questions: Sequence[Question]) -> None:
        question = next(iter(questions), None)
        self.setVisible(question is not None)
        if question == self._question or question is None:
            return
        self._question = question
        several = tr(
            "Question 1 of {questions}. {question}",
            questions=len(questions),
            question=question.message,
        )
        say(self.text, [several if len(questions) > 1 else question.message])
        for old in self.answers:
            old.hide()
            old.deleteLater()
        self.answers = []
        for place, reading in enumerate(question.readings):
            preview = " ".join(reading.preview.split())
            if question.parameter == "date_order":
                day = QDate.fromString(preview[:10], Qt.DateFormat.ISODate)
                preview = QLocale(language().code).toString(day, "d MMMM yyyy")
            elif question.parameter == "encoding":
                preview = f"{reading.value}: {preview}"
            answer = button(
                msg("Choose"),
                partial(self._answer, question, place),
                icon("check", "accent") if place == 0 else None,
                "answer",
            )
            answer.setText(
                without_mnemonics(
                    preview[:_PREVIEW_LETTERS] + "…" * (len(preview) > _PREVIEW_LETTERS)
                )
            )
            answer.setToolTip(plain_tip(preview))
            take_spare_width(answer)
            self._answers.addWidget(answer, *divmod(place, 2))
            self.answers.append(answer)

    def _answer(self, question: Question, place: int) -> None:
        document, value = self._bench.document, question.readings[place].value
        if question.parameter == "gaps" and place == 0:
            self._bench.edit(msg("Answer"), real_numbers=(*document.real_numbers, value))
        else:
            self._bench.read_with(
                document.reading.changed(**{question.parameter: value}), msg("Answer")
            )
