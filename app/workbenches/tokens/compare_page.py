"""The Compare page: every method, and plain words and characters, on one text."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import ElidedLabel, card, column, label
from app.widgets.chip_flow import ChipFlow, Chips
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph, say
from app.workbenches.tokens.chip_styles import chips_of
from app.workbenches.tokens.sentence_box import SentenceBox
from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg, numeral, tr
from engine.tokens.comparison import Comparison, Entry
from engine.tokens.tutor import Lesson

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench

_MOST_ENTRIES = 7
_MEASURES: tuple[tuple[Message, Callable[[Entry], float], str], ...] = (
    (msg("Tokens"), lambda entry: entry.tokens, ",.0f"),
    (msg("Unknown tokens"), lambda entry: entry.unknowns, ",.0f"),
    (msg("Bytes per token"), lambda entry: entry.bytes_per_token, ".2f"),
)


class ComparePage(Page["TokensBench", Lesson[Comparison]]):
    name, title, settings_field = "compare", msg("Compare"), "method"

    def __init__(self, bench: "TokensBench") -> None:
        super().__init__(bench)
        self.sentence, body = SentenceBox(bench), QWidget()
        self.basis = ElidedLabel(role="muted")
        self.names = [label(wrap=True) for _ in range(_MOST_ENTRIES)]
        self.flows = [ChipFlow(msg("The sentence as tokens")) for _ in range(_MOST_ENTRIES)]
        self._grid = QGridLayout(body)
        self._grid.setContentsMargins(theme.TIGHT, theme.TIGHT, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(1, 1)
        for place, (name, flow) in enumerate(zip(self.names, self.flows, strict=True)):
            name.setFixedWidth(17 * self.fontMetrics().horizontalAdvance("0"))
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(name, place, 0)
            self._grid.addWidget(flow, place, 1)
            flow.picked.connect(lambda chip, own=flow: self._pick_chip(own, chip))
        self.flows[0].resized.connect(self.show_selection)
        self.measures = [LineList(title, bars=True) for title, *_ in _MEASURES]
        cards = [
            card([ElidedLabel(str(title), "heading")], own)
            for (title, *_), own in zip(_MEASURES, self.measures, strict=True)
        ]
        self.arrangement.fill(
            card([self.sentence, self.arrangement.enlarge_button()], body, self.basis), *cards
        )
        self.arrangement.setSizes([11_900, 8_100])
        for each in self.measures:
            each.picked.connect(self.player.go_to)
        self.notes, self.about = paragraph("muted"), paragraph()
        column(self.side, self.notes, ...)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.why.set_detail(self.about)

    def job(self) -> Job[Lesson[Comparison]]:
        return Job(
            self.bench.tutor.compare, self.bench.request.for_comparing(), self.bench.sentence
        )

    def show_result(self, result: Lesson[Comparison]) -> None:
        comparison = result.subject
        self.why.code.set_lines(comparison.pseudocode)
        note(
            self.notes,
            [msg("Of the settings, only the number of tokens counts here.")],
        )
        self.basis.show_text(str(comparison.measured_on))
        self.player.set_trace(comparison)

    def show_step(self, step: int) -> None:
        assert self.result is not None
        comparison = self.result.subject
        frame, entries = comparison.frame(step), comparison.entries
        self.why.explain(frame.lines, *frame.formula)
        for own, (_, measure, spelling) in zip(self.measures, _MEASURES, strict=True):
            most = max((measure(each) for each in entries if each.obstacle is None), default=0) or 1
            items = [
                Item(each.name, "–", muted=True)
                if each.obstacle
                else Item(
                    each.name, numeral(measure(each), spelling), "candidate", measure(each) / most
                )
                for each in entries[: step + 1]
            ]
            own.set_items(items, step if step < len(entries) else None)
        self.show_selection()

    def show_selection(self) -> None:
        if self.result is None:
            return
        entries, step, chosen = (
            self.result.subject.entries,
            self.player.step,
            self.bench.selection.token,
        )
        sentence, using = self.sentence.show_sentence(self.result.corpus), []
        for place, (name, flow) in enumerate(zip(self.names, self.flows, strict=True)):
            for each in (name, flow):
                each.setVisible(place < len(entries))
            self._grid.setRowStretch(place, place < len(entries))
            if place >= len(entries):
                continue
            entry, chips = entries[place], Chips()
            if entry.obstacle is None and place <= step:
                try:
                    chips = chips_of(entry.pieces(sentence))
                except StepglassError as error:  # an opened tokenizer may refuse the sentence
                    self.bench.show_error(error)
            count = counted("{n:,} token", "{n:,} tokens", len(chips.texts)) if chips.texts else ""
            name.setText(
                f"{entry.name}\n{count}"
                if flow.height() > 2 * self.fontMetrics().height()
                else str(entry.name)
            )
            name.setToolTip(tr("A vocabulary of {size:,}", size=entry.vocabulary))
            flow.when_empty = entry.obstacle or ""
            flow.grow_to_fill(
                len(sentence) * 3 // 2, 0.8, 1.45 * max(self.window().width() / 1280, 1)
            )
            flow.show_chips(chips, chosen)
            using += [str(entry.name)] * (chosen in chips.texts)
        told = msg(
            "In this sentence, {token} is a token of: {methods}.",
            token=chosen,
            methods=", ".join(using),
        )
        say(self.about, [told if using else msg("Click a token to see which methods share it.")])

    def _pick_chip(self, flow: ChipFlow, place: int) -> None:
        self.bench.select(token=flow.chips.texts[place] if place >= 0 else None)
