"""A splitter cuts a text into words, and a model splits each distinct word into tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.explanation import Explanation
from engine.tokens.model import Model
from engine.tokens.pieces import ids_in_order, pieces_of
from engine.tokens.shapes import Ids, Pieces
from engine.tokens.words import Splitter

_IDS_A_PIECE = 1 << 14  # which stay in the cache, and do not hold the GIL for long


@dataclass(frozen=True, eq=False)
class Tokenizer:
    splitter: Splitter
    model: Model

    @property
    def size(self) -> int:
        return len(self.model.vocabulary)

    @property
    def kind(self) -> str:
        return self.model.kind

    def encode(self, text: str, progress: Progress | None = None) -> list[int]:
        """The text's ids, with no special tokens added."""
        ids = self.ids(text, progress)
        listed: list[int] = []
        for start in range(0, len(ids), _IDS_A_PIECE):
            listed += self._id_objects.take(ids[start : start + _IDS_A_PIECE]).tolist()
        return listed

    @cached_property
    def _id_objects(self) -> NDArray[np.object_]:
        """Sharing one object an id is quicker than making each anew."""
        return np.arange(self.size).astype(object)

    def ids(self, text: str, progress: Progress | None = None) -> Ids:
        """`encode`, as an array."""
        words = self.splitter.split(text, progress)
        return ids_in_order(words, self.model.split(words, progress))

    def decode(self, ids: Sequence[int] | Ids) -> str:
        tokens = np.asarray(ids)
        strange = tokens[(tokens < 0) | (tokens >= self.size)]
        if len(strange):
            raise StepglassError(
                msg(
                    "There is no token {id}. The ids run from 0 to {last}.",
                    id=int(strange[0]),
                    last=self.size - 1,
                )
            )
        return self.splitter.join(*self.model.vocabulary.spelled(tokens.astype(np.int32)))

    def pieces(self, text: str) -> Pieces:
        words = self.splitter.split(text)
        return pieces_of(self.model, words, self.model.split(words))

    def explain(self, sentence: str) -> Explanation:
        return Explanation(self.splitter, self.model, sentence)

    def shown(self, token: int) -> str:
        """For a chip: never empty or invisible."""
        return self.model.vocabulary.shown(token)

    def id_of(self, shown: str) -> int | None:
        return self.model.vocabulary.id_of(shown)

    def search(self, text: str) -> Ids:
        """The tokens whose shown form holds `text`, in any letter case."""
        return self.model.vocabulary.search(text)

    def parents(self, token: int) -> tuple[int, int] | None:
        return self.model.parents(token)

    def probability(self, token: int) -> float | None:
        return self.model.probability(token)
