"""What all methods share: the checks on a query, and its cutting into pieces."""

import math
from collections.abc import Callable
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters
from engine.core.progress import Progress
from engine.core.threads import run_pieces, thread_count
from engine.neighbours.search.arrays import Floats, Ids, checked_rows
from engine.neighbours.search.journal import Answers, new_journal
from engine.neighbours.search.nearest import NOBODY
from engine.neighbours.search.wide import WIDE

_LONGEST_PIECE, _SHORTEST_PIECE = 20e6, 0.3e6  # nanoseconds
_NANOSECONDS_A_NUMBER = 1


class _Request(Parameters):
    k: Annotated[int, Field(ge=1, le=10**7), Ask(msg("Neighbours"), msg("How many to find."))]
    effort: Annotated[int, Field(ge=1, le=10**9), Ask(msg("Effort"), msg("The search budget."))]


def in_pieces(
    work: Callable[[slice], object], count: int, nanoseconds_each: float, progress: Progress
) -> None:
    """Runs `work` over the items in pieces: short enough to cancel, and some for each thread."""
    whole = count * nanoseconds_each
    if whole < _SHORTEST_PIECE:
        progress.check()
        work(slice(0, count))
        return
    shared_out = whole / (2 * thread_count()) if thread_count() > 1 else whole
    pieces = math.ceil(whole / min(max(shared_out, _SHORTEST_PIECE), _LONGEST_PIECE))
    size = -(-count // pieces)
    size += -size % WIDE if size > WIDE else 0  # brute force takes its queries in lanes
    run_pieces(work, [slice(at, min(at + size, count)) for at in range(0, count, size)], progress)


def by_rows(work: Callable[[slice], object], rows: Floats, progress: Progress) -> None:
    """For a pass or two over a table that may be large."""
    in_pieces(work, len(rows), _NANOSECONDS_A_NUMBER * rows.shape[1], progress.silent())


class Index:
    """Never changes once built, so many threads may query it."""

    is_exact: ClassVar[bool] = False
    keeps_points: ClassVar[bool] = True  # the very array, which must then never change

    def __init__(self, points: Floats) -> None:
        self.count, self.dimensions = len(points), int(points.shape[1])

    def __len__(self) -> int:
        return self.count

    @property
    def full_effort(self) -> int:
        """With this much it looks everywhere, and more changes nothing."""
        return 1

    def query(
        self, queries: ArrayLike, k: int = 10, effort: int = 64, progress: Progress | None = None
    ) -> tuple[Ids, Floats]:
        """Ids and Euclidean distances, nearest first; -1 and infinity where there are too few."""
        return self.answer(queries, k, effort, progress)[:2]

    def answer(
        self, queries: ArrayLike, k: int, effort: int, progress: Progress | None = None
    ) -> Answers:
        """As `query`, with the work that each took."""
        request, rows = _Request.checked({"k": k, "effort": effort}), self._checked(queries)
        k, effort = min(request.k, self.count), min(request.effort, self.full_effort)
        answers = blank_answers(len(rows), k)

        def work(piece: slice) -> None:
            self._search(rows[piece], effort, Answers._make(each[piece] for each in answers))

        in_pieces(work, len(rows), self._nanoseconds(k, effort), progress or Progress())
        if k == request.k:
            return answers
        missing = (0, 0), (0, request.k - k)
        return answers._replace(
            ids=np.pad(answers.ids, missing, constant_values=NOBODY),
            distances=np.pad(answers.distances, missing, constant_values=np.inf),
        )

    def answer_here(self, queries: Floats, k: int, effort: int = 1, notes: int = 0) -> Answers:
        """On this thread, in one piece, and with nothing checked."""
        answers = blank_answers(len(queries), k, notes)
        self._search(queries, effort, answers)
        return answers

    def watch(self, query: ArrayLike, k: int, effort: int) -> Answers:
        """Answers one query, and keeps the journal."""
        k, effort = min(k, self.count), min(effort, self.full_effort)
        return self.answer_here(self._checked(query), k, effort, 8 * (self.count + effort))

    def _checked(self, queries: ArrayLike) -> Floats:
        rows = checked_rows(queries, msg("queries"), may_be_flat=True)
        if rows.shape[1] != self.dimensions:
            raise StepglassError(
                msg(
                    "The queries need as many columns as the points: {wanted:,}, not {given:,}.",
                    wanted=self.dimensions,
                    given=rows.shape[1],
                )
            )
        return rows

    def _nanoseconds(self, k: int, effort: int) -> float:
        """A rough guess at one query's time."""
        raise NotImplementedError

    def _search(self, queries: Floats, effort: int, answers: Answers) -> None:
        raise NotImplementedError


def blank_answers(queries: int, k: int, room: int = 0) -> Answers:
    ids, work = np.empty((queries, k), np.int64), np.zeros(queries, np.int64)
    return Answers(ids, np.empty((queries, k)), work, new_journal(room))
