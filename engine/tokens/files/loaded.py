"""A tokenizer from another program's file: one of our models, plus the file's added tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.files.guard import Rules, first_clause
from engine.tokens.merge_model import MergeModel
from engine.tokens.model import NO_TOKEN, Model, WordStep
from engine.tokens.shapes import Ids, Pseudocode
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.units import FIRST_BYTE, Units, look_up_in_place, show
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words

MISSING = -2  # for a character that has no token, in a file that has no unknown token either


@dataclass(frozen=True, eq=False)
class FileModel(Model):
    """`vocabulary.rows` are the file's ids. They are also the model's, except in a view."""

    vocabulary: Vocabulary
    inner: Model
    own_ids: Ids  # for each of the inner model's ids; the last one is for NO_TOKEN
    added: Mapping[bytes, int]  # from an added token's word to the file's id
    as_bytes: bool
    kind: str
    pseudocode: Pseudocode
    unknown_ids: tuple[int, ...]

    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        tokens = self.inner.split(words, progress)
        look_up_in_place(self.own_ids, tokens)
        is_added = (words.units[words.starts[:-1]] >= FIRST_BYTE) != self.as_bytes
        for word in np.flatnonzero(is_added).tolist():
            start, end = words.starts[word : word + 2]
            tokens[start:end] = NO_TOKEN
            tokens[start] = self._own(self.added[words.word(word).tobytes()])
        if tokens.min(initial=0) == MISSING:
            raise StepglassError(
                msg(
                    "This tokenizer has no token for “{character}”, and no unknown token. "
                    "Remove it from the text, or choose another tokenizer.",
                    character=show(words.units[[tokens.argmin()]]),
                )
            )
        return tokens

    def steps(self, word: Units) -> Sequence[WordStep]:
        if word.tobytes() in self.added:
            token = self._own(self.added[word.tobytes()])
            caption = msg("This is the added token {id:,}, which is never split.", id=token)
            return [WordStep(caption, (0,), (msg("tokens = {n}", n=1),), ((0, len(word), token),))]
        return [
            replace(
                step, spans=tuple((*span[:2], int(self.own_ids[span[2]])) for span in step.spans)
            )
            for step in self.inner.steps(word)
        ]

    def parents(self, token: int) -> tuple[int, int] | None:
        row = int(self.vocabulary.rows[token])
        pair = self.inner.parents(row) if row < len(self.inner.vocabulary) else None
        return pair and (self._own(pair[0]), self._own(pair[1]))

    def probability(self, token: int) -> float | None:
        return None if token in self.added.values() else self.inner.probability(token)

    def after(self, merges: int) -> "FileModel":
        """With only the first merges. Ids stay, but added tokens move up to follow the last."""
        assert isinstance(self.inner, MergeModel)
        last, added = self._last_ids[merges], self._added_ids
        rows = np.append(np.arange(last + 1), added[added > last]).astype(np.int32)
        own_ids = self.own_ids.copy()
        own_ids[rows] = np.arange(len(rows))
        return replace(
            self,
            vocabulary=self.vocabulary.part(rows),
            inner=replace(self.inner, merges=self.inner.merges[:merges]),
            own_ids=own_ids,
        )

    def sizes_after(self) -> NDArray[np.int64]:
        """The size of each view."""
        added = self._added_ids
        return self._last_ids + 1 + len(added) - np.searchsorted(added, self._last_ids, "right")

    def _own(self, file_id: int) -> int:
        return int(np.searchsorted(self.vocabulary.rows, file_id))

    @cached_property
    def _added_ids(self) -> Ids:
        return np.array(sorted(self.added.values()), np.int32)

    @cached_property
    def _last_ids(self) -> NDArray[np.int64]:
        """For each number of merges, the highest id that they or the alphabet use."""
        assert isinstance(self.inner, MergeModel)
        merges, is_given = self.inner.merges, np.ones(len(self.vocabulary), np.bool_)
        is_given[merges[:, 2]] = is_given[self._added_ids] = False
        is_given[list(self.unknown_ids)] = True
        is_given[np.flatnonzero(np.diff(self.vocabulary.spellings.starts) == 1)] = True
        first = np.flatnonzero(is_given).max(initial=0)
        return np.maximum.accumulate(np.append(first, merges.max(axis=1)))


@dataclass(frozen=True, eq=False)
class FileTokenizer(Tokenizer):
    model: FileModel
    text: str  # the file's own
    names: list[str]  # of the tokens, by the file's ids
    rules: Rules  # only decode

    def decode(self, ids: Sequence[int] | Ids) -> str:
        super().decode(ids)  # refuses ids that there are not
        file_ids = self.model.vocabulary.rows[np.asarray(ids, np.int64)]
        try:
            return self.rules.decode(file_ids.tolist())
        except StepglassError:
            raise
        except ValueError as error:
            why = first_clause(error)
            raise StepglassError(
                msg("The tokenizer’s “decoder” fails on these ids: {why}.", why=why)
            ) from error


def inner_model(model: Model) -> Model:
    """The model that does the splitting. Its ids are the file's."""
    return model.inner if isinstance(model, FileModel) else model
