"""The tokens of a model: how each is spelled and shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import Units, flattened, places_of, show_rows


@dataclass(frozen=True, eq=False)
class Spellings:
    """Every token of a run, as flat rows. The vocabularies of all its steps share it."""

    units: Units
    starts: Offsets

    @cached_property
    def shown(self) -> list[str]:
        return show_rows(self.units, self.starts)

    @cached_property
    def folded(self) -> list[str]:
        return [shown.casefold() for shown in self.shown]

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {shown: row for row, shown in enumerate(self.shown)}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The token with the id i is row `rows[i]` of the spellings, so a part costs no copy."""

    spellings: Spellings
    rows: Ids

    @classmethod
    def flat(cls, units: Units, starts: Offsets) -> "Vocabulary":
        return cls(Spellings(units, starts), np.arange(len(starts) - 1, dtype=np.int32))

    @classmethod
    def of(cls, tokens: Sequence[Sequence[int] | Units]) -> "Vocabulary":
        return cls.flat(*flattened(tokens))

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, ids: Ids | slice) -> "Vocabulary":
        """These tokens, numbered from 0."""
        return Vocabulary(self.spellings, self.rows[ids])

    def units(self, token: int) -> Units:
        row, starts = self.rows[token], self.spellings.starts
        return self.spellings.units[starts[row] : starts[row + 1]]

    def spelled(self, ids: Ids | slice = slice(None)) -> tuple[Units, Offsets]:
        """The units of these tokens end to end, and where each token starts."""
        places, starts = places_of(self.spellings.starts, self.rows[ids])
        return self.spellings.units[places], starts

    def shown(self, token: int) -> str:
        return self.spellings.shown[int(self.rows[token])]

    def all_shown(self, ids: Ids) -> list[str]:
        shown = self.spellings.shown
        return [shown[row] for row in self.rows[ids].tolist()]

    def id_of(self, shown: str) -> int | None:
        ids = np.flatnonzero(self.rows == self.spellings.row_of.get(shown, -1))
        return int(ids[0]) if len(ids) else None

    def search(self, text: str) -> Ids:
        wanted, folded = text.casefold().replace(" ", "␣"), self.spellings.folded
        holds = [wanted in folded[row] for row in self.rows.tolist()]
        return np.flatnonzero(holds).astype(np.int32)
