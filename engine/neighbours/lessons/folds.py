"""Validation, fold by fold, and then what the scores mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.neighbours.inputs import Rows
from engine.neighbours.preparation import prepare_kernels
from engine.neighbours.scene import Scene, with_problem
from engine.neighbours.scores import TITLES, in_words, positive_class
from engine.neighbours.splits import Splitter
from engine.neighbours.validation import Figure, Learner, Validation, validate

MOST_ROWS = 50_000
PSEUDOCODE = (
    (0, msg("for each fold:")),
    (1, msg("fit scaling and encoding on the rest")),
    (1, msg("predict the fold from the rest")),
    (0, msg("score all the predictions")),
    (0, msg("compare with a constant answer")),
)
UNUSED, TRAINS, TESTS = range(3)
_MOST_STRIPES, _MOST_LINES = 400, 200


@dataclass(frozen=True, eq=False)
class FoldFrame(Chapter):
    fold: int | None  # None after the last
    figures: dict[str, Figure]  # so far


class FoldLesson(Lesson[FoldFrame]):
    def __init__(self, scene: Scene, validation: Validation, at_random: Validation | None) -> None:
        """`at_random` is what a random split would claim, if this one is by time or by group."""
        self.scene, self.validation, self._at_random = scene, validation, at_random
        self.main = "mae" if scene.problem.classes is None else "accuracy"
        self._closing = [self._on_f1] * (positive_class(scene.problem) is not None) + [
            self._summary
        ]

    def __len__(self) -> int:
        return len(self.validation.folds) + len(self._closing)

    def frame(self, step: int) -> FoldFrame:
        folds = len(self.validation.folds)
        if step >= folds:
            figures = self.validation.figures()
            return FoldFrame(*self._closing[step - folds](figures), None, figures)
        train, test = self.validation.folds.rows(step)
        own, constant = (self.validation.scores_on(test, each)[self.main] for each in (False, True))
        caption = msg(
            "Fold {fold:,} of {folds:,} learns from {train:,} rows and tests on {test:,}: "
            "{title} {score}.",
            fold=step + 1,
            folds=folds,
            train=len(train),
            test=len(test),
            title=TITLES[self.main],
            score=in_words(self.main, own),
        )
        formula = msg(
            "Always answering {answer} gives {score} here.",
            answer=self.scene.problem.answer_words(self.validation.constants[test[0]]),
            score=in_words(self.main, constant),
        )
        return FoldFrame(caption, (1, 2), (formula,), step, self.validation.figures(step + 1))

    @cached_property
    def stripes(self) -> NDArray[np.uint8]:
        """Each fold's use of some of the rows, as (folds, rows)."""
        folds = self.validation.folds
        rows = folds.order[
            np.linspace(0, len(folds.order) - 1, min(len(folds.order), _MOST_STRIPES)).astype(int)
        ]
        lines = np.linspace(0, len(folds) - 1, min(len(folds), _MOST_LINES))[:, None]
        ahead = folds.tested_in[rows] - lines
        is_tested = np.abs(ahead) < max(len(folds) / _MOST_LINES, 0.5)
        uses = np.where(is_tested, TESTS, np.where(folds.looks_ahead | (ahead < 0), TRAINS, UNUSED))
        return uses.astype(np.uint8)

    def outcomes(self, frame: FoldFrame) -> tuple[Rows, Rows]:
        """The rows that have been tested so far, and those of them whose class is wrong."""
        rows = self.validation.tested(None if frame.fold is None else frame.fold + 1)
        is_wrong = self.validation.predicted[rows] != self.scene.problem.answers[rows]
        return rows, rows[is_wrong & (self.scene.problem.classes is not None)]

    def _on_f1(self, figures: dict[str, Figure]) -> tuple[Message, tuple[int], tuple[Message, ...]]:
        problem = self.scene.problem
        precision, recall, f1 = (figures[name].score for name in ("precision", "recall", "f1"))
        positive = problem.answer_words(positive_class(problem) or 0)
        caption = msg(
            "For “{positive}”: precision {precision}, recall {recall}, F1 {f1}.",
            positive=positive,
            precision=in_words("precision", precision),
            recall=in_words("recall", recall),
            f1=in_words("f1", f1),
        )
        share = float(np.mean(problem.answers == positive_class(problem)))
        why = msg(
            "Calling every row “{positive}” has recall 100% and precision {share:.1%}. Their plain "
            "mean would be {mean:.1%}; the harmonic mean stays near the worse, at {f1:.1%}.",
            positive=positive,
            share=share,
            mean=(1 + share) / 2,
            f1=2 * share / (1 + share),
        )
        return caption, (3,), (msg("F1 = 2 · P · R / (P + R)"), why)

    def _summary(
        self, figures: dict[str, Figure]
    ) -> tuple[Message, tuple[int], tuple[Message, ...]]:
        main, problem = figures[self.main], self.scene.problem
        caption = msg(
            "{title} {score} on {rows}, against {baseline} for a constant answer.",
            title=TITLES[self.main],
            score=with_spread(self.main, main),
            rows=counted("{n:,} unseen row", "{n:,} unseen rows", len(self.validation.tested())),
            baseline=in_words(self.main, main.baseline),
        )
        formula = [msg("± is the standard deviation over the folds.")] * (main.spread is not None)
        if self._at_random is not None:
            claim = in_words(self.main, self._at_random.figures()[self.main].score)
            title = TITLES[self.main]
            formula.insert(
                0, msg("A random split would claim {title} {claim}.", title=title, claim=claim)
            )
        if problem.classes and isinstance(main.baseline, float) and main.baseline > 0.9:
            words = msg(
                "Accuracy means little here: ignoring the rare rows already gives {baseline:.1%}. "
                "Look at recall.",
                baseline=main.baseline,
            )
            formula.insert(0, words)
        dates = [each.name for each in problem.frame if each.dtype.is_temporal()]
        if dates and self.validation.folds.looks_ahead:
            formula.append(
                msg("To judge a forecast, split by the time in “{name}”.", name=dates[0])
            )
        formula = formula or [msg("The constant is the commonest class, or the mean.")]
        return caption, (4,), (*formula, *self.scene.data.notes, *problem.notes)


def with_spread(name: str, figure: Figure) -> str:
    score = in_words(name, figure.score)
    if figure.spread is None or isinstance(figure.score, Message):
        return score
    return f"{score} ± {in_words(name, figure.spread).removesuffix('%')}"


def fold_lesson(
    scene: Scene, learner: Learner, splitter: Splitter, progress: Progress
) -> FoldLesson:
    prepare_kernels(progress)
    progress.begin(msg("Cross-validating"))
    problem, at_random = scene.problem.at_most(MOST_ROWS, splitter.parameters.seed), None
    validation = validate(problem, learner, splitter.folds(problem), progress)
    if splitter.parameters.needs_column:
        folds = Splitter(splitter.parameters.changed(split="k_fold")).folds(problem)
        at_random = validate(problem, learner, folds, progress)
    return FoldLesson(with_problem(scene, problem), validation, at_random)
