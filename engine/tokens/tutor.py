"""The jobs of the Tokens tab. Each takes up what the earlier ones have already worked out."""

import json
from bisect import bisect_left
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import numpy as np

from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite, replacing
from engine.core.memo import Memo
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tokens import train
from engine.tokens.choice import TokenChoice
from engine.tokens.comparison import Comparison, compare_tokenizers
from engine.tokens.excerpts import typical_sentence
from engine.tokens.explanation import Explanation
from engine.tokens.files import load_tokenizer, save_tokenizer, save_vocabulary, stepping_through
from engine.tokens.files.loaded import FileModel
from engine.tokens.files.preparation import prepare_file_kernels
from engine.tokens.learning import Learning
from engine.tokens.parameters import METHODS
from engine.tokens.pieces import pieces_of
from engine.tokens.preparation import prepare_kernels
from engine.tokens.shapes import ApplyStep, Pieces
from engine.tokens.texts import read_texts
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.unigram import differences
from engine.tokens.units import text_of, units_of
from engine.tokens.words import Words

Subject = TypeVar("Subject")

_WORDS_LISTED, _LONGEST_LISTED = 150, 200
_CHARACTERS_A_PIECE = 2**21
_ROOM_FOR_BYTES = 300
_SHORT_TEXT = 20_000
_LARGEST_ON_THE_SLIDER = 32_000


@dataclass(frozen=True)
class Request:
    texts: tuple[Source, ...]
    versions: tuple[
        object, ...
    ]  # of the files, so that a job is another one once they have changed
    encoding: str | None
    method: TokenChoice
    loaded: Source | None

    def for_comparing(self) -> "Request":
        return replace(self, method=TokenChoice(settings={"vocab_size": self.method.size}))


