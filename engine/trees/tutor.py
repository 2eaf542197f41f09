"""The jobs of the Trees tab. Each takes up what the earlier ones have already worked out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.tables.modelling.data import Data, Painted, read_data
from engine.trees.choosing import FEWEST_ROWS_TO_HOLD_OUT, choose, errors_along, hold_out
from engine.trees.complexity import cost_complexity
from engine.trees.demonstrations import resample, transform_bands
from engine.trees.growing import grow_rows
from engine.trees.layout import tidy
from engine.trees.lessons.doubts import Instability, Transforms
from engine.trees.lessons.growth import Growth
from engine.trees.lessons.scene import Grown
from engine.trees.lessons.trials import Hearings
from engine.trees.lessons.versus import Versus
from engine.trees.lessons.views import Plane, plane_of
from engine.trees.lessons.weakest_link import WeakestLinks
from engine.trees.parameters import GrowParameters, HoldOutParameters, PruneParameters
from engine.trees.preparation import prepare_kernels
from engine.trees.problem import pose, problem_notes
from engine.trees.reach import unreached_by
from engine.trees.reduced_error import reduced_error
from engine.trees.walking import error

Subject = TypeVar("Subject")

_RESAMPLES = 12


@dataclass(frozen=True)
class Request:
    data: Source | Painted
    version: object  # of the file, so that a job is another one once it has changed
    sheet: str | None
    target: str | None
    columns: tuple[str, ...] | None
    growth: GrowParameters
    hold_out: HoldOutParameters
    axes: tuple[str, str] | None


@dataclass(frozen=True, eq=False)
class Study(Generic[Subject]):
    data: Data
    grown: Grown
    plane: Plane
    lesson: Subject


class Tutor:
    def __init__(self) -> None:
        self._data, self._grown = Memo(read_data), Memo(_grow)
        self._planes = Memo(lambda grown, axes, _: plane_of(grown, axes))
        self._links, self._hearings = Memo(_links), Memo(_hearings)
        self._instability, self._transforms = Memo(_instability), Memo(_transforms)

    def _study(
        self, request: Request, lesson: Callable[[Grown], Subject], progress: Progress
    ) -> Study[Subject]:
        data = self._data(request.data, request.version, request.sheet, progress=progress)
        target = request.target if request.target in data.frame.columns else data.usual_target
        grown = self._grown(
            data, target, request.columns, request.growth, request.hold_out, progress=progress
        )
        return Study(
            data, grown, self._planes(grown, request.axes, progress=progress), lesson(grown)
        )

    def growth(self, request: Request, progress: Progress) -> Study[Growth]:
        return self._study(request, Growth, progress)

    def links(
        self,
        request: Request,
        pruning: PruneParameters,
        hand: tuple[str, dict[int, bool]],
        progress: Progress,
    ) -> Study[WeakestLinks]:
        """`hand` has the signature of the tree that its cuts were made in."""

        def lesson(grown: Grown) -> WeakestLinks:
            plain = self._links(grown, pruning, progress=progress)
            cuts = {node: cut for node, cut in hand[1].items() if node < len(grown.tree)}
            return WeakestLinks(
                grown, plain.path, plain.curves, cuts if hand[0] == grown.signature else {}
            )

        return self._study(request, lesson, progress)

    def hearings(self, request: Request, progress: Progress) -> Study[Hearings]:
        return self._study(
            request, lambda grown: self._hearings(grown, progress=progress), progress
        )

    def versus(
        self, request: Request, pruning: PruneParameters, progress: Progress
    ) -> Study[Versus]:
        def lesson(grown: Grown) -> Versus:
            links, hearings = (
                self._links(grown, pruning, progress=progress),
                self._hearings(grown, progress=progress),
            )
            test = links.curves.test
            errors = (
                test[0],
                test[links.curves.chosen],
                error(grown.tree, grown.parts.test, hearings.trials.closed),
            )
            layouts = (
                tidy(grown.tree, links.closed_at(links.curves.chosen)),
                tidy(grown.tree, hearings.trials.closed),
            )
            return Versus(
                links, hearings, errors_along(links.path, grown.parts.validation), errors, layouts
            )

        return self._study(request, lesson, progress)

    def instability(
        self, request: Request, pruning: PruneParameters, progress: Progress
    ) -> Study[Instability]:
        def lesson(grown: Grown) -> Instability:
            links = self._links(grown, pruning, progress=progress)
            return self._instability(links, pruning.cost, request.hold_out.seed, progress=progress)

        return self._study(request, lesson, progress)

    def transforms(
        self, request: Request, transform: str, column: str | None, progress: Progress
    ) -> Study[Transforms]:
        return self._study(
            request,
            lambda grown: self._transforms(grown, transform, column, progress=progress),
            progress,
        )


def _grow(
    data: Data,
    target: str,
    columns: tuple[str, ...] | None,
    growth: GrowParameters,
    holding: HoldOutParameters,
    progress: Progress,
) -> Grown:
    prepare_kernels(progress)
    names = [name for name in columns or (data.usable if data.is_painted else ()) if name != target]
    problem = pose(data.frame, target, columns=names or None, task=growth.task)
    parts = hold_out(problem, holding)
    tree = grow_rows(problem, parts.train, growth, progress)
    notes = (*data.notes, *problem_notes(data.frame, problem), *parts.notes)
    return Grown(
        data.frame, data.file_rows, growth, parts, tree, tidy(tree), notes, data.is_painted
    )


def _links(grown: Grown, pruning: PruneParameters, progress: Progress) -> WeakestLinks:
    path = cost_complexity(grown.tree, pruning.cost, progress)
    return WeakestLinks(
        grown, path, choose(path, grown.parts, grown.parameters, pruning, progress), {}
    )


def _hearings(grown: Grown, progress: Progress) -> Hearings:
    rows = grown.parts.validation
    if not len(rows):
        raise StepglassError(
            msg(
                "Reduced-error pruning needs at least {least} rows, to spare some for validation. "
                "Open a longer table, or paint more points on the Prune page.",
                least=FEWEST_ROWS_TO_HOLD_OUT,
            )
        )
    progress.begin(msg("Trying each pair of leaves"))
    unreached = unreached_by(grown.tree, rows)
    return Hearings(
        grown, reduced_error(grown.tree, rows, progress), unreached, error(grown.tree, rows)
    )


def _instability(links: WeakestLinks, cost: Any, seed: int, progress: Progress) -> Instability:
    grown, alphas, chosen = links.grown, links.path.alphas, links.curves.chosen
    # Amid the range of α that gives the chosen tree; its lower end would barely keep it.
    alpha = float(np.sqrt(alphas[chosen] * alphas[min(chosen + 1, len(alphas) - 1)]))
    found = resample(
        grown.tree, grown.parameters, _RESAMPLES, seed, grown.judging_rows, alpha, cost, progress
    )
    pairs = zip((grown.tree, *found.trees), (found.original_closed, *found.closed), strict=True)
    return Instability(grown, found, tuple(tidy(tree, closed) for tree, closed in pairs))


def _transforms(grown: Grown, transform: str, column: str | None, progress: Progress) -> Transforms:
    inputs = grown.problem.inputs
    is_number = column in inputs.names and inputs.categories[inputs.names.index(column)] is None
    bands = transform_bands(grown.tree, transform, column if is_number else None, progress=progress)
    held_out = np.concatenate([grown.parts.validation, grown.parts.test])
    return Transforms(grown, bands, len(bands.changed_rows(held_out)))
