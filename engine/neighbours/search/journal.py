"""What a query's kernel notes as it goes, so that a lesson can show the very run that answers."""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined
from engine.neighbours.search.arrays import Floats, Ids

OPENED, SKIPPED, MEASURED, ENTERED = range(4)


class Answers(NamedTuple):
    """What a kernel fills in, one row a query."""

    ids: Ids
    distances: Floats
    work: Ids  # distances computed: to points, and to boxes, planes or centres on the way
    journal: Floats  # rows of kind, item and value, after one that counts them; empty if not kept


def new_journal(room: int) -> Floats:
    return np.zeros((room + 1 if room else 0, 3))


def entries(journal: Floats) -> list[tuple[int, int, float]]:
    written = journal[1 : int(journal[0, 0]) + 1].tolist()
    return [(int(kind), int(item), value) for kind, item, value in written]


@inlined
def note(journal: Floats, kind: int, item: int, value: float) -> None:
    if len(journal) and journal[0, 0] + 1 < len(journal):
        journal[0, 0] += 1
        row = int(journal[0, 0])
        journal[row, 0], journal[row, 1], journal[row, 2] = kind, item, value
