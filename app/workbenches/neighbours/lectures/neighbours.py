"""The lesson on nearest neighbours, and on judging a model honestly."""

from app.lectures.script import Script, Told
from app.widgets.table_input import sample
from app.workbenches.neighbours.document import NeighboursDocument, NeighboursSelection
from engine.core.messages import msg
from engine.neighbours.lessons.column_steps import ColumnLesson
from engine.neighbours.lessons.folds import FoldLesson
from engine.neighbours.lessons.overfit import OverfitLesson
from engine.neighbours.lessons.vote import Fitted, VoteLesson
from engine.neighbours.parameters import FitParameters, ModelParameters, SplitParameters
from engine.neighbours.scores import error_words, in_words
from engine.tables.planes import ready_set

SCRIPT = Script()

_MOONS = NeighboursDocument()
_FEW = _MOONS.changed(points=ready_set("moons")[:60])  # so that the back row can count them
_RINGS = _MOONS.changed(points=ready_set("rings"))
_CURVE = _MOONS.changed(points=ready_set("curve"), is_curve=True)
_PENGUINS = _MOONS.changed(points=None, target="species", columns=("bill_length_mm", "body_mass_g"))
_FLATS = _MOONS.changed(
    points=None, source=sample("flats.csv"), target="Price", axes=("East", "North")
)
_ON_THE_BORDER = NeighboursSelection(query=(2.9, 4.2))  # its nearest point is outvoted
_A_PENGUIN = NeighboursSelection(query=(53, 4250))  # a long bill on a middling body


def _vote(result: Fitted, selection: NeighboursSelection) -> VoteLesson:
    return VoteLesson(result, selection.query, None, {})


def _answer(vote: VoteLesson) -> str:
    return vote.model.training.answer_words(vote.answer)


@SCRIPT.scene(
    "predict",
    _FEW.changed(model=ModelParameters(k=1)),
    selection=_ON_THE_BORDER,
    charts=False,
)
def _nearest(result: Fitted) -> Told:
    return Told(
        msg("To classify a point, ask the nearest example"),
        msg(
            "We know the class of {n} points, and want that of the star. Its nearest point says "
            "{answer}, so we do too: there is no training at all. The background is the answer "
            "for every place. See how a single stray point bends the border.",
            n=len(result.scene.problem),
            answer=_answer(_vote(result, _ON_THE_BORDER)),
        ),
        first=0,
    )


@SCRIPT.scene(
    "predict", _FEW.changed(model=ModelParameters(k=5)), selection=_ON_THE_BORDER, pins=("k",)
)
def _voting(result: Fitted) -> Told:
    vote = _vote(result, _ON_THE_BORDER)
    return Told(
        msg("Several neighbours can outvote the nearest one"),
        msg(
            "The same star now asks {k} neighbours, nearest first. Watch the vote turn: {answer} "
            "wins with {share:.0%}, and the border is smoother. Drag the star, and raise k. "
            "What is left of the border when every point votes?",
            k=len(vote.ids),
            answer=_answer(vote),
            share=vote.frame(len(vote) - 1).tally[vote.answer],
        ),
        first=1,
    )


@SCRIPT.scene(
    "predict",
    _PENGUINS.changed(model=ModelParameters(scaling="none")),
    selection=_A_PENGUIN,
    charts=False,
)
def _unscaled(result: Fitted) -> Told:
    return Told(
        msg("Without scaling, the grams decide alone"),
        msg(
            "Real penguins: bill length in millimetres across, mass in grams up. One gram counts "
            "as much as one millimetre, so the regions are flat stripes. The star’s “neighbours” "
            "merely weigh the same, and they vote for {answer}.",
            answer=_answer(_vote(result, _A_PENGUIN)),
        ),
    )


@SCRIPT.scene(
    "predict", _PENGUINS, selection=_A_PENGUIN, charts=False, pins=("scaling", "distance")
)
def _scaled(result: Fitted) -> Told:
    return Told(
        msg("Scale the columns, and near means alike"),
        msg(
            "Each column is now divided by its standard deviation. The stripes give way to a "
            "region for each species, and the same star is a {answer}. The distance is the whole "
            "model. Try Manhattan or Chebyshev: does it matter as much as scaling?",
            answer=_answer(_vote(result, _A_PENGUIN)),
        ),
    )


@SCRIPT.scene("validate", _MOONS, pins=("folds",))
def _folds(result: FoldLesson) -> Told:
    accuracy, folds = result.validation.figures()["accuracy"], len(result.validation.folds)
    return Told(
        msg("Judge a model on rows that it has not seen"),
        msg(
            "A training row is its own nearest neighbour, so it makes a poor test. Cut the rows "
            "into {folds} folds, and predict each from the others. Every row is tested once: "
            "{score} are right, against {baseline} for a constant. The rings mark the mistakes.",
            folds=folds,
            score=in_words("accuracy", accuracy.score),
            baseline=in_words("accuracy", accuracy.baseline),
        ),
        first=0,
        stride=2,
    )


