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
from engine.tokens.units import look_up_in_place, looked_up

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

    def only(self, is_kept: NDArray[np.bool_], progress: Progress) -> tuple["Candidates", Ids]:
        """The kept ones, and from old numbers to new.

        It uses these up: `longest` is as long as the corpus, so it is changed in place.
        """
        heirs = np.full(len(self) + 1, NO_TOKEN, np.int32)  # the last is that of NO_TOKEN
        _find_heirs(self.shorter, is_kept, heirs)

        def hand_over(start: int) -> None:
            look_up_in_place(heirs, self.longest[start : start + _PLACES_IN_A_PIECE])

        run_pieces(hand_over, range(0, len(self.longest), _PLACES_IN_A_PIECE), progress)
        kept = np.flatnonzero(is_kept)
        fewer = Candidates(
            self.longest,
            looked_up(heirs, self.shorter.take(kept)),
            self.lengths.take(kept),
            self.counts.take(kept),
            self.examples.take(kept),
        )
        return fewer, heirs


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
