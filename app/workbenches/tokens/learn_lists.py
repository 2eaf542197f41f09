"""The Learn page's lists: what competed in a step, the steps so far, and the vocabulary."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from app.shell import theme
from app.widgets.basics import ElidedLabel, card, column, tab_bar
from app.widgets.fields import TextBox
from app.widgets.line_list import Item, LineList
from engine.core.messages import counted, msg, numeral, tr
from engine.tokens.learning import Learning
from engine.tokens.shapes import LearnStep, Pair, Round
from engine.tokens.tokenizer import Tokenizer


class Contest(QWidget):
    """The leading pairs of a merge, or the tokens that a round of Unigram judged."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.title, self.list = (
            ElidedLabel(role="heading"),
            LineList(msg("What the step compared"), bars=True),
        )
        self._token_at: Callable[[int], str] = str
        self.list.picked.connect(lambda place: self.picked.emit(self._token_at(place)))
        column(self, card([self.title], self.list))

    def show_step(self, learning: Learning, step: int, frame: LearnStep) -> None:
        before = learning.tokenizer_at(max(step - 1, 0))
        if frame.round is not None:
            self._show_round(before, frame.round)
            return
        tied = msg("Leading pairs ({pairs:,} tied)", pairs=frame.ties + 1)
        self.title.show_text(
            str(tied)
            if frame.ties
            else tr("Losses")
            if learning.method == "unigram"
            else tr("Leading pairs")
        )
        self.list.when_empty = (
            msg("Nothing is compared before the first step.")
            if step == 0 and len(learning.trace) > 1
            else msg("The file keeps no counts.")
            if step
            else ""
        )
        leaders, by_count = frame.leaders, learning.method == "bpe"
        self._token_at = lambda place: before.shown(leaders[place].left)
        self.list.set_lazy_items(
            len(leaders), lambda place: _pair(before, leaders[place], leaders[0], by_count)
        )

    def hide_step(self) -> None:
        """One step's runners-up are the next one's favourites."""
        self.list.when_empty = msg("Hidden until the answer is out.")
        self.list.set_items([])

    def _show_round(self, tokenizer: Tokenizer, judged: Round) -> None:
        self.title.show_text(tr("Losses: {removed:,} removed", removed=judged.removed))
        last = judged.losses[min(2 * judged.removed, len(judged.losses) - 1)]
        longest = last if 0 < last < math.inf else 1

        def item(place: int) -> Item:
            loss, gone = float(judged.losses[place]), place < judged.removed
            figure = (
                tr("always kept")
                if loss == math.inf
                else tr("{loss:.3g}: removed", loss=loss)
                if gone
                else numeral(loss, ".3g")
            )
            return Item(
                self._token_at(place),
                figure,
                "rejected" if gone else "accepted",
                max(loss, 0) / longest,
            )

        self._token_at = lambda place: tokenizer.shown(int(judged.ids[place]))
        self.list.set_lazy_items(len(judged.ids), item)


def _pair(tokenizer: Tokenizer, pair: Pair, winner: Pair, by_count: bool) -> Item:
    figure = numeral(pair.count, ",") if by_count else numeral(pair.score, ".3g")
    if pair.is_tied:
        figure = (
            tr("wins the tie, {score}", score=figure)
            if pair is winner
            else tr("tie, {score}", score=figure)
        )
    colour = "accent" if pair is winner else "candidate" if pair.is_tied else "faint"
    return Item(
        f"{tokenizer.shown(pair.left)} + {tokenizer.shown(pair.right)}",
        figure,
        colour,
        pair.score / winner.score,
    )


class Records(QWidget):
    """The merges or rounds, and behind them the vocabulary."""

    step_picked = Signal(int)
    token_picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._learning: Learning | None = None
        self._step, self._hides_later = 0, False
        self._choice = False, ""
        self.tabs = tab_bar(tr("Lists"), [tr("Merges"), tr("Vocabulary")], "small")
        self.steps, self.tokens = LineList(msg("Merges")), LineList(msg("Vocabulary"))
        self.tokens.when_empty = msg("No token holds that.")
        self.search = TextBox(msg("Search the vocabulary"), msg("Search"))
        vocabulary, body = QWidget(), QWidget()
        column(vocabulary, self.search, self.tokens, spacing=theme.TIGHT)
        self._stack = QStackedLayout(body)
        self._stack.addWidget(self.steps)
        self._stack.addWidget(vocabulary)
        column(self, card([self.tabs, ...], body))
        self.steps.picked.connect(lambda place: self.step_picked.emit(place + 1))
        self.tokens.picked.connect(
            lambda place: self.token_picked.emit(str(self.tokens.item(place).text))
        )

    def show_learning(self, learning: Learning) -> None:
        self._learning = learning
        self.tabs.setTabText(0, tr("Rounds") if learning.method == "unigram" else tr("Merges"))
        self._list_steps(len(learning.trace))

    def _list_steps(self, last_told: int) -> None:
        learning = self._learning
        assert learning is not None

        def item(place: int) -> Item:
            if place < last_told:
                return _step_item(learning, place + 1)
            return Item(f"{numeral(place + 1, ',')}.  ?", muted=True)

        self.steps.set_lazy_items(len(learning.trace) - 1, item)

    def show_step(self, step: int, hide_later: bool = False) -> None:
        if hide_later or self._hides_later:
            self._list_steps(step if hide_later else self.steps.count)
        self._step, self._hides_later = step, hide_later
        self.steps.mark(step - 1 if step else None)
        self._show_vocabulary()

    def show_choice(self, lists_vocabulary: bool, search: str) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(int(lists_vocabulary))
        self._stack.setCurrentIndex(int(lists_vocabulary))
        self.search.show_text(search)
        if self._choice != (lists_vocabulary, search):  # or a click would scroll the list back
            self._choice = lists_vocabulary, search
            self._show_vocabulary()

    def _show_vocabulary(self) -> None:
        if self._learning is None or self.tabs.currentIndex() == 0:
            return
        tokenizer = self._learning.tokenizer_at(self._step)
        found = tokenizer.search(self.search.text())[::-1]  # the newest first
        if self.search.text():  # the closest match first
            found = found[
                np.argsort([len(tokenizer.shown(each)) for each in found.tolist()], kind="stable")
            ]

        def item(place: int) -> Item:
            token = int(found[place])
            chance = tokenizer.probability(token)
            return Item(
                tokenizer.shown(token),
                tr("id {id:,}", id=token) if chance is None else numeral(chance, ".3g"),
            )

        self.tokens.set_lazy_items(len(found), item)


def _step_item(learning: Learning, step: int) -> Item:
    if learning.method == "unigram":
        left = counted("{n:,} token left", "{n:,} tokens left", int(learning.sizes[step]))
        return Item(tr("Round {number}", number=step), left)
    tokenizer, made = learning.tokenizer, learning.made_at(step)
    parts = " + ".join(map(tokenizer.shown, tokenizer.parents(made) or ()))
    return Item(f"{numeral(step, ',')}.  {parts}", f"{numeral(learning.count_at(step), ',')}×")
