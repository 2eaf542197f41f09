"""The trace of applying a tokenizer to a sentence, word by word."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.tokens.model import NO_TOKEN, Model, WordStep, spans_of
from engine.tokens.pieces import pieces_of
from engine.tokens.shapes import ApplyStep, Pieces
from engine.tokens.units import show, show_each, show_rows
from engine.tokens.words import Splitter

LONGEST_SENTENCE = 500  # characters
LONGEST_WORD = 64  # characters or bytes; a longer word is split in one step

_IN_A_CAPTION = 16


def brief(shown: str) -> str:
    """A token or word, cut short enough for a caption or a formula."""
    return shown if len(shown) <= _IN_A_CAPTION else f"{shown[:8]}…{shown[-7:]}"


def tokens_per_word(tokens: int, words: int) -> tuple[Message, ...]:
    return (
        msg("tokens per word"),
        msg(
            "= {tokens:,} / {words:,} = {x:.2f}",
            tokens=tokens,
            words=words,
            x=tokens / (words or 1),
        ),
    )


class Explanation:
    def __init__(self, splitter: Splitter, model: Model, sentence: str) -> None:
        self.pseudocode = model.pseudocode
        self._model = model
        self._words = words = splitter.split(sentence[:LONGEST_SENTENCE])
        self._tokens = model.split(words)
        self._result = pieces_of(model, words, self._tokens)
        self._shown = show_rows(words.units, words.starts)
        self._steps = [self._steps_of(word) for word in range(len(words))]
        self._firsts = list(accumulate((len(self._steps[w]) for w in words.order), initial=1))
        self.notes = self._notes(len(sentence))

    def __len__(self) -> int:
        return self._firsts[-1] + 1 if len(self._words) else 1

    def caption(self, step: int) -> Message:
        return self.frame(step).caption

    def frame(self, step: int) -> ApplyStep:
        step = range(len(self))[step]
        if step == 0:
            return self._opening()
        if step == len(self) - 1:
            return self._closing()
        place = bisect_right(self._firsts, step) - 1
        word = self._words.order[place]
        now = self._steps[word][step - self._firsts[place]]
        return ApplyStep(
            **{
                **vars(now),
                "caption": msg("Word {number}: {what}", number=place + 1, what=now.caption),
            },
            sentence=self._sentence(place, now.spans),
            word=place,
            units=show_each(self._words.word(word)),
        )

    def _steps_of(self, word: int) -> Sequence[WordStep]:
        start, end = self._words.starts[word : word + 2]
        if end - start <= LONGEST_WORD:
            return self._model.steps(self._words.word(word))
        spans = spans_of(self._tokens[start:end])
        caption = counted(
            "It is too long to step through, and becomes {n:,} token.",
            "It is too long to step through, and becomes {n:,} tokens.",
            n=len(spans),
        )
        return [WordStep(caption, tuple(range(1, len(self.pseudocode))), (), spans)]

    def _notes(self, length: int) -> tuple[Message, ...]:
        notes = []
        if length > LONGEST_SENTENCE:
            notes.append(msg("Only the first {most} characters are shown.", most=LONGEST_SENTENCE))
        if (np.diff(self._words.starts) > LONGEST_WORD).any():
            notes.append(
                msg(
                    "A word of more than {most} characters or bytes is split in one step.",
                    most=LONGEST_WORD,
                )
            )
        return tuple(notes)

    def _opening(self) -> ApplyStep:
        words = len(self._words.order)
        caption = counted(
            "The text is cut into {n:,} word.",
            "The text is cut into {n:,} words, and each is split on its own.",
            n=words,
        )
        if not words:
            caption = msg("There are no words to split yet.")
        formula = (msg("words = {n:,}", n=words), msg("different = {n:,}", n=len(self._words)))
        return ApplyStep(caption, (0,), formula, self._sentence(0, ()))

    def _closing(self) -> ApplyStep:
        tokens, words = len(self._result.ids), len(self._words.order)
        unknown = int(self._result.unknown.sum())
        caption = counted(
            "The result is {n:,} token, with {unknown:,} unknown.",
            "The result is {n:,} tokens, with {unknown:,} unknown.",
            n=tokens,
            unknown=unknown,
        )
        return ApplyStep(
            caption, (len(self.pseudocode) - 1,), tokens_per_word(tokens, words), self._result
        )

    def _sentence(self, place: int, spans: tuple[tuple[int, int, int], ...]) -> Pieces:
        """Finished words, then this word's tokens and its rest, then the words not yet reached."""
        result, order = self._result, self._words.order
        if not len(order):
            return result
        done = int(np.searchsorted(result.words, place))
        units = self._words.word(order[place])
        reached = spans[-1][1] if spans else 0
        if reached < len(units):
            spans = (*spans, (reached, len(units), NO_TOKEN))
        unknown_ids = self._model.unknown_ids
        current = [
            show(units[start:end])
            if token == NO_TOKEN or token in unknown_ids
            else self._model.vocabulary.shown(token)
            for start, end, token in spans
        ]
        waiting = [self._shown[word] for word in order[place + 1 :].tolist()]
        later = [token for _, _, token in spans] + [NO_TOKEN] * len(waiting)
        ids = np.concatenate([result.ids[:done], np.array(later, np.int32)])
        words = np.concatenate(
            [result.words[:done], np.full(len(spans), place), np.arange(place + 1, len(order))]
        )
        shown = result.shown[:done] + current + waiting
        return Pieces(ids, shown, np.isin(ids, unknown_ids), words, result.word_starts)
