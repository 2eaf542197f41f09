"""What splits words into tokens: BPE's merges, the longest prefix, or Unigram's best split."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message
from engine.core.progress import Progress
from engine.tokens.shapes import Ids, Lattice, Offsets, Pseudocode
from engine.tokens.units import Units
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words

NO_TOKEN = -1


@dataclass(frozen=True, eq=False)
class WordStep:
    """The part of an `ApplyStep` that is about one word. `spans` run on from the word's start."""

    caption: Message
    lines: tuple[int, ...]
    formula: tuple[Message, ...]
    spans: tuple[tuple[int, int, int], ...] = ()
    candidates: tuple[tuple[int, int, int], ...] = ()
    trying: tuple[int, int] | None = None
    found: bool = False
    lattice: Lattice | None = None


class Model(ABC):
    kind: str  # "bpe", "wordpiece" or "unigram"
    vocabulary: Vocabulary
    unknown_ids: tuple[int, ...]
    pseudocode: Pseudocode  # of applying it; line 0 cuts the text into words

    @abstractmethod
    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        """One value for each of `words.units`: the token that starts there, or else NO_TOKEN."""

    @abstractmethod
    def steps(self, word: Units) -> Sequence[WordStep]:
        """How `split` treats one short word. At least one step; the last holds all its tokens."""

    def parents(self, token: int) -> tuple[int, int] | None:
        return None

    def probability(self, token: int) -> float | None:
        return None


def spans_of(tokens: Ids) -> tuple[tuple[int, int, int], ...]:
    """The start, end and id of each token, from one word's part of `Model.split`."""
    starts = np.flatnonzero(tokens != NO_TOKEN).tolist()
    return tuple(zip(starts, [*starts[1:], len(tokens)], tokens[starts].tolist(), strict=True))


def token_places(words: Words, tokens: Ids) -> tuple[Offsets, Offsets]:
    """Where in `words.units` each token starts, and each word's first among these tokens."""
    places = np.flatnonzero(tokens != NO_TOKEN)
    return places, np.searchsorted(places, words.starts)
