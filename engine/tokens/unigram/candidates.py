"""The tokens that are still in the running, and where they stand in the corpus."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.shapes import Ids
from engine.tokens.unigram.lattice import GRAIN, Floats, Lattice

_PLACES_IN_A_PIECE = 500_000


@dataclass(frozen=True, eq=False)
class Candidates:
    """Numbered by length, then by code point. The first three fields are as in `Lattice`."""

    longest: Ids
    shorter: Ids
    lengths: Ids
    counts: Floats
    examples: Ids  # a place where the token starts

    def __len__(self) -> int:
        return len(self.counts)

    def lattice(self) -> Lattice:
        return Lattice(self.longest, self.shorter, self.lengths, log_shares(self.counts))

    def only(self, kept: NDArray[np.bool_], progress: Progress) -> "Candidates":
        """Uses these up: `longest` is as long as the corpus, so it is changed in place."""
        heirs = np.full(len(self) + 1, NO_TOKEN, np.int32)  # the last is that of NO_TOKEN
        _find_heirs(self.shorter, kept, heirs)

        def hand_over(start: int) -> None:
            places = self.longest[start : start + _PLACES_IN_A_PIECE]
            places[:] = heirs.take(places)

        run_pieces(hand_over, range(0, len(self.longest), _PLACES_IN_A_PIECE), progress)
        return Candidates(
            self.longest,
            heirs[self.shorter[kept]],
            self.lengths[kept],
            self.counts[kept],
            self.examples[kept],
        )


def log_shares(counts: Floats) -> Floats:
    grains: Floats = np.round(np.log(counts / counts.sum()) / GRAIN)
    return grains * GRAIN


@kernel
def _find_heirs(shorter: Ids, kept: NDArray[np.bool_], heirs: Ids) -> None:
    """For each token, the new number of its longest kept prefix, which may be the token itself."""
    number = 0
    for token in range(len(kept)):
        if kept[token]:
            heirs[token] = number
            number += 1
        else:
            heirs[token] = heirs[shorter[token]]
