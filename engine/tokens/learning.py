"""A finished training run, which can be looked at step by step."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.trace import Trace
from engine.tokens.model import Model
from engine.tokens.parameters import TrainParameters
from engine.tokens.pieces import pieces_of
from engine.tokens.shapes import LearnStep, Offsets, Pieces, Pseudocode
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.units import WHITE_SPACE, text_of
from engine.tokens.words import Splitter, Words


def words_to_learn_from(text: str, splitter: Splitter, progress: Progress) -> Words:
    if not text:
        raise StepglassError(msg("The text is empty. Type or open some text to learn from."))
    progress.begin(msg("Counting words"))
    return splitter.split(text, progress)


@dataclass(frozen=True, eq=False)
class Learning(ABC):
    """A method supplies `model_at`, `frame`, `step_of`, `made_at` and `count_at`."""

    text: str
    method: str
    parameters: TrainParameters
    splitter: Splitter
    words: Words
    notes: tuple[Message, ...]
    pseudocode: Pseudocode
    sizes: NDArray[np.int64]  # of the vocabulary, one a step
    tokens_per_word: NDArray[np.float64]  # one a step

    @abstractmethod
    def model_at(self, step: int) -> Model:
        """A view, not a copy."""

    @abstractmethod
    def frame(self, step: int) -> LearnStep: ...

    @abstractmethod
    def step_of(self, token: int) -> int:
        """The step that made a token; 0 for one of the starting vocabulary."""

    @abstractmethod
    def made_at(self, step: int) -> int:
        """The token that a step made, or -1."""

    @abstractmethod
    def count_at(self, step: int) -> int:
        """How often the merged pair occurred, or how many tokens the round removed."""

    def __len__(self) -> int:
        return len(self.sizes)

    def caption(self, step: int) -> Message:
        return self.frame(step).caption

    @property
    def trace(self) -> Trace[LearnStep]:
        return self

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return self.tokenizer_at(len(self) - 1)

    def tokenizer_at(self, step: int) -> Tokenizer:
        return Tokenizer(self.splitter, self.model_at(range(len(self))[step]))

    def learning_model_at(self, step: int) -> Model:
        """What splits the text as training has left it at this step."""
        return self.model_at(step)

    def pieces_at(self, step: int, text: str) -> Pieces:
        model, words = self.learning_model_at(range(len(self))[step]), self.splitter.split(text)
        return pieces_of(model, words, model.split(words))

    def commonest_words(self, n: int) -> list[tuple[str, int]]:
        """Each as a text that is this one word, with its count. White space is left out."""
        found: list[tuple[str, int]] = []
        for number in self._by_count:
            if len(found) >= n:
                break
            units = self.words.word(number)
            if text_of(units).strip(WHITE_SPACE):
                text = self.splitter.join(units, np.array([0, len(units)]))
                found.append((text, int(self.words.counts[number])))
        return found

    def occurrences(
        self, token: int, step: int, most: int = 200, progress: Progress | None = None
    ) -> tuple[int, Offsets]:
        """How often the text uses a token at a step, and where the first words with it start."""
        words = self.words
        tokens = self.learning_model_at(range(len(self))[step]).split(words, progress)
        holders = np.searchsorted(words.starts, np.flatnonzero(tokens == token), "right") - 1
        holds = np.zeros(len(words), np.bool_)
        holds[holders] = True
        firsts = np.flatnonzero(holds[words.order])[:most]
        return int(words.counts[holders].sum()), words.offsets[firsts].astype(np.int64)

    @cached_property
    def _by_count(self) -> Offsets:
        return np.argsort(-self.words.counts, kind="stable")
