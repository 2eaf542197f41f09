"""The table as the row methods see it: columns on one scale, and no gaps."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.bell import Bell, fit_bell, fit_bell_with_gaps
from engine.outliers.blame import MOST_NAMED, Blame, heaviest
from engine.outliers.cutoffs import has_rows_for_covariance
from engine.outliers.model import (
    FARTHEST,
    FEWEST_VALUES,
    Floats,
    Indices,
    Mask,
    Model,
    Step,
    column_pieces,
    draw_rows,
    sample_notes,
    score_in_pieces,
    take_rows,
)
from engine.outliers.scaling import reaches
from engine.outliers.shapes import (
    LabelShape,
    NumberShape,
    Shape,
    label_shape,
    number_shapes,
    scaled,
    scaled_with_gaps,
    sort_and_outline,
    wild_limit,
)
from engine.outliers.wording import listed, number, span
from engine.tables.matrix import Matrix

_MOST_ROWS = 20_000
_CELLS_SORTED_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Space:
    shapes: tuple[Shape, ...]
    fit_filler: Callable[[], Bell]  # a table without gaps needs it only for its reasons
    slack: Floats  # added to every covariance, for the spread that `sample` does not show
    notes: tuple[Message, ...]
    rows: Indices  # of the basis: all of them, or a random sample
    sample: Floats  # those rows as points
    tame: Mask  # those without a wild value
    complete: Mask  # those without a gap
    bounded: Mask  # those without a value that counts as infinite

    @cached_property
    def bell(self) -> Bell:
        """Fills the gaps."""
        return self.fit_filler()

    def points(self, values: Floats) -> Floats:
        points, gaps = scaled_with_gaps(values, self.shapes)
        return self.bell.filled(points, with_doubt=False)[0] if gaps else points

    def kept(self, members: Mask, gone: Indices) -> Mask:
        """These members of the sample, less some rows of the basis if enough are left."""
        kept = members & ~np.isin(self.rows, gone)
        return kept if kept.sum() >= FEWEST_VALUES else members


def fit_space(
    basis: Matrix, straighten: bool, seed: int, progress: Progress, most: int = _MOST_ROWS
) -> Space:
    rows = draw_rows(len(basis.values), most, seed)
    values, notes = take_rows(basis.values, rows), sample_notes(len(rows), len(basis.values))
    if np.isnan(values[:, 0]).any():  # or no row is blank
        in_use = ~np.isnan(values).all(axis=1)
        if FEWEST_VALUES <= in_use.sum() < len(rows):
            rows, values = rows[in_use], values[in_use]
    shapes = _shapes(basis, values, straighten, seed, progress)
    points = scaled(values, shapes)
    reach, complete = reaches(points.T)
    tame, bounded = reach <= wild_limit(len(rows)), reach < FARTHEST
    if np.count_nonzero(tame) < max(FEWEST_VALUES, len(rows) / 2):
        tame[:] = True
    members = tame.nonzero()[0]
    # Labels, piles and all the columns of a wide table vary more than their covariance says.
    wide = not has_rows_for_covariance(len(members) - 1, len(shapes))
    slack = np.diag([float(wide or _is_lumpy(shape)) for shape in shapes])

    def fit_filler() -> Bell:
        return fit_bell(take_rows(points, members), slack)

    if complete.all():
        return Space(shapes, fit_filler, slack, notes, rows, points, tame, complete, bounded)
    bell, slack = fit_bell_with_gaps(take_rows(points, members), slack)
    sample = bell.filled(points)[0]
    bounded = reaches(np.ascontiguousarray(sample.T))[0] < FARTHEST
    return Space(shapes, lambda: bell, slack, notes, rows, sample, tame, complete, bounded)


def _shapes(
    basis: Matrix, sample: Floats, straighten: bool, seed: int, progress: Progress
) -> tuple[Shape, ...]:
    def outlined(places: Indices) -> tuple[Floats, Floats]:
        return sort_and_outline(sample.T.take(places, axis=0), straighten)

    pieces = column_pieces((~basis.is_category).nonzero()[0], len(sample), _CELLS_SORTED_AT_ONCE)
    found = run_pieces(outlined, pieces, Progress(progress))
    numbers = (shape for each in found for shape in number_shapes(*each, straighten))

    def shape_of(place: int) -> Shape:
        progress.check()
        if basis.categories[place] is not None:
            return label_shape(basis.values[:, place])
        shape = next(numbers)
        # A column that is nearly all gaps or one value shows too little in a sample of rows.
        is_thin = shape.count < 200 or shape.spread == shape.least_spread
        if is_thin and len(sample) < len(basis.values):
            return _shape_of_whole(basis.values[:, place], straighten, seed)
        return shape

    return tuple(map(shape_of, range(len(basis.names))))


def _shape_of_whole(column: Floats, straighten: bool, seed: int) -> NumberShape:
    known = column[~np.isnan(column)]
    drawn = known[draw_rows(len(known), 10 * _MOST_ROWS, seed)]
    return number_shapes(*sort_and_outline(drawn[None], straighten), straighten)[0]


def _is_lumpy(shape: Shape) -> bool:
    return isinstance(shape, LabelShape) or shape.pile is not None


@dataclass(frozen=True, eq=False)
class RowModel(Model):
    """A method that judges whole rows."""

    space: Space

    @abstractmethod
    def score_points(self, points: Floats) -> Floats: ...

    def score(self, values: Floats) -> Floats:
        return self.score_points(self.space.points(values))

    def score_table(self, progress: Progress) -> Floats:
        values = self.inputs.table.values
        return score_in_pieces(lambda rows: self.score(values[rows]), values.shape, progress)

    def expected(self, values: Floats, rows: Indices) -> Floats:
        """Values for these rows as points, with each gap at its likeliest value."""
        return self.space.points(values)

    def without(self, rows: Indices) -> Self:
        space = self.space
        bell = fit_bell(space.sample[space.kept(space.tame, rows)], space.slack)
        return replace(self, space=replace(space, fit_filler=lambda: bell))

    def blame(self, rows: Indices, threshold: float) -> Blame:
        """The wild cells, or else those whose blanking would lower the score most."""
        values, wild = self.inputs.table.values[rows], wild_limit(len(self.space.rows))
        sizes = np.abs(scaled(values, self.space.shapes))
        weights, together = heaviest(sizes, wild, MOST_NAMED), np.zeros(len(rows), np.bool_)
        subtle = np.flatnonzero(np.fmax.reduce(sizes, axis=1) <= wild)
        drops = self._drops(rows[subtle])
        most = np.fmax.reduce(drops, axis=1)
        helped = most > 0
        weights[subtle[helped]] = heaviest(drops[helped], most[helped, None] / 3, MOST_NAMED)
        together[subtle[helped]] = True
        return Blame(weights, together)

    def suspects(self, values: Floats) -> Mask:
        """The cells worth trying a row without."""
        return ~np.isnan(values)

    def _drops(self, rows: Indices) -> Floats:
        values = self.inputs.table.values[rows]
        which, places = np.nonzero(self.suspects(values))
        variants, drops = values[which], np.full(values.shape, np.nan)
        if len(which):
            variants[np.arange(len(which)), places] = np.nan
            before = self.score_instead(values, rows)[which]
            drops[which, places] = before - self.score_instead(variants, rows[which])
        return drops

    def reason(self, row: int, blame: Blame, threshold: float) -> Message:
        cells = self.described(row, places := blame.named())
        if len(places) == 1 or not blame.together[0]:
            return cells
        return msg("These do not go together: {cells}", cells=cells)

    def described(self, row: int, places: Indices) -> Message:
        return msg("{cells}.", cells=listed([self.cell_words(row, int(place)) for place in places]))

    def cell_words(self, row: int, place: int) -> Message:
        table, shape = self.inputs.table, self.space.shapes[place]
        name, value, labels = table.names[place], table.values[row, place], table.categories[place]
        if isinstance(shape, NumberShape):
            return msg(
                "“{name}” is {value}, where most are {usual}",
                name=name,
                value=number(value),
                usual=span(*shape.usual),
            )
        assert labels is not None
        return counted(
            "“{name}” is “{label}”, which was seen {n:,} time",
            "“{name}” is “{label}”, which was seen {n:,} times",
            int(shape.counts[min(int(value), len(shape.counts) - 1)]),
            name=name,
            label=labels[int(value)],
        )

    def scaling_step(self) -> Step:
        bent = [isinstance(each, NumberShape) and each.bend != 0 for each in self.space.shapes]
        caption = counted(
            "{n:,} column is put on a common scale; skewed, and so on a log scale: {bent:,}.",
            "{n:,} columns are put on a common scale; skewed, and so on a log scale: {bent:,}.",
            len(bent),
            bent=sum(bent),
        )
        return Step("scale", caption, {"rows": self.space.rows, "points": self.space.sample})
