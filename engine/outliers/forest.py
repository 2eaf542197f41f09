"""The isolation forest: random cuts part an odd row from the rest sooner than a usual one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.automatic import THRESHOLD, cell_cutoff, fit_in_space
from engine.outliers.bell import fit_bell_with_gaps
from engine.outliers.isolation import BLOCK, Nodes, Singles, add_path_lengths, grow_tree
from engine.outliers.model import Fit, Floats, Inputs, Step, draw_rows, sample_notes, take_rows
from engine.outliers.parameters import ForestParameters
from engine.outliers.shapes import NumberShape, Shape, scaled
from engine.outliers.space import RowModel, Space, fit_space
from engine.outliers.wording import number

_MOST_LEAVES = 2**23  # in all the trees together, which keeps a forest under 200 MB
_ROWS_FOR_SCALES = 2500
_TREES_STEPPED = 10
_MOST_RECHECKED = 5000
_JUST_ABOVE = 1e-3
_UNREMARKABLE = 0.5  # the score of a row that takes the average number of cuts


def average_path(sizes: Nodes | int) -> Floats:
    """The cuts that it takes, on average, to isolate one of so many rows."""
    many = np.maximum(sizes, 3.0)
    harmonic = np.log(many - 1) + np.euler_gamma
    return np.where(np.greater(sizes, 2), 2 * harmonic - 2 * (many - 1) / many, np.equal(sizes, 2))


@dataclass(frozen=True, eq=False)
class Forest:
    """One row of each array a tree, laid out as `isolation.py` describes."""

    columns: Nodes
    cuts: Singles
    sizes: Nodes  # the sampled rows in each node, leaves included
    lengths: Singles  # of each leaf: the cuts made, and those still needed

    def score(self, points: Floats) -> Floats:
        totals, depth = np.zeros(len(points)), self.cuts.shape[1].bit_length() - 1
        scratch = np.zeros(points.shape[1] * BLOCK, np.float32), np.empty(BLOCK, np.uint32)
        by_column = np.ascontiguousarray(points.T, np.float32)
        add_path_lengths(by_column, self.columns, self.cuts, self.lengths, depth, *scratch, totals)
        return np.exp2(-totals / (len(self.cuts) * average_path(int(self.sizes[0, 1]))))


def grow_forest(points: Singles, samples: list[Nodes], seed: int, progress: Progress) -> Forest:
    """One tree for each sample of the rows of `points` (columns, rows)."""
    trees, leaves = len(samples), max(4, 2 ** math.ceil(math.log2(len(samples[0]))))
    columns = np.zeros((trees, leaves), np.uint32)
    cuts = np.full((trees, leaves), np.inf, np.float32)
    sizes = np.zeros((trees, 2 * leaves), np.uint32)

    def grow(tree: int) -> None:
        luck = np.random.default_rng([seed, tree]).random((leaves, 2))
        rows, order = samples[tree].astype(np.int64), np.arange(len(points))
        starts = np.zeros(2 * leaves, np.uint32)
        grow_tree(points, rows, luck, order, columns[tree], cuts[tree], starts, sizes[tree])

    progress.begin(msg("Growing the trees"))
    run_pieces(grow, range(trees), progress)
    made = np.zeros((trees, 1), np.float32)
    while (width := made.shape[1]) < leaves:
        made = np.repeat(made + np.isfinite(cuts[:, width : 2 * width]), 2, axis=1)
    still_needed = average_path(np.arange(leaves + 1, dtype=np.uint32)).astype(np.float32)
    return Forest(columns, cuts, sizes, made + still_needed[sizes[:, leaves:]])


@dataclass(frozen=True, eq=False)
class ForestModel(RowModel):
    forest: Forest
    fences: Floats  # the lowest and the highest value that is not wild, by column
    floor: float | None = None  # a row with a wild value scores at least just above this

    def score_points(self, points: Floats) -> Floats:
        return self.forest.score(points)

    def score(self, values: Floats) -> Floats:
        return self.lifted(values, super().score(values))

    def lifted(self, values: Floats, scores: Floats) -> Floats:
        """To a tree, a wild value is no further out than the last one that it was grown on."""
        if self.floor is None:
            return scores
        wild = ((values < self.fences[0]) | (values > self.fences[1])).any(axis=1)
        return np.where(wild, np.maximum(scores, self.floor + _JUST_ABOVE * scores), scores)

    def steps(self, row: int) -> list[Step]:
        values = self.inputs.table.values[[row]]
        point, trees = self.space.points(values)[0].astype(np.float32), len(self.forest.cuts)
        stepped = range(min(trees, _TREES_STEPPED))
        steps = [step for tree in stepped for step in self._cuts(tree, row, point)]
        score = float(self.score_points(self.space.points(values))[0])
        usual = float(average_path(int(self.forest.sizes[0, 1])))
        shown = {"row": row, "score": score, "cuts": abs(math.log2(score)) * usual, "usual": usual}
        summary = counted(
            "In {n:,} tree, row {row:,} takes {cuts:.1f} cuts where {usual:.1f} are usual, and "
            "scores {score:.2f}.",
            "Over {n:,} trees, row {row:,} takes {cuts:.1f} cuts where {usual:.1f} are usual, and "
            "scores {score:.2f}.",
            trees,
            row=row + 1,
            cuts=shown["cuts"],
            usual=usual,
            score=score,
        )
        steps.append(Step("score", summary, shown))
        if (lifted := float(self.score(values)[0])) > score:
            caption = msg(
                "A tree cannot tell how far out a wild value is, so the score is raised to "
                "{score:.2f}.",
                score=lifted,
            )
            steps.append(Step("score", caption, shown | {"score": lifted, "phase": "raised"}))
        return steps

    def _cuts(self, tree: int, row: int, point: Singles) -> list[Step]:
        forest, node, steps = self.forest, 1, list[Step]()
        while node < forest.cuts.shape[1] and np.isfinite(cut := forest.cuts[tree, node]):
            place = int(forest.columns[tree, node])
            above = bool(point[place] > cut)
            node = 2 * node + above
            name, at = self.inputs.table.names[place], self._unscaled(place, float(cut))
            caption = counted(
                "Tree {tree}, cut {index}: {cut} leaves {n:,} sampled row on row {row:,}’s side.",
                "Tree {tree}, cut {index}: {cut} leaves {n:,} sampled rows on row {row:,}’s side.",
                int(forest.sizes[tree, node]),
                tree=tree + 1,
                index=len(steps) + 1,
                cut=self._cut_words(place, at),
                row=row + 1,
            )
            shown = {"row": row, "tree": tree, "column": name, "at": at, "above": above}
            shown |= {"scaled": cut, "depth": len(steps) + 1}
            shown |= {
                "before": int(forest.sizes[tree, node // 2]),
                "left": int(forest.sizes[tree, node]),
            }
            steps.append(Step("cut", caption, shown))
        return steps

    def _unscaled(self, place: int, cut: float) -> float:
        shape = self.space.shapes[place]
        return shape.value_at(cut) if isinstance(shape, NumberShape) else cut

    def _cut_words(self, place: int, at: float) -> Message:
        name = self.inputs.table.names[place]
        if self.inputs.table.is_category[place]:
            return msg("parting the rarer labels of “{name}” from the commoner", name=name)
        return msg("cutting “{name}” at {value}", name=name, value=number(at, 4))


def fit_forest(inputs: Inputs, parameters: ForestParameters, progress: Progress) -> Fit:
    basis, seed = inputs.basis.values, parameters.seed
    straight = fit_space(inputs.basis, True, seed, progress, _ROWS_FOR_SCALES)
    space = _unbent(straight, basis)
    asked = min(parameters.sample_size or len(basis), len(basis))
    size = min(asked, 2 ** int(math.log2(_MOST_LEAVES / parameters.trees)))
    # The trees draw from one pool, so that only those rows need scaling.
    pool = draw_rows(len(basis), min(size * parameters.trees, max(size, 2**16)), seed)
    points = np.ascontiguousarray(space.points(take_rows(basis, pool)).T, np.float32)
    random = np.random.default_rng(seed)
    samples = [
        random.choice(len(pool), size, replace=False).astype(np.uint32)
        for _ in range(parameters.trees)
    ]
    fences = np.array([_fences(shape, inputs.table.values.size) for shape in straight.shapes]).T
    model = ForestModel(inputs, space, grow_forest(points, samples, seed, progress), fences)
    scores = model.score_table(progress)
    threshold = _threshold(model, scores, straight, progress)
    model = replace(model, floor=threshold)
    notes = sample_notes(size, len(basis)) if size < asked else _subsample_notes(size, len(basis))
    return Fit(model, model.lifted(inputs.table.values, scores), threshold, notes)


def _unbent(space: Space, basis: Floats) -> Space:
    """The forest cuts the columns as they are: only their units change, which it cannot see."""
    shapes = tuple(
        replace(each, bend=0, pile=None, slips_below=-math.inf, slips_above=math.inf)
        if isinstance(each, NumberShape)
        else each
        for each in space.shapes
    )
    points = scaled(take_rows(basis, space.rows), shapes)
    bell, slack = fit_bell_with_gaps(points[space.tame], space.slack)
    sample = bell.filled(points)[0]
    return replace(space, shapes=shapes, fit_filler=lambda: bell, slack=slack, sample=sample)


def _fences(shape: Shape, cells: int) -> tuple[float, float]:
    if isinstance(shape, NumberShape):
        return shape.fences(cell_cutoff(shape, cells))
    return -math.inf, math.inf


def _subsample_notes(size: int, rows: int) -> tuple[Message, ...]:
    note = msg("Each tree is grown on {size:,} random rows out of {rows:,}.", size=size, rows=rows)
    return (note,) if size < rows else ()


def _threshold(model: ForestModel, scores: Floats, straight: Space, progress: Progress) -> float:
    """The highest score among rows that the automatic method finds ordinary.

    A forest's scores have no scale of chance: the rim of clean data can score as high as an error.
    """
    sample = replace(model.inputs.basis, values=take_rows(model.inputs.basis.values, straight.rows))
    renumbered = replace(straight, rows=np.arange(len(straight.rows)))
    checked = fit_in_space(Inputs(sample, sample), renumbered, progress.silent())
    ordinary = sample.values[checked.scores <= THRESHOLD]
    threshold = model.score(ordinary).max(initial=_UNREMARKABLE)
    if model.inputs.fits_itself and len(sample.values) < len(scores):
        above = np.flatnonzero(scores > threshold)
        above = above[np.argsort(scores[above])[-_MOST_RECHECKED:]]
        passed = checked.model.score(model.inputs.table.values[above]) <= THRESHOLD
        threshold = scores[above[passed]].max(initial=threshold)
    return float(threshold) + 1e-9
