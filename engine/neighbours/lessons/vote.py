"""One query: its neighbours come in one by one, and then they vote."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.core.lesson import Chapter, Lesson
from engine.core.memo import Memo
from engine.core.messages import Message, counted, msg, tr
from engine.core.progress import Progress
from engine.distances import Nearest
from engine.distances.ranking import nearest_in
from engine.neighbours.lessons.query import cells_of, place, query_of
from engine.neighbours.model import Model
from engine.neighbours.parameters import ModelParameters
from engine.neighbours.preparation import prepare_kernels
from engine.neighbours.regions import Regions, middle_row, regions_of
from engine.neighbours.scene import Scene
from engine.neighbours.validation import Learner
from engine.neighbours.voting import weights_of
from engine.tables.modelling.target import Floats, plain_number

PSEUDOCODE = (
    (0, msg("scale the columns")),
    (0, msg("measure the distance to every row")),
    (0, msg("for each of the k nearest:")),
    (1, msg("add its weight to its answer")),
    (0, msg("predict the heaviest class, or the mean")),
)
_GROUP_NAMES = {
    "numbers": msg("numbers"),
    "categories": msg("labels that differ"),
    "strings": msg("edits"),
    "sets": msg("unshared words"),
}
_OF_THE_VOTE = {
    name: ModelParameters.model_fields[name].default for name in ("weights", "alpha", "beta")
}


@dataclass(frozen=True, eq=False)
class Fitted:
    scene: Scene
    model: Model
    regions: Floats | None


class Fitter:
    """The Predict page's job. A change of k or of the weights only votes again."""

    def __init__(self) -> None:
        self._model = Memo(lambda problem, learner, progress: learner.fit(problem, progress))
        self._regions: Memo[Regions] = Memo(regions_of)

    def __call__(self, scene: Scene, learner: Learner, progress: Progress) -> Fitted:
        prepare_kernels(progress)
        progress.begin(msg("Finding neighbours"))
        parameters, regions = learner.parameters, None
        plain = learner if parameters.learn_weights else learner.changed(k=1, **_OF_THE_VOTE)
        model: Model = self._model(scene.problem, plain, progress=progress)
        if scene.plane is not None:
            enough = max(1 << (parameters.k - 1).bit_length(), 8)
            regions = self._regions(model, scene.plane, enough, progress=progress).answers(
                parameters
            )
        return Fitted(
            scene, replace(model, space=replace(model.space, parameters=parameters)), regions
        )


@dataclass(frozen=True, eq=False)
class VoteFrame(Chapter):
    taken: int  # neighbours so far
    tally: Mapping[float, float]  # each answer's share of the weight so far


