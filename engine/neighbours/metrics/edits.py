"""The lesson on Levenshtein's distance: its table cell by cell, then the edits traced back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg

Cell = tuple[int, int]  # letters taken of the first word, and of the second


class Move(NamedTuple):
    """One way into a cell. A letter is empty where it is inserted or deleted."""

    source: Cell
    target: Cell
    old: str
    new: str

    @property
    def cost(self) -> int:
        return int(self.old != self.new)

    @property
    def words(self) -> Message:
        if not self.cost:
            return msg("keep “{old}”", old=self.old)
        if self.old and self.new:
            return msg("replace “{old}” with “{new}”", old=self.old, new=self.new)
        if self.old:
            return msg("delete “{old}”", old=self.old)
        return msg("insert “{new}”", new=self.new)


@dataclass(frozen=True, eq=False)
class EditFrame(Chapter):
    filled: int  # inner cells, row by row
    moves: tuple[Move, ...] = ()  # into the cell that is being filled, the best first
    traced: tuple[Move, ...] = ()  # from the last letters backwards


class EditLesson(Lesson[EditFrame]):
    pseudocode = (
        (0, msg("edges: from or to an empty word")),
        (0, msg("for each cell, take the least of:")),
        (1, msg("↖ keep the letter, or replace it + 1")),
        (1, msg("↑ delete a letter + 1")),
        (1, msg("← insert a letter + 1")),
        (0, msg("trace the choices back from the corner")),
        (0, msg("the corner is the distance")),
    )

    def __init__(self, first: str, second: str) -> None:
        self.first, self.second = first, second
        self.table = np.add.outer(np.arange(len(first) + 1), np.arange(len(second) + 1))
        self._cells = [(i + 1, j + 1) for i in range(len(first)) for j in range(len(second))]
        for cell in self._cells:
            self.table[cell] = min(map(self._total, self._moves_into(cell)))
        self.distance = int(self.table[-1, -1])
        self.path: list[Move] = []
        cell = len(first), len(second)
        while cell != (0, 0):
            self.path.append(min(self._moves_into(cell), key=self._total))
            cell = self.path[-1].source

    def __len__(self) -> int:
        return len(self._cells) + len(self.path) + 2

    def step_of(self, cell: Cell) -> int:
        """At which it is filled."""
        return (cell[0] - 1) * len(self.second) + cell[1] if all(cell) else 0

    def step_of_move(self, move: Move) -> int:
        return len(self._cells) + 1 + self.path.index(move)

    def frame(self, step: int) -> EditFrame:
        cells = len(self._cells)
        if step == 0:
            caption = msg(
                "Deleting all of the first word takes {first}; inserting the second, {second}.",
                first=len(self.first),
                second=len(self.second),
            )
            return EditFrame(caption, (0,), (msg("D[i, 0] = i"), msg("D[0, j] = j")), 0)
        if step <= cells:
            return self._filling(step)
        traced = tuple(self.path[: step - cells])
        if step < len(self) - 1:
            move = traced[-1]
            (i, j), total = move.target, self._total(move)
            caption = msg(
                "Back from row {i}, column {j}: {move}. Edits found: {n} of {all}.",
                i=i,
                j=j,
                move=move.words,
                n=sum(each.cost for each in traced),
                all=self.distance,
            )
            sums = msg("D[{i}, {j}] = {total}", i=i, j=j, total=total), self._sum(move)
            return EditFrame(caption, (5,), sums, cells, traced=traced)
        caption = counted(
            "“{first}” becomes “{second}” in {n} edit, and no fewer.",
            "“{first}” becomes “{second}” in {n} edits, and no fewer.",
            self.distance,
            first=self.first,
            second=self.second,
        )
        corner = msg(
            "d = D[{i}, {j}] = {d}", i=len(self.first), j=len(self.second), d=self.distance
        )
        edits = (move.words for move in reversed(traced) if move.cost)
        return EditFrame(caption, (6,), (corner, *edits), cells, traced=traced)

    def _filling(self, step: int) -> EditFrame:
        i, j = cell = self._cells[step - 1]
        moves = self._moves_into(cell)
        ranked = tuple(sorted(moves, key=self._total))
        caption = counted(
            "“{first}” to “{second}” takes {n} edit; the last move is to {move}.",
            "“{first}” to “{second}” takes {n} edits; the last move is to {move}.",
            int(self.table[cell]),
            first=self.first[:i],
            second=self.second[:j],
            move=ranked[0].words,
        )
        least = msg("D[{i}, {j}] = {total}, the least of", i=i, j=j, total=self.table[cell])
        lines = 1, 2 + moves.index(ranked[0])
        return EditFrame(caption, lines, (least, *map(self._sum, moves)), step, ranked)

    def _moves_into(self, cell: Cell) -> list[Move]:
        """Of equally good ones, the earliest is taken."""
        i, j = cell
        old, new = self.first[i - 1 : i], self.second[j - 1 : j]
        moves = (
            Move((i - 1, j - 1), cell, old, new),
            Move((i - 1, j), cell, old, ""),
            Move((i, j - 1), cell, "", new),
        )
        return [move for move in moves if min(move.source) >= 0]

    def _total(self, move: Move) -> int:
        return int(self.table[move.source]) + move.cost

    def _sum(self, move: Move) -> Message:
        return msg(
            "{before} + {cost} = {total}: {move}",
            before=self.table[move.source],
            cost=move.cost,
            total=self._total(move),
            move=move.words,
        )
