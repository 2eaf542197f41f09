"""What tokenizers and their traces hand to a front end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import Message

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Pseudocode = tuple[tuple[int, Message], ...]  # each line's indent and text


@dataclass(frozen=True, eq=False)
class Pieces:
    """A text as tokens."""

    ids: Ids
    shown: list[str]  # as `Tokenizer.shown`, except that an unknown piece shows its own text
    unknown: NDArray[np.bool_]
    words: Offsets  # for each piece, the number of its word
    word_starts: Offsets  # for each word, where it starts in the text, in characters


@dataclass(frozen=True)
class Pair:
    left: int
    right: int
    count: int
    left_count: int
    right_count: int
    score: float  # what the method ranks by
    is_tied: bool  # with the winner; true of the winner too, if another is


@dataclass(frozen=True, eq=False)
class Round:
    """The tokens that one round of Unigram judged, the smallest loss first."""

    ids: Ids  # of the tokenizer of the step before
    losses: NDArray[np.float64]  # infinite for a single character
    removed: int  # so many, from the first


@dataclass(frozen=True, eq=False)
class LearnStep:
    """Step 0 is the starting vocabulary. Each later one is a merge or a round, once it is done."""

    caption: Message
    lines: tuple[int, ...]  # of the pseudocode, to light
    formula: tuple[Message, ...]
    made: int | None = None  # the token that a merge made
    leaders: tuple[Pair, ...] = ()  # up to 8 as they stood before the merge, the winner first
    ties: int = 0  # how many other pairs were as good, among the leaders or not
    round: Round | None = None


@dataclass(frozen=True)
class Edge:
    """A known token over the word's `units[start:end]`."""

    start: int
    end: int
    token: int
    log_probability: float


@dataclass(frozen=True)
class Lattice:
    edges: tuple[Edge, ...]
    best: tuple[float, ...]  # the log probability of the best way to each place reached so far
    arriving: tuple[Edge, ...]  # those that this step compares
    path: tuple[Edge, ...]  # the best way to the place of this step
    longest: tuple[Edge, ...]  # what longest prefix gives; only at a word's last step


@dataclass(frozen=True, eq=False)
class ApplyStep:
    """Words are worked on in turn. The first step shows them unsplit, and the last the result."""

    caption: Message
    lines: tuple[int, ...]
    formula: tuple[Message, ...]
    sentence: Pieces  # a word that is not yet reached is one piece, with the id -1
    word: int | None = None  # the one being worked on
    units: tuple[str, ...] = ()  # its characters or bytes, as shown
    spans: tuple[tuple[int, int, int], ...] = ()  # its tokens so far: start, end in `units`; id
    candidates: tuple[tuple[int, int, int], ...] = ()  # BPE: start, end and rank of each known pair
    trying: tuple[int, int] | None = None  # the pair that is merged, or the prefix looked up
    found: bool = False  # whether `trying` is a token
    lattice: Lattice | None = None