class VoteLesson(Lesson[VoteFrame]):
    def __init__(
        self,
        fitted: Fitted,
        point: tuple[float, float] | None,
        row: int | None,
        typed: Mapping[str, str],
    ) -> None:
        """The query is a row, or the middle one, with what was dragged and typed in its place."""
        self.model, plane = fitted.model, fitted.scene.plane
        self._target = fitted.scene.target_words
        problem, self._rows_in_file = self.model.training, fitted.scene.data.file_rows
        row = row if row is not None and row < len(problem) else None
        self.row = row if point is None and not typed else None  # then it does not count itself
        usual = cells_of(self.model.training, row, plane)
        typed = {name: text for name, text in typed.items() if name in usual}
        self.cells = usual | typed
        query, self._doubts = query_of(self.model.training, row, self.cells, typed)
        self.point = None if plane is None else place(query, plane, point, row is not None)
        self._placed = self.model.space.place(query)
        table = self.model.distances(self._placed)
        if self.row is not None:
            table[0, self.row] = np.inf
        found = nearest_in(table, min(self.model.parameters.k, len(problem)))
        self.ids, self.distances = (each[0, found.ids[0] >= 0] for each in found)
        self._found = Nearest(self.ids[None], self.distances[None])
        (self.weights,) = weights_of(self._found.distances, self.model.parameters)
        self.answer = float(self.model.verdicts(self._found, self.model.parameters).answers[0])

    def __len__(self) -> int:
        return len(self.ids) + 2

    def frame(self, step: int) -> VoteFrame:
        taken, problem = min(step, len(self.ids)), self.model.training
        answers, places = np.unique(problem.answers[self.ids[:taken]], return_inverse=True)
        shares = np.bincount(places, self.weights[:taken]) / (self.weights.sum() or 1)
        tally = dict(zip(answers.tolist(), shares.tolist(), strict=True))
        if step == 0:
            return VoteFrame(*self._opening(), taken, tally)
        words = self._neighbour(step - 1) if step == taken else self._verdict(tally)
        return VoteFrame(*words, taken, tally)

    def about(self, rank: int) -> str:
        """A neighbour's text, or else its row in the file."""
        problem = self.model.training
        at = int(problem.rows[self.ids[rank]])
        if problem.inputs.texts:
            return str(problem.frame[problem.inputs.texts[0].name][at])
        if np.isnan(problem.inputs.numbers[self.ids[rank]]).any():
            return tr("row {row:,}, with gaps", row=self._rows_in_file[at])
        return tr("row {row:,}", row=self._rows_in_file[at])

    def _opening(self) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        problem, parameters = self.model.training, self.model.parameters
        caption = counted(
            "To predict “{target}”, the query is compared with {n:,} row.",
            "To predict “{target}”, the query is compared with {n:,} rows.",
            len(problem) - (self.row is not None),
            target=self._target,
        )
        formula = {
            "standard": msg("scaled = (value − mean) / deviation"),
            "min_max": msg("scaled = (value − least) / range"),
            "none": msg("Nothing is scaled."),
        }[parameters.scaling]
        return caption, (0, 1), (formula, *self._on_the_widest())

    def _on_the_widest(self) -> list[Message]:
        points, names = self.model.points.numbers, self.model.space.names
        if len(names) < 2 or self.model.space.ranking or self.model.parameters.scaling != "none":
            return []
        some = points[:: 1 + len(points) // 5000]
        variances = np.square(np.nan_to_num(some - middle_row(self.model.points).numbers)).sum(
            axis=0
        )
        if not variances.any():
            return []
        share = variances.max() / variances.sum()
        name = names[variances.argmax()]
        return [msg("“{name}” alone makes {share:.1%} of the distance.", name=name, share=share)]

    def _neighbour(self, rank: int) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        model, distance = self.model, float(self.distances[rank])
        parameters, point = model.parameters, model.points.take(self.ids[rank : rank + 1])
        weight = weights_of(self._found.distances, parameters, relative=False)[0, rank]
        caption = msg(
            "Neighbour {i}, {which}, is {d} away and says {answer}, with the weight {w:.3g}.",
            i=rank + 1,
            which=self.about(rank),
            d=plain_number(distance),
            answer=model.training.answer_words(model.training.answers[self.ids[rank]]),
            w=weight,
        )
        formula = [msg("d = {d:.3g}", d=distance)]
        if len(model.group_weights) > 1:
            formula += [
                msg(
                    "{group}: {weight:g} × {d:.3g}",
                    group=_GROUP_NAMES[group],
                    weight=model.group_weights[group],
                    d=table[0, 0],
                )
                for group, table in model.parts(self._placed, point)
            ]
        how = _weight_formula(parameters, len(self.ids), rank + 1, distance)
        formula.append(
            msg("weight = {how} = {weight:.3g}", how=how, weight=weight)
            if how
            else msg("weight = 1")
        )
        return caption, (2, 3), tuple(formula)

    def _verdict(
        self, tally: Mapping[float, float]
    ) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        problem, count = self.model.training, len(self.ids)
        answer = problem.answer_words(self.answer)
        whole = weights_of(self._found.distances, self.model.parameters, relative=False).sum()
        neighbours = counted("{n:,} neighbour", "{n:,} neighbours", count)
        if not count:
            caption = msg(
                "No row can be compared, so the baseline answers: {answer}.", answer=answer
            )
            formula = [msg("The query shares no known number with any row.")]
        elif problem.classes is None:
            caption = msg(
                "The weighted mean of {neighbours} is {answer}.",
                neighbours=neighbours,
                answer=answer,
            )
            formula = [
                msg("Σ weight × value / Σ weight"),
                msg(
                    "= {sum} / {whole:.3g} = {answer}",
                    sum=plain_number(self.answer * whole, 4),
                    whole=whole,
                    answer=answer,
                ),
            ]
        else:
            caption = msg(
                "{answer} wins with {share:.0%} of the weight of {neighbours}.",
                answer=answer,
                share=tally[self.answer],
                neighbours=neighbours,
            )
            formula = [
                msg(
                    "its weight / all = {own:.3g} / {whole:.3g} = {share:.0%}",
                    own=tally[self.answer] * whole,
                    whole=whole,
                    share=tally[self.answer],
                )
            ]
            if sum(abs(share - tally[self.answer]) < 1e-9 for share in tally.values()) > 1:
                formula.append(msg("A tie goes to the class of the nearest."))
        if self.row is not None:
            truth = problem.answer_words(problem.answers[self.row])
            formula.append(msg("The row itself, left out, says {truth}.", truth=truth))
        return caption, (4,), (*formula, *self._doubts, *self._on_the_widest())


def _weight_formula(parameters: ModelParameters, k: int, i: int, d: float) -> Message | None:
    return {
        "rank": msg("({k} + 1 − {i}) / {k}", k=k, i=i),
        "rank_power": msg("{alpha:g} to the {i}", alpha=parameters.alpha, i=i),
        "inverse": msg("1 / ({d:.3g} + {beta:g})", d=d, beta=parameters.beta),
        "exp": msg("exp(−{d:.3g})", d=d),
        "distance_power": msg("{alpha:g} to the {d:.3g}", alpha=parameters.alpha, d=d),
    }.get(parameters.weights)
