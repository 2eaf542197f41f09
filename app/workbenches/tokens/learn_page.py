"""The Learn page: the text fuses into tokens as the vocabulary is learned."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import Chooser, ElidedLabel, card, column
from app.widgets.chip_flow import Chips
from app.widgets.legend import Legend
from app.widgets.paragraphs import note, paragraph
from app.widgets.plot import Dots, Line, extent_of
from app.widgets.plot_card import PlotCard
from app.widgets.scrub_plot import ScrubPlot
from app.workbenches.tokens.chip_styles import KEY
from app.workbenches.tokens.learn_lists import Contest, Records
from app.workbenches.tokens.sentence_box import SentenceBox
from app.workbenches.tokens.text_view import TextView
from app.workbenches.tokens.token_card import TokenCard
from engine.core.messages import msg, numeral, tr
from engine.tokens.learning import Learning
from engine.tokens.quiz import quiz_of
from engine.tokens.shapes import LearnStep, Pieces
from engine.tokens.tutor import Lesson, Study

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench

_VIEWS = {"text": msg("The text"), "words": msg("Commonest words"), "sentence": msg("My sentence")}
_POINTS_ON_THE_CURVE = 400


class LearnPage(Page["TokensBench", Lesson[Study]]):
    name, title, settings_field = "learn", msg("Learn"), "method"

    def __init__(self, bench: "TokensBench") -> None:
        super().__init__(bench)
        self._frame: LearnStep | None = None
        self._last_step = 0
        self.text, self.figures = TextView(), ElidedLabel(role="heading")
        self.view, self.sentence = Chooser(msg("What to show"), 15), SentenceBox(bench)
        for name, title in _VIEWS.items():
            self.view.addItem(str(title), name)
        self.contest, self.records, self.card = Contest(), Records(), TokenCard()
        self.curve = ScrubPlot(msg("Tokens per word"), tr("Vocabulary"), tr("Tokens a word"))
        self.sentence.hide()
        self.curve.count_across()
        self.notes = paragraph("muted")
        main = card(
            [self.figures, self.view, self.arrangement.enlarge_button()],
            self.text,
            self.sentence,
            Legend(KEY, at_the_end=False),
        )
        self.arrangement.fill(
            main,
            self.contest,
            self.records,
            PlotCard(msg("Tokens per word"), plot=self.curve, legend=False),
        )
        self.arrangement.setSizes([11_600, 8_400])
        column(self.side, self.notes, ...)
        self.why.set_detail(self.card)
        self.view.activated.connect(lambda: bench.select(view=self.view.currentData(), offset=0))
        self.text.scrolled.connect(lambda offset: bench.select(offset=offset))
        self.records.tabs.currentChanged.connect(lambda at: bench.select(lists_vocabulary=at > 0))
        self.records.search.textEdited.connect(lambda text: bench.select(search=text))
        for picked in (
            self.text.picked,
            self.contest.picked,
            self.records.token_picked,
            self.card.picked,
        ):
            picked.connect(self._choose_token)
        self.records.step_picked.connect(self.player.go_to)
        self.curve.scrubbed.connect(self._go_to_size)
        self.card.place_picked.connect(self._show_place)
        self.card.failed.connect(bench.show_error)
        self.text.failed.connect(bench.show_error)
        self.player.quiz.changed.connect(self._show_lists)

    def job(self) -> Job[Lesson[Study]]:
        return Job(self.bench.tutor.study, self.bench.request)

    @property
    def learning(self) -> Learning:
        assert self.result is not None
        return self.result.subject.learning

    def show_result(self, result: Lesson[Study]) -> None:
        learning, step = result.subject.learning, self.bench.selection.step
        self.why.code.set_lines(learning.pseudocode)
        note(self.notes, [*result.corpus.notes, *learning.notes, *result.subject.remarks])
        self.records.show_learning(learning)
        self._points = np.column_stack([learning.sizes, learning.tokens_per_word]).astype(float)
        # Closer at the start, where the curve falls fastest.
        drawn = (
            np.unique(np.geomspace(1, len(self._points), _POINTS_ON_THE_CURVE).round().astype(int))
            - 1
        )
        self._line = Line(self._points[drawn], "candidate")
        self.curve.set_extent(extent_of(np.vstack([self._points[drawn], [self._points[0, 0], 1]])))
        self._last_step = -2
        self.player.offer(quiz_of(learning))
        self.player.set_trace(learning.trace, len(learning.trace) if step is None else step)

    def show_step(self, step: int) -> None:
        learning, bench = self.learning, self.bench
        self._frame = frame = learning.trace.frame(step)
        bench.selection = bench.selection.changed(
            step=None if step == self.player.length - 1 else step
        )
        self.why.explain(frame.lines, *frame.formula)
        size, ratio = self._points[step]
        self.figures.show_text(
            tr("Vocabulary: {size:,.0f}. Tokens per word: {ratio:.2f}", size=size, ratio=ratio)
        )
        self._show_lists()
        self.curve.draw([self._line, Dots(self._points[step : step + 1], "accent", 11)])
        halves = None
        if frame.made is not None and step == self._last_step + 1 and frame.leaders:
            shown = learning.tokenizer_at(step).shown
            halves = shown(frame.leaders[0].left), shown(frame.leaders[0].right)
        self._last_step = step
        self.text.flow.fuse(halves)
        self._show_tokens()

    def show_selection(self) -> None:
        step = (selection := self.bench.selection).step
        self.records.show_choice(selection.lists_vocabulary, selection.search)
        wanted = self.player.length - 1 if step is None else min(step, self.player.length - 1)
        if wanted != self.player.step:  # it was moved on the Apply page
            self.player.seek(wanted)
        else:
            self._show_tokens()

    def _show_lists(self) -> None:
        assert self._frame is not None
        step, quiz = self.player.step, self.player.quiz
        self.contest.show_step(self.learning, step, self._frame)
        if quiz.is_open:
            self.contest.hide_step()
        self.records.show_step(step, hide_later=quiz.running is not None)

    def _show_tokens(self) -> None:
        assert self.result is not None and self._frame is not None
        learning, step, selection = self.learning, self.player.step, self.bench.selection
        study, made = self.result.subject, self._frame.made
        self.view.setCurrentIndex(self.view.findData(selection.view))
        self.sentence.setVisible(selection.view == "sentence")
        split = partial(learning.pieces_at, step)
        if selection.view == "sentence":
            sentence = self.sentence.show_sentence(self.result.corpus)
            self.text.show_text(
                sentence,
                selection.offset,
                learning.tokenizer_at(step).pieces,
                made,
                selection.token,
            )
        elif selection.view == "words":
            self.text.show_text(
                study.words,
                selection.offset,
                lambda _: study.word_pieces(step, self._first_word),
                made,
                selection.token,
                self._with_counts,
            )
        else:
            self.text.show_text(learning.text, selection.offset, split, made, selection.token)
        self.card.show_token(learning, step, selection.token, made)

    @property
    def _first_word(self) -> int:
        assert self.result is not None
        return self.result.subject.words.count("\0", 0, self.text.offset)

    def _with_counts(self, pieces: Pieces, chips: Chips) -> Chips:
        assert self.result is not None
        counts, texts, styles, words = self.result.subject.counts, [], [], []
        for place, word in enumerate(chips.words):
            is_last = place + 1 == len(chips.words) or chips.words[place + 1] != word
            texts += [
                chips.texts[place].replace("↵", "⏎"),
                *[f"×{numeral(counts[self._first_word + word], ',')}"] * is_last,
            ]
            styles += [chips.styles[place], *["bare"] * is_last]
            words += [word] * (1 + is_last)
        return Chips(texts, styles, words)

    def _choose_token(self, shown: str | None) -> None:
        self.bench.select(token=None if shown == self.bench.selection.token else shown)

    def _go_to_size(self, size: float) -> None:
        self.player.go_to(int(np.abs(self._points[:, 0] - size).argmin()))

    def _show_place(self, offset: int) -> None:
        self.bench.select(view="text", offset=offset)