@SCRIPT.scene("overfit", _RINGS.changed(fitting=FitParameters(max_k=61)))
def _choosing_k(result: OverfitLesson) -> Told:
    curves, problem = result.curves, result.scene.problem
    return Told(
        msg("A large k blurs; k = 1 learns the noise"),
        msg(
            "At k = {most} the inner ring spills over the outer one. At k = 1 the error is {own} "
            "on the model’s own rows, but {unseen} on unseen ones. Validation picks k = {best}. "
            "Its {chosen} is a lucky best of many: rows kept aside give {final}.",
            most=curves.candidates[0],
            own=error_words(result.training_errors[-1], problem),
            unseen=error_words(curves.errors[-1], problem),
            best=curves.candidates[curves.best],
            chosen=error_words(curves.errors[curves.best], problem),
            final=error_words(result.untouched[1], problem),
        ),
        first=0,
        stride=20,
    )


@SCRIPT.scene(
    "overfit",
    _CURVE.changed(fitting=FitParameters(model="polynomial", rows=30, max_degree=15)),
    pins=("rows",),
)
def _polynomial(result: OverfitLesson) -> Told:
    curves = result.curves
    return Told(
        msg("Any flexible model can overfit"),
        msg(
            "A polynomial through {rows} points tells the same story. As the degree grows, the "
            "error on its own rows only falls. On unseen rows it is least at degree {best}, and "
            "then climbs. Give it more rows: does degree {most} still go wild?",
            rows=len(result.scene.problem),
            best=curves.candidates[curves.best],
            most=curves.candidates[-1],
        ),
        first=0,
        last=-2,
        stride=3,
    )


@SCRIPT.scene("validate", _MOONS.changed(points=None, source=sample("rare.csv")), why=True)
def _rare(result: FoldLesson) -> Told:
    figures = result.validation.figures()
    return Told(
        msg("High accuracy can hide a useless model"),
        msg(
            "Faulty machines are rare, so their neighbours are sound ones. The accuracy is "
            "{score}, but always answering “sound” gives {baseline} too. The recall, the share of "
            "the faults that are found, is {recall}. Always compare with a constant.",
            score=in_words("accuracy", figures["accuracy"].score),
            baseline=in_words("accuracy", figures["accuracy"].baseline),
            recall=in_words("recall", figures["recall"].score),
        ),
    )


@SCRIPT.scene("validate", _FLATS.changed(splitting=SplitParameters(split="k_fold")))
def _leak(result: FoldLesson) -> Told:
    error = result.validation.figures()["mae"]
    return Told(
        msg("A random split can leak the answer"),
        msg(
            "Each clump is a building, and we predict its flats’ prices. The mean error (MAE) is "
            "{score}, against {baseline} for a constant: a fine model? Look at one fold. The "
            "tested flats have training flats in their own building.",
            score=in_words("mae", error.score),
            baseline=in_words("mae", error.baseline),
        ),
        first=0,
        stride=len(result),
    )


@SCRIPT.scene(
    "validate",
    _FLATS.changed(splitting=SplitParameters(split="group"), split_by="Building"),
    pins=("split",),
)
def _groups(result: FoldLesson) -> Told:
    error = result.validation.figures()["mae"]
    return Told(
        msg("Test on new buildings, and the skill is gone"),
        msg(
            "Now each fold holds out whole buildings. The error rises to {score}, and a constant "
            "gives {baseline}: the model had only memorised addresses. Split as the model will be "
            "used: by group for new groups, by time for the future.",
            score=in_words("mae", error.score),
            baseline=in_words("mae", error.baseline),
        ),
        first=0,
        stride=2,
    )


@SCRIPT.scene("columns", _MOONS)
def _curse(result: ColumnLesson) -> Told:
    clean, noisy, problem = result.steps[0], result.steps[-1], result.scene.problem
    return Told(
        msg("Among many useless columns, nobody is near"),
        msg(
            "Add columns of pure noise to the moons. Each adds to every distance, so all the "
            "distances crowd around their mean. With {n} of them the error has grown from "
            "{before} to {after}. This is the curse of dimensionality: choose your columns.",
            n=noisy.count,
            before=error_words(clean.error, problem),
            after=error_words(noisy.error, problem),
        ),
        first=0,
        stride=3,
    )


@SCRIPT.scene(
    "predict",
    _RINGS,
    selection=NeighboursSelection(query=(7.2, 6.9)),
    why=True,
    charts=False,
    pins=("k", "weights"),
)
def _to_remember(result: Fitted) -> Told:
    return Told(
        msg("Scale, choose k by validation, test honestly"),
        msg(
            "With no formula for a ring, {k} neighbours still find one. The price is care: scale "
            "the columns and drop useless ones; choose k on unseen rows; compare with a constant; "
            "and split the rows as life will. Next: how to find the neighbours fast.",
            k=result.model.parameters.k,
        ),
    )
