"""The columns that a prediction goes by, in four groups: numbers, categories, strings and sets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.core.messages import tr
from engine.distances.edits import pack_letters
from engine.distances.packed import Packed
from engine.distances.word_sets import pack_words
from engine.tables.matrix import Matrix, to_matrix, to_matrix_like
from engine.tables.modelling.target import Floats
from engine.tables.roles import Role, role_of

Rows = NDArray[np.int64]

_WORDS_OF_A_SET = 3
_LARGEST_NUMBER = 1e100  # beyond it, sums of squares overflow


class Text(NamedTuple):
    name: str
    by_words: bool
    packed: Packed


@dataclass(frozen=True, eq=False)
class Inputs:
    number_names: tuple[str, ...]
    numbers: Floats  # NaN is a gap
    category_names: tuple[str, ...]
    codes: Rows  # -1 is a gap
    texts: tuple[Text, ...]

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.number_names, *self.category_names, *(each.name for each in self.texts))

    def take(self, rows: Rows | slice) -> "Inputs":
        texts = tuple(each._replace(packed=each.packed.rows(rows)) for each in self.texts)
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows], texts=texts)

    def only(self, names: Collection[str]) -> "Inputs":
        numbers = [at for at, name in enumerate(self.number_names) if name in names]
        codes = [at for at, name in enumerate(self.category_names) if name in names]
        return Inputs(
            tuple(self.number_names[at] for at in numbers),
            self.numbers.take(numbers, axis=1),
            tuple(self.category_names[at] for at in codes),
            self.codes.take(codes, axis=1),
            tuple(each for each in self.texts if each.name in names),
        )

    def with_noise(self, columns: int, seed: int) -> "Inputs":
        noise = np.random.default_rng([seed, 1]).standard_normal((columns, len(self))).T
        names = (tr("(noise {n})", n=number + 1) for number in range(columns))
        numbers = np.ascontiguousarray(np.hstack([self.numbers, noise]))
        return replace(self, number_names=(*self.number_names, *names), numbers=numbers)


@dataclass(frozen=True, eq=False)
class Reader:
    """Reads any table's columns as it read those of the first."""

    matrix: Matrix
    by_words: dict[str, bool]  # of the text columns

    @staticmethod
    def of(frame: pl.DataFrame, names: Sequence[str], texts: str) -> "Reader":
        """Unless `texts` is "auto", every column of words is a text, and none is a category."""
        by_words, kinds = {}, dict(zip(frame.columns, frame.dtypes, strict=True))
        for column in (frame[name] for name in names if isinstance(kinds[name], pl.String)):
            if texts != "auto":
                by_words[column.name] = texts == "words"
            elif role_of(column) is Role.IDENTIFIER:
                words = column.head(1000).str.count_matches(r"\w+").to_numpy()
                by_words[column.name] = bool(np.nanmean(words) >= _WORDS_OF_A_SET)
        return Reader(to_matrix(frame, [name for name in names if name not in by_words]), by_words)

    def read(self, frame: pl.DataFrame, matrix: Matrix | None = None) -> Inputs:
        matrix = matrix or to_matrix_like(frame, self.matrix)
        names, is_category = np.array(matrix.names, object), matrix.is_category
        values = matrix.values if len(names) else np.empty((frame.height, 0))
        numbers = np.array(values[:, ~is_category] if is_category.any() else values, order="C")
        numbers[np.abs(numbers) >= _LARGEST_NUMBER] = np.nan
        codes = np.ascontiguousarray(np.fmax(values[:, is_category], -1), np.int64)
        texts = []
        for name, by_words in self.by_words.items():
            cells = frame[name].cast(pl.String).fill_null("").str.to_lowercase().to_list()
            texts.append(Text(name, by_words, (pack_words if by_words else pack_letters)(cells)))
        return Inputs(
            tuple(names[~is_category]), numbers, tuple(names[is_category]), codes, tuple(texts)
        )
