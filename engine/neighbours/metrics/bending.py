"""The lesson on metric learning: the space after each step, its loss, and its accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.core.parameters import Ask
from engine.core.progress import Progress
from engine.neighbours.metrics.contrastive import Floats
from engine.neighbours.metrics.explaining import prepare_kernels
from engine.neighbours.metrics.judging import LEAST_CLASSES_TO_HOLD_OUT, Trial
from engine.neighbours.metrics.labelled import SAMPLES, Labelled, Rows, labelled_from
from engine.neighbours.metrics.learning import MOST_DIRECTIONS, LearningParameters, learn_metric
from engine.neighbours.metrics.pairs import draw_pairs
from engine.neighbours.metrics.viewing import flat_view, square_grid
from engine.neighbours.scene import Scene

Pair = tuple[int, int, bool]  # two rows, and whether they are similar


class BendParameters(LearningParameters):
    unseen_classes: Annotated[
        bool,
        Ask(
            msg("Judge on unseen classes"),
            msg("Hold out a third of the classes, in place of a third of each class’s rows."),
        ),
    ] = False


class Clicked(NamedTuple):
    fingerprint: int = 0  # of the rows that they were clicked on
    pairs: tuple[Pair, ...] = ()


@dataclass(frozen=True, eq=False)
class BendFrame(Chapter):
    points: Floats  # every row, on the screen's plane
    grid: Floats
    mistakes: Rows


class BendLesson(Lesson[BendFrame]):
    """Frame n is the space after n steps. Clicked pairs take the place of drawn ones."""

    def __init__(
        self,
        data: Labelled,
        parameters: BendParameters,
        clicked: Clicked,
        progress: Progress,
        scene: Scene | None = None,
    ) -> None:
        prepare_kernels(progress)
        self.data, self.scene, self.is_convex = data, scene, parameters.form == "convex"
        self.trial = trial = Trial.of(data.classes, parameters.unseen_classes, parameters.seed)
        places = {row: place for place, row in enumerate(trial.training.tolist())}
        own = clicked.pairs if clicked.fingerprint == data.fingerprint else ()
        self.clicked = tuple(pair for pair in own if pair[0] in places and pair[1] in places)
        given = [
            (places[first], places[second], similar) for first, second, similar in self.clicked
        ]
        self.metric = learn_metric(
            data.points[trial.training],
            pairs=given
            or draw_pairs(data.classes[trial.training], parameters.pair_count, parameters.seed),
            progress=progress,
            **parameters.model_dump(exclude={"unseen_classes"}),
        )
        self.losses = np.sum(self.metric.losses, axis=1)
        self._judge_each_step(progress)
        self.notes = [*data.notes, *self._own_notes(parameters, len(own) - len(self.clicked))]

    def __len__(self) -> int:
        return len(self.losses)

    @property
    def pseudocode(self) -> Sequence[tuple[int, Message]]:
        if self.is_convex:
            start, step = msg("S = I: the plain distance"), msg("move S down the gradient")
        else:
            start, step = msg("M = I: the plain distance"), msg("move M down the gradient")
        return (
            (0, start),
            (0, msg("for each step:")),
            (1, msg("similar pairs pull: d")),
            (1, msg("dissimilar push: max(1 − d, 0)")),
            (1, step),
            *([(1, msg("set its negative eigenvalues to 0"))] if self.is_convex else []),
            (0, msg("judge on what was held out")),
        )

    def frame(self, step: int) -> BendFrame:
        view, last = self._views[step], len(self.pseudocode) - 1
        lines = (0,) if step == 0 else (last,) if step == len(self) - 1 else tuple(range(1, last))
        return BendFrame(
            self.caption(step),
            lines,
            self._formula(step),
            self._mapped(step) @ view,
            self._grid @ self.metric.maps[step].T @ view,
            self._mistakes[step],
        )

    def caption(self, step: int) -> Message:
        right, count = self.accuracies[step], len(self.metric.pairs)
        judged = msg("rows of unseen classes") if self.trial.by_class else msg("held-out rows")
        if step == 0:
            return counted(
                "Before learning from {n:,} pair, the nearest neighbour is right "
                "for {right:.0%} of the {judged}.",
                "Before learning from {n:,} pairs, the nearest neighbour is right "
                "for {right:.0%} of the {judged}.",
                count,
                right=right,
                judged=judged,
            )
        return msg(
            "Step {step}: loss {loss:.3f}. The nearest neighbour is right for {right:.0%} "
            "of the {judged}; before, for {before:.0%}.",
            step=step,
            loss=self.losses[step],
            right=right,
            judged=judged,
            before=self.accuracies[0],
        )

    def shown_pairs(self, similar: bool, most: int) -> Rows:
        """(pairs, 2), as rows of the data."""
        pairs = self.metric.pairs
        return np.asarray(self.trial.training[pairs[pairs[:, 2] == similar][:most, :2]])

    def stretches(self, step: int) -> Floats:
        """By how much the map lengthens a move along each column; 0 for one that never varies."""
        now, before = (np.linalg.norm(self.metric.matrix_at(at), axis=0) for at in (step, 0))
        return np.asarray(now / np.where(before > 0, before, 1))

    def matrix_shown(self, step: int) -> Floats:
        """What is being learned, on the standardised columns."""
        matrix = self.metric.maps[step]
        return np.asarray(matrix.T @ matrix if self.is_convex else matrix)

    def neighbour_of(self, row: int, step: int) -> tuple[int, Message]:
        (other,), (distance,) = self.trial.nearest(self._mapped(step), np.array([row]))
        own, its = (self.data.class_names[self.data.classes[at]][:30] for at in (row, other))
        return int(other), msg(
            "{row} Its nearest neighbour, {d:.3g} away, is “{its}”.",
            row=msg("This training row is “{own}”.", own=own)
            if row in self.trial.training
            else msg("This held-out row is “{own}”.", own=own),
            its=its,
            d=distance,
        )

    def _mapped(self, step: int) -> Floats:
        return np.asarray(self._standardised @ self.metric.maps[step].T)

    def _judge_each_step(self, progress: Progress) -> None:
        progress.begin(msg("Judging each step"))
        self._standardised = self.metric.transform(self.data.points, 0)
        self._views: list[Floats] = []
        self._mistakes: list[Rows] = []
        seen, reaches = None, []
        for step in range(len(self)):
            progress.advance(step, len(self))
            mapped = self._mapped(step)
            self._views.append(flat_view(mapped, seen))
            self._mistakes.append(self.trial.mistakes(mapped, self.data.classes))
            seen = mapped @ self._views[-1]
            reaches.append(float(np.abs(seen).max()))
        self.start = self._mapped(0) @ self._views[0]
        self.accuracies = 1 - np.array([len(m) for m in self._mistakes]) / len(self.trial.judged)
        self.reach = 1.08 * max(reaches)  # from the origin, of a view that holds every step
        self._grid = square_grid(reaches[0]) @ self._views[0].T

    def _formula(self, step: int) -> tuple[Message, ...]:
        pull, push, penalty = self.metric.losses[step]
        return (
            msg("d = (x − x’)ᵀ S (x − x’)") if self.is_convex else msg("d = ‖M (x − x’)‖"),
            msg("loss = pull + push + penalty"),
            msg(
                "= {pull:.3f} + {push:.3f} + {penalty:.3f} = {loss:.3f}",
                pull=pull,
                push=push,
                penalty=penalty,
                loss=self.losses[step],
            ),
        )

    def _own_notes(self, parameters: BendParameters, left_out: int) -> list[Message]:
        notes = []
        if parameters.unseen_classes and not self.trial.by_class:
            notes.append(
                msg(
                    "Holding out classes needs {n} of them or more, so rows are held out.",
                    n=LEAST_CLASSES_TO_HOLD_OUT,
                )
            )
        if len(self.data.columns) > MOST_DIRECTIONS:
            notes.append(msg("Only the {n} widest directions (PCA) are bent.", n=MOST_DIRECTIONS))
        if self.accuracies[-1] < self.accuracies[0]:
            notes.append(msg("Here the plain distance does better: a lower loss is no guarantee."))
        if left_out:
            notes.append(
                counted(
                    "{n} clicked pair is not used, as it has a held-out row.",
                    "{n} clicked pairs are not used, as they have held-out rows.",
                    left_out,
                )
            )
        if len({similar for *_, similar in self.clicked}) == 1:
            notes.append(msg("Add a pair of the other kind, or nothing holds the space in shape."))
        return notes


def bend_sample(
    name: str, parameters: BendParameters, clicked: Clicked, progress: Progress
) -> BendLesson:
    return BendLesson(SAMPLES[name](), parameters, clicked, progress)


def bend_scene(
    scene: Scene, parameters: BendParameters, clicked: Clicked, progress: Progress
) -> BendLesson:
    return BendLesson(labelled_from(scene.problem), parameters, clicked, progress, scene)
