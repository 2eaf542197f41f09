"""The methods side by side on one text, with plain words and characters as the two extremes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.tokens.explanation import tokens_per_word
from engine.tokens.learning import words_to_learn_from
from engine.tokens.parameters import TrainParameters
from engine.tokens.shapes import Pieces, Pseudocode
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.training import train
from engine.tokens.units import show_each, show_rows, units_of
from engine.tokens.words import SpaceSplitter, Words

LONG_TEXT = 5000  # characters; a tenth of less would be too little to measure on

_EXCERPT = 300
_NAME_IN_A_CAPTION = 24
_REST_OF_WORD = re.compile(r"\S{0,30}")
_PLAIN = SpaceSplitter(marked=False)
_TRAINED: tuple[tuple[Message, str, dict[str, str]], ...] = (
    (msg("BPE on characters"), "bpe", {"alphabet": "characters"}),
    (msg("BPE on bytes"), "bpe", {"alphabet": "bytes"}),
    (msg("WordPiece"), "wordpiece", {}),
    (msg("Unigram"), "unigram", {}),
)
_PSEUDOCODE: Pseudocode = (
    (0, msg("for each tokenizer:")),
    (1, msg("get its vocabulary")),
    (1, msg("split the measured text")),
    (1, msg("count tokens and unknowns")),
    (0, msg("prefer few unknowns, then few tokens")),
)


@dataclass(frozen=True)
class Entry:
    """With an obstacle, its figures are 0 and its pieces are none."""

    name: Message
    vocabulary: int
    tokens: int
    unknowns: int
    tokens_per_word: float
    bytes_per_token: float
    pieces: Callable[[str], Pieces]
    obstacle: Message | None = None


@dataclass(frozen=True)
class ComparisonStep:
    caption: Message
    lines: tuple[int, ...]
    formula: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Comparison:
    """A trace: one step an entry, and a last that sums up."""

    entries: tuple[Entry, ...]
    measured_on: Message
    excerpt: str
    words: int  # of the measured text, counted in one way for all entries
    bytes: int
    best: int  # which entry the last step names
    pseudocode: Pseudocode = _PSEUDOCODE

    def __len__(self) -> int:
        return len(self.entries) + 1

    def caption(self, step: int) -> Message:
        return self.frame(step).caption

    def frame(self, step: int) -> ComparisonStep:
        step = range(len(self))[step]
        if step == len(self.entries):
            return ComparisonStep(self._verdict(), (4,), self._formula(self.entries[self.best]))
        entry = self.entries[step]
        if entry.obstacle:
            caption = msg("{name} has no result on this text.", name=_brief(entry.name))
            return ComparisonStep(caption, (1,), (msg("tokens = none"), msg("unknowns = none")))
        caption = msg(
            "{name}: {x:.2f} tokens a word, {unknowns:,} unknown, from a vocabulary of {size:,}.",
            name=_brief(entry.name),
            x=entry.tokens_per_word,
            unknowns=entry.unknowns,
            size=entry.vocabulary,
        )
        return ComparisonStep(caption, (1, 2, 3), self._formula(entry))

    def _verdict(self) -> Message:
        best = self.entries[self.best]
        alike = [
            _brief(each.name)
            for each in self.entries
            if not each.obstacle and (each.tokens, each.unknowns) == (best.tokens, best.unknowns)
        ]
        if len(alike) < 2:
            return msg(
                "Best here: {name}, with {x:.2f} tokens a word and {unknowns:,} unknown.",
                name=_brief(best.name),
                x=best.tokens_per_word,
                unknowns=best.unknowns,
            )
        if len(alike) == 2:
            return msg(
                "{first} and {second} tie: {x:.2f} tokens a word and {unknowns:,} unknown.",
                first=alike[0],
                second=alike[1],
                x=best.tokens_per_word,
                unknowns=best.unknowns,
            )
        return msg(
            "A tie of {count}, among them {first} and {second}: {x:.2f} tokens a word "
            "and {unknowns:,} unknown.",
            count=len(alike),
            first=alike[0],
            second=alike[1],
            x=best.tokens_per_word,
            unknowns=best.unknowns,
        )

    def _formula(self, entry: Entry) -> tuple[Message, ...]:
        return (
            *tokens_per_word(entry.tokens, self.words),
            msg("bytes per token = {x:.2f}", x=entry.bytes_per_token),
        )


@dataclass(frozen=True)
class _Rival:
    size: int
    unknown: Callable[[str], NDArray[np.bool_]]  # one a token; cheaper than `pieces`
    pieces: Callable[[str], Pieces]


def compare_tokenizers(
    text: str,
    vocab_size: int,
    *,
    unseen: str | None = None,
    loaded: tuple[str, Tokenizer] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    progress = progress or Progress()
    vocab_size = TrainParameters().changed(vocab_size=vocab_size).vocab_size
    studied, measured, measured_on = _divided(text, unseen)
    seen = words_to_learn_from(studied, _PLAIN, progress)
    words, size = len(_PLAIN.split(measured, progress).order), len(measured.encode())
    makers = list(_makers(studied, seen, vocab_size, loaded, progress.silent()))
    progress.begin(msg("Comparing tokenizers"))
    entries = []
    for done, (name, make) in enumerate(makers):
        progress.advance(done, len(makers))
        try:
            rival = make()
            unknown = rival.unknown(measured)
        except StepglassError as error:
            entries.append(Entry(name, 0, 0, 0, 0.0, 0.0, _no_pieces, error.message))
            continue
        tokens = len(unknown)
        rates = tokens / words, size / tokens if tokens else 0.0
        entries.append(Entry(name, rival.size, tokens, int(unknown.sum()), *rates, rival.pieces))
    excerpt = measured[: _end_of_word(measured, _EXCERPT)]
    return Comparison(tuple(entries), measured_on, excerpt, words, size, _best(entries))


def _divided(text: str, unseen: str | None) -> tuple[str, str, Message]:
    if unseen:
        return text, unseen, msg("Measured on the other text, which was not trained on.")
    if len(text) < LONG_TEXT:
        return text, text, msg("Measured on the training text, which is too short to hold back.")
    cut = _end_of_word(text, len(text) * 9 // 10)
    note = msg("Measured on the last tenth of the text, which was not trained on.")
    return text[:cut], text[cut:].removeprefix(" "), note


def _end_of_word(text: str, place: int) -> int:
    rest = _REST_OF_WORD.match(text, place)
    return rest.end() if rest else place


def _best(entries: list[Entry]) -> int:
    """The fewest tokens, among those with at most 1% unknown: giving up is no way to be short."""

    def rank(entry: Entry) -> tuple[bool, float, int]:
        return not entry.tokens, max(0.01, entry.unknowns / (entry.tokens or 1)), entry.tokens

    return min(range(len(entries)), key=lambda number: rank(entries[number]))


def _makers(
    text: str, seen: Words, size: int, loaded: tuple[str, Tokenizer] | None, progress: Progress
) -> Iterator[tuple[Message, Callable[[], _Rival]]]:
    def trained(method: str, settings: dict[str, str]) -> _Rival:
        learning = train(text, method, progress=progress, vocab_size=size, **settings)
        return _subwords(learning.tokenizer, progress)

    for name, method, settings in _TRAINED:
        yield name, partial(trained, method, settings)
    yield msg("Plain words"), partial(_plain_words, seen, size)
    yield msg("Plain characters"), partial(_plain_characters, seen)
    if loaded:
        yield msg("{name}", name=loaded[0]), partial(_subwords, loaded[1], progress)


def _subwords(tokenizer: Tokenizer, progress: Progress) -> _Rival:
    def unknown(text: str) -> NDArray[np.bool_]:
        return np.isin(tokenizer.ids(text, progress.silent()), tokenizer.model.unknown_ids)

    return _Rival(tokenizer.size, unknown, tokenizer.pieces)


def _plain_words(seen: Words, size: int) -> _Rival:
    commonest = np.argsort(-seen.counts, kind="stable")[:size]
    known = {seen.word(word).tobytes(): token for token, word in enumerate(commonest)}

    def pieces(text: str) -> Pieces:
        words = _PLAIN.split(text)
        own = [known.get(words.word(word).tobytes(), len(known)) for word in range(len(words))]
        ids = np.array(own, np.int32)[words.order]
        shown = np.array(show_rows(words.units, words.starts), object)[words.order].tolist()
        starts = words.offsets.astype(np.int64)
        return Pieces(ids, shown, ids == len(known), np.arange(len(ids)), starts)

    return _Rival(len(known), lambda text: pieces(text).unknown, pieces)


def _plain_characters(seen: Words) -> _Rival:
    has_spaces = len(seen.order) > 1  # the splitter leaves single spaces out
    alphabet = np.union1d(np.flatnonzero(np.bincount(seen.units)), units_of(" " * has_spaces))

    def unknown(text: str) -> NDArray[np.bool_]:
        return np.isin(units_of(text), alphabet, invert=True)

    def pieces(text: str) -> Pieces:
        units, strange = units_of(text), unknown(text)
        ids = np.where(strange, len(alphabet), np.searchsorted(alphabet, units)).astype(np.int32)
        starts = _PLAIN.split(text).offsets.astype(np.int64)
        words = np.searchsorted(starts, np.arange(len(units)), "right") - 1
        return Pieces(ids, list(show_each(units)), strange, words, starts)

    return _Rival(len(alphabet), unknown, pieces)


def _no_pieces(text: str) -> Pieces:
    nowhere = np.empty(0, np.int64)
    return Pieces(np.empty(0, np.int32), [], np.empty(0, np.bool_), nowhere, nowhere)


def _brief(name: Message) -> str:
    whole = str(name)
    return whole if len(whole) <= _NAME_IN_A_CAPTION else whole[: _NAME_IN_A_CAPTION - 1] + "…"
