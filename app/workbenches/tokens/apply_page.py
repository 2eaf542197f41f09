"""The Apply page: a sentence is tokenized word by word, with the vocabulary of one step."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import ElidedLabel, card, column, label, row
from app.widgets.chip_flow import ChipFlow
from app.widgets.legend import Legend
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph
from app.widgets.slider import Slider
from app.workbenches.tokens.chip_styles import chips_of
from app.workbenches.tokens.sentence_box import SentenceBox
from app.workbenches.tokens.token_card import TokenCard
from app.workbenches.tokens.word_view import WordView
from engine.core.messages import counted, msg, numeral, tr
from engine.tokens.excerpts import sentence_at
from engine.tokens.shapes import ApplyStep
from engine.tokens.tutor import Application, Lesson
from engine.tokens.units import as_typed

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench

_LATTICE_KEY = (
    ("accepted", msg("best path")),
    ("candidate", msg("compared")),
    ("rejected", msg("longest prefix")),
)


class ApplyPage(Page["TokensBench", Lesson[Application]]):
    name, title, settings_field = "apply", msg("Applying"), "method"

    def __init__(self, bench: "TokensBench") -> None:
        super().__init__(bench)
        self.sentence, self.flow = SentenceBox(bench), ChipFlow(msg("The sentence as tokens"))
        self.flow.when_empty = msg("Type a sentence above.")
        self.ids = ElidedLabel(role="muted", cut=Qt.TextElideMode.ElideRight)
        self.word, self.word_title, self.legend = WordView(), label(role="heading"), Legend()
        self.differing, self.differing_title = (
            LineList(msg("Words that split differently"), lines=2),
            ElidedLabel(role="heading"),
        )
        self.differing.when_empty = msg(
            "On the words of the text, best split and longest prefix agree."
        )
        self.vocabulary, self.vocabulary_title = (
            Slider(msg("Step of the learning")),
            label(role="muted"),
        )
        self.card, self.notes = TokenCard(), paragraph("muted")
        footer = row(None, self.vocabulary_title, ..., self.vocabulary)
        self.vocabulary.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("0"))
        self._differing_card = card([self.differing_title], self.differing)
        self.arrangement.fill(
            card([self.sentence], self.flow, self.ids, footer),
            card([self.word_title, self.legend], self.word),
            self._differing_card,
        )
        self._differing_card.hide()
        self.arrangement.setSizes([8_000, 12_000])
        self.arrangement.charts.setSizes([14_000, 6_000])
        column(
            self.side,
            self.notes,
            ...,
        )
        self.why.set_detail(self.card)
        self.flow.picked.connect(self._pick_chip)
        self.flow.resized.connect(self.show_selection)
        self.vocabulary.valueChanged.connect(self._choose_vocabulary)
        self.differing.picked.connect(
            lambda place: bench.type_sentence(as_typed(self._applied.differing[place][0]))
        )
        self.card.picked.connect(lambda shown: bench.select(token=shown))
        self.card.place_picked.connect(self._take_sentence)
        self.card.failed.connect(bench.show_error)

    def job(self) -> Job[Lesson[Application]]:
        bench = self.bench
        return Job(bench.tutor.apply, bench.request, bench.selection.step, bench.sentence)

    @property
    def _applied(self) -> Application:
        assert self.result is not None
        return self.result.subject

    def show_document(self) -> None:
        if self.result is not None:
            self.sentence.show_sentence(self.result.corpus)

    def show_result(self, result: Lesson[Application]) -> None:
        applied, steps = result.subject, len(result.subject.learning.trace)
        self.show_document()
        self.why.code.set_lines(applied.trace.pseudocode)
        unknown = applied.trace.frame(-1).sentence.unknown.any()
        lenient = msg("Only the unknown character is lost here. BERT would lose its whole word.")
        is_own = applied.tokenizer.kind == "wordpiece" and self.bench.document.loaded is None
        note(self.notes, [*applied.trace.notes, *[lenient] * bool(unknown and is_own)])
        self.vocabulary.setEnabled(steps > 1)
        if not self.vocabulary.isSliderDown():
            self.vocabulary.show_value(applied.step, 0, steps - 1)
        self.vocabulary_title.setText(
            tr(
                "Vocabulary of step {step:,}: {size:,} tokens",
                size=applied.tokenizer.size,
                step=applied.step + 1,
            )
        )
        self._differing_card.setVisible(applied.differing_count is not None)
        self.differing_title.show_text(
            str(
                counted(
                    "In the text, {n:,} differs",
                    "In the text, {n:,} differ",
                    applied.differing_count or 0,
                )
            )
        )
        self.differing.set_items(
            [
                Item(
                    tr("best: {tokens}", tokens=" ".join(best)),
                    f"{numeral(count, ',')}×",
                    below=tr("longest: {tokens}", tokens=" ".join(longest)),
                )
                for _, count, best, longest in applied.differing
            ]
        )
        self.player.set_trace(applied.trace)

    def show_step(self, step: int) -> None:
        frame = self._applied.trace.frame(step)
        self.why.explain(frame.lines, *frame.formula)
        self.show_selection()

    def show_selection(self) -> None:
        if self.result is None:
            return
        applied, chosen = self._applied, self.bench.selection.token
        frame = applied.trace.frame(self.player.step)
        detail = (
            frame
            if frame.word is not None
            else applied.of_word(self.bench.selection.word, at_the_end=self.player.step > 0)
        )
        self.flow.grow_to_fill(
            len(self.sentence.text()) * 5 // 4, 1, 2 * max(self.window().width() / 1280, 1)
        )
        self.flow.show_chips(chips_of(frame.sentence), chosen, detail.word if detail else None)
        ids = frame.sentence.ids[frame.sentence.ids >= 0].tolist()
        self.ids.show_text(tr("Ids: {ids}", ids=", ".join(map(str, ids))) if ids else "")
        self._show_word(detail)
        self.card.show_token(applied.learning, applied.step, chosen, None)

    def _show_word(self, step: ApplyStep | None) -> None:
        self.word.show_step(step, self._applied.tokenizer.shown)
        lattice = step.lattice if step else None
        kind = self._applied.tokenizer.kind
        self.word_title.setText(
            tr("Lattice")
            if lattice
            else tr("The earliest merge goes first")
            if kind == "bpe"
            else tr("The longest known prefix")
        )
        differs = lattice is not None and lattice.longest not in ((), lattice.path)
        self.legend.set_entries(_LATTICE_KEY[: 2 + differs] if lattice else ())
        self.legend.setVisible(lattice is not None)

    def _pick_chip(self, place: int) -> None:
        sentence = self._applied.trace.frame(self.player.step).sentence
        word = int(sentence.words[place]) if place >= 0 else self.bench.selection.word
        is_token = place >= 0 and sentence.ids[place] >= 0
        self.bench.select(token=sentence.shown[place] if is_token else None, word=word)
        if place >= 0 and not is_token:
            self.player.go_to(self._applied.steps_of(int(sentence.words[place])).start)

    def _choose_vocabulary(self, step: int) -> None:
        self.bench.selection = self.bench.selection.changed(
            step=None if step == self.vocabulary.maximum() else step
        )
        self.bench.refresh()

    def _take_sentence(self, offset: int) -> None:
        self.bench.type_sentence(sentence_at(self._applied.learning.text, offset))