@dataclass(frozen=True, eq=False)
class Corpus:
    text: str
    encoding: str | None  # if one was judged that is not Unicode
    notes: tuple[Message, ...]
    alphabet: int
    variety: int  # characters in the distinct words of its start
    sentence: str

    def useful_sizes(self, method: TokenChoice) -> tuple[int, int]:
        least = method.least_size(self.alphabet)
        return least, min(
            least + max(len(self.text) // 3, 20), max(_LARGEST_ON_THE_SLIDER, 2 * least)
        )

    def settings(self, method: TokenChoice) -> dict[str, Any]:
        return method.settings_for(self.variety, self.alphabet)


@dataclass(frozen=True, eq=False)
class Lesson(Generic[Subject]):
    corpus: Corpus
    vocab_size: int | None  # what Auto came to
    subject: Subject


@dataclass(frozen=True, eq=False)
class Study:
    learning: Learning
    commonest: list[tuple[int, ...]]  # each word's units
    counts: list[int]
    words: str  # the same as one text, with a NUL between them, to scroll through

    @property
    def remarks(self) -> list[Message]:
        """On what may look like a fault, and is the method."""
        learning = self.learning
        if learning.method == "wordpiece" and len(learning) > 1:
            return [
                msg("The score favours pairs of rare parts, so common words stay split for long.")
            ]
        if (
            learning.method == "unigram"
            and len(learning) > 1
            and np.ptp(learning.tokens_per_word) < 0.01
        ):
            return [
                msg(
                    "Tokens that no best split uses cost nothing, and go first. With fewer "
                    "Tokens, words break up."
                )
            ]
        return []

    def word_pieces(self, step: int, first: int) -> Pieces:
        model, units = self.learning.learning_model_at(step), self.commonest[first:]
        words = Words.of(units, range(len(units)))
        return pieces_of(model, words, model.split(words))


@dataclass(frozen=True, eq=False)
class Application:
    learning: Learning
    step: int
    tokenizer: Tokenizer
    trace: Explanation
    differing_count: int | None  # words on which best split and longest prefix differ
    differing: list[tuple[str, int, list[str], list[str]]]

    def steps_of(self, word: int) -> range:
        def word_at(step: int) -> int:
            return self.trace.frame(step).word or 0

        inner = range(1, len(self.trace) - 1)
        return inner[
            bisect_left(inner, word, key=word_at) : bisect_left(inner, word + 1, key=word_at)
        ]

    def of_word(self, word: int | None, at_the_end: bool) -> ApplyStep | None:
        """Its first or last step. By default, of the word with the most tokens."""
        words = self.trace.frame(-1).sentence.words
        if not len(words):
            return None
        if word is None or word > words[-1]:
            word = int(np.bincount(words).argmax())
        steps = self.steps_of(word)
        return self.trace.frame(steps[-at_the_end]) if steps else None


class Tutor:
    def __init__(self) -> None:
        self._corpora, self._files = Memo(_read), Memo(_load)
        self._studies, self._comparisons = Memo(_study), Memo(_compare)
        self._differences = Memo(_differences)

    def _inputs(self, request: Request, progress: Progress) -> tuple[Corpus, Tokenizer | None]:
        corpus = self._corpora(
            request.texts,
            request.encoding,
            request.versions[: len(request.texts)],
            progress=progress,
        )
        file = request.loaded
        return corpus, None if file is None else self._files(
            file, file.version(), progress=progress
        )

    def study(self, request: Request, progress: Progress) -> Lesson[Study]:
        corpus, loaded = self._inputs(request, progress)
        study = self._studies(corpus, loaded or request.method, progress=progress)
        is_automatic = request.method.size is None and loaded is None
        return Lesson(corpus, study.learning.tokenizer.size if is_automatic else None, study)

    def apply(
        self, request: Request, step: int | None, sentence: str | None, progress: Progress
    ) -> Lesson[Application]:
        lesson = self.study(request, progress)
        learning = lesson.subject.learning
        step = len(learning) - 1 if step is None else min(step, len(learning) - 1)
        tokenizer = learning.tokenizer_at(step)
        trace = tokenizer.explain(lesson.corpus.sentence if sentence is None else sentence)
        differing = (
            self._differences(learning, step, progress=progress)
            if tokenizer.kind == "unigram"
            else (None, [])
        )
        return Lesson(
            lesson.corpus,
            lesson.vocab_size,
            Application(learning, step, tokenizer, trace, *differing),
        )

    def compare(
        self, request: Request, sentence: str | None, progress: Progress
    ) -> Lesson[Comparison]:
        corpus, loaded = self._inputs(request, progress)
        automatic = corpus.settings(TokenChoice(method="unigram"))
        size = request.method.size or max(automatic["vocab_size"], _ROOM_FOR_BYTES)
        # A short text has no part to spare, and on the text itself whole words always win.
        is_short = len(corpus.text) < _SHORT_TEXT and sentence is not None and sentence.strip()
        unseen = sentence if is_short else None
        named = None if request.loaded is None else (request.loaded.name, loaded)
        return Lesson(
            corpus,
            None if request.method.size else size,
            self._comparisons(corpus, size, named, unseen, progress=progress),
        )

    def export(
        self,
        request: Request,
        step: int | None,
        path: Path,
        kind: Literal["tokenizer", "vocabulary", "ids"],
        progress: Progress,
    ) -> Message:
        learning = self.study(request, progress).subject.learning
        tokenizer = (
            learning.tokenizer
            if step is None
            else learning.tokenizer_at(min(step, len(learning) - 1))
        )
        if kind != "vocabulary":
            refuse_to_overwrite(
                path, [each.path for each in (*request.texts, request.loaded) if each]
            )
        if kind == "ids":
            ids = tokenizer.encode(learning.text, progress)
            with replacing(path) as stream:
                stream.write(json.dumps(ids).encode())
            return msg("Saved “{name}”, with {ids:,} ids.", name=path.name, ids=len(ids))
        if kind == "tokenizer":
            save_tokenizer(tokenizer, path)
        saved = [path] if kind == "tokenizer" else save_vocabulary(tokenizer, path)
        names = [each.name for each in saved]
        return msg(
            "Saved {names}, with {size:,} tokens.",
            names=", ".join(tr("“{name}”", name=each) for each in names),
            size=tokenizer.size,
        )


def _read(
    sources: tuple[Source, ...], encoding: str | None, _versions: object, progress: Progress
) -> Corpus:
    texts = read_texts(sources, encoding, progress)
    if not texts.text:
        raise StepglassError(
            msg("“{name}” is empty. Choose a file with some text.", name=sources[0].name)
        )
    seen = np.zeros(0x110000, np.bool_)
    for start in range(0, len(texts.text), _CHARACTERS_A_PIECE):
        progress.check()
        seen[units_of(texts.text[start : start + _CHARACTERS_A_PIECE])] = True
    variety = sum(map(len, set(texts.text[: _CHARACTERS_A_PIECE // 4].split())))
    judged = next((each for each in texts.encodings if not each.startswith(("utf", "ascii"))), None)
    return Corpus(
        texts.text, judged, texts.notes, int(seen.sum()), variety, typical_sentence(texts.text)
    )


def _load(source: Source, _version: object, progress: Progress) -> Tokenizer:
    progress.begin(msg("Reading “{name}”", name=source.name))
    prepare_file_kernels()  # a sentence may need one that the text does not
    return load_tokenizer(source, progress)


def _study(corpus: Corpus, how: TokenChoice | Tokenizer, progress: Progress) -> Study:
    prepare_kernels(how.kind if isinstance(how, Tokenizer) else how.method, progress)
    if isinstance(how, Tokenizer):
        learning = stepping_through(how, corpus.text, progress)
    else:
        learning = train(corpus.text, how.method, progress=progress, **corpus.settings(how))
    learning.tokenizer_at(0).search("")  # spells out every token here, and not on the GUI thread
    for step in (0, -1):
        learning.tokenizer_at(step).ids("")  # likewise builds its trie
    by_count = np.argsort(-learning.words.counts, kind="stable")[: 2 * _WORDS_LISTED]
    numbers = [each for each in by_count if text_of(learning.words.word(each)).strip()][
        :_WORDS_LISTED
    ]
    units = [tuple(learning.words.word(each)[:_LONGEST_LISTED].tolist()) for each in numbers]
    words = "\0".join(text_of(np.array(each, np.int32)) for each in units)
    return Study(learning, units, learning.words.counts[numbers].tolist(), words)


def _differences(
    learning: Learning, step: int, progress: Progress
) -> tuple[int, list[tuple[str, int, list[str], list[str]]]]:
    tokenizer = learning.tokenizer_at(step)
    if isinstance(tokenizer.model, FileModel):
        tokenizer = Tokenizer(tokenizer.splitter, tokenizer.model.inner)
    return differences(tokenizer, learning.text, progress=progress)


def _compare(
    corpus: Corpus,
    size: int,
    loaded: tuple[str, Tokenizer] | None,
    unseen: str | None,
    progress: Progress,
) -> Comparison:
    for method in METHODS:
        prepare_kernels(method, progress)
    found = compare_tokenizers(corpus.text, size, unseen=unseen, loaded=loaded, progress=progress)
    told = msg("Measured on the sentence, since the text is too short to hold a part back.")
    return found if unseen is None else replace(found, measured_on=told)
