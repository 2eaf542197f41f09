"""A monotone transform leaves the training rows where they are, but moves every threshold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.core.kernels import kernel
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.trees.routing import Routes, Trail, cells_of, follow, new_trail, routes_of, row_batches
from engine.trees.transforms import fit_transform
from engine.trees.tree import Floats, Mask, Nodes, Rows, Tree
from engine.trees.walking import leaves, likeliest_classes, predict, visible

_ROUNDING = 1e-9  # a move of less than this share of the way between the neighbours is none


@dataclass(frozen=True, eq=False)
class Bands:
    """Between `old` and `new` lies a band of values that change sides. Arrays follow `nodes`."""

    original: Tree
    closed: Mask | None
    tree: Tree  # with the moved thresholds, in the original units
    nodes: Nodes  # the visible splits that move, breadth first
    below: Floats  # the training values on either side of the threshold
    above: Floats
    old: Floats
    new: Floats
    below_transformed: Floats
    above_transformed: Floats
    notes: tuple[Message, ...]

    def changed_rows(self, rows: Rows) -> Rows:
        """Those of these rows of the problem for which the class, or the number, changes."""
        values = self.tree.problem.inputs.values[rows]
        before, after = (predict(each, values, self.closed) for each in (self.original, self.tree))
        if self.tree.problem.classes is None:
            differs: Mask = before[:, 0] != after[:, 0]
        else:
            differs = likeliest_classes(before) != likeliest_classes(after)
        return rows[differs]


def transform_bands(
    tree: Tree,
    transform: str,
    column: int | str | None = None,
    closed: Mask | None = None,
    progress: Progress | None = None,
) -> Bands:
    """`column` is a place or a name among the tree's inputs; None is every column of numbers."""
    inputs, progress = tree.problem.inputs, progress or Progress()
    progress.begin(msg("Moving the thresholds"))
    below, above = _neighbours(tree, progress)
    movable = np.isfinite(below) & np.isfinite(above)
    if column is not None:
        movable &= tree.column == (
            inputs.names.index(column) if isinstance(column, str) else column
        )
    shown = visible(tree, closed) & ~leaves(tree, closed)
    new, transformed, notes = tree.threshold.copy(), np.zeros((2, len(tree))), []
    for place in np.unique(tree.column[movable]):
        progress.check()
        at = np.flatnonzero(movable & (tree.column == place))
        bend = fit_transform(transform, inputs.names[place], inputs.values[tree.rows, place])
        new[at] = _settled(bend.middle(below[at], above[at]), new[at], below[at], above[at])
        transformed[:, at] = bend.apply(below[at]), bend.apply(above[at])
        if shown[at].any():
            notes.append(bend.note)
    nodes = np.flatnonzero(movable & shown & (new != tree.threshold)).astype(np.int32)
    if not notes:
        notes.append(msg("No question of this tree has a threshold there, so nothing can move."))
    elif not len(nodes):
        notes.append(msg("No threshold moves."))
    return Bands(
        original=tree,
        closed=closed,
        tree=replace(tree, threshold=new),
        nodes=nodes,
        below=below[nodes],
        above=above[nodes],
        old=tree.threshold[nodes],
        new=new[nodes],
        below_transformed=transformed[0, nodes],
        above_transformed=transformed[1, nodes],
        notes=tuple(notes),
    )


def _settled(new: Floats, old: Floats, below: Floats, above: Floats) -> Floats:
    """Rounding must neither pass for a move nor take a training row across."""
    new = np.clip(new, below, np.nextafter(above, -np.inf))
    noise = np.maximum(_ROUNDING * above - _ROUNDING * below, 4 * np.spacing(np.abs(old)))
    return np.where(np.abs(new - old) > noise, new, old)


def _neighbours(tree: Tree, progress: Progress) -> tuple[Floats, Floats]:
    """The nearest training values on either side of each threshold; infinite where none."""
    below, above = np.full(len(tree), -np.inf), np.full(len(tree), np.inf)
    cells, rows = cells_of(tree.problem.inputs.values), tree.rows
    close_in = partial(_close_in, routes_of(tree), cells, new_trail(tree), below, above)
    for batch in row_batches(tree, len(rows)):
        progress.advance(batch.start, len(rows))
        close_in(rows[batch])
    return below, above


@kernel
def _close_in(
    routes: Routes, cells: Floats, trail: Trail, below: Floats, above: Floats, rows: Rows
) -> None:
    for row in rows:
        for node in trail.nodes[: follow(routes, 0, cells, row, trail)]:
            if not routes.stops[node]:
                # A gap, or a category's threshold, is NaN and passes neither test.
                value, threshold = cells[routes.column[node], row], routes.threshold[node]
                if value <= threshold:
                    below[node] = max(below[node], value)
                elif value > threshold:
                    above[node] = min(above[node], value)
