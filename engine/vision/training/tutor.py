"""The Train page's jobs: check the samples, find what was trained before, and train."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import StepglassError
from engine.core.folders import state_folder
from engine.core.memo import Shelf
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.vision.preparation import prepare_training
from engine.vision.training.checkpoint import SUFFIX, checkpoint_bytes, load_checkpoint
from engine.vision.training.estimate import seconds_range
from engine.vision.training.inputs import Inputs
from engine.vision.training.lesson import TrainingLesson
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.run import Training, first_stage
from engine.vision.training.samples import Samples, load_samples, no_negatives
from engine.vision.training.trainer import Watch, saved_training, train

_SECONDS_UNASKED = 6
_CHECKPOINTS_KEPT = 10


@dataclass(frozen=True, eq=False)
class Study:
    lesson: TrainingLesson | None = None
    samples: Samples | None = None
    problem: Message | None = None  # why there are no samples to train on
    fits_record: bool = False  # the workspace's checkpoint is of these samples

    @property
    def training(self) -> Training | None:
        return None if self.lesson is None else self.lesson.training


class Tutor:
    def __init__(self) -> None:
        self._shelf = Shelf()
        self._last: Training | None = None
        self._cascade_cost: tuple[Inputs, float] | None = None

    def study(
        self,
        inputs: Inputs,
        parameters: TrainParameters,
        record: Source | None,
        train_if_quick: bool,
        progress: Progress,
    ) -> Study:
        """`record` is the training that the workspace holds, perhaps of other settings."""
        progress.begin(msg("Checking the samples"))
        identity = inputs.identity(parameters, progress)
        recorded = load_checkpoint(record, identity) if record else None
        fits = recorded is not None
        known = (
            saved_training(_folder(), identity),
            recorded,
            self._last if self._last and self._last.identity == identity else None,
        )
        furthest = max(filter(None, known), key=_how_far, default=None)
        training = furthest.under(parameters) if furthest else None
        try:
            samples = load_samples(inputs, parameters, progress, self._shelf)
        except StepglassError as error:
            lesson = TrainingLesson(training, ()) if training else None
            return Study(lesson, problem=error.message, fits_record=fits)
        training, first = training or Training.of(samples, parameters, identity), None
        is_quick = seconds_range(parameters, samples.background_pixels)[0] < _SECONDS_UNASKED
        if train_if_quick and is_quick and not training.is_finished:

            def show(so_far: Training) -> None:
                progress.so_far = TrainingLesson(so_far, samples.notes)

            self._last = training = train(training, samples, None, show, progress)
        if not training.stages:
            prepare_training(progress)
            if (first := first_stage(training, samples, progress)) is None:
                return Study(problem=no_negatives())
        rival = self._rival_of(inputs, training)
        return Study(
            TrainingLesson(training, samples.notes, first, rival), samples, fits_record=fits
        )

    def _rival_of(self, inputs: Inputs, training: Training) -> Message | None:
        if training.stages and training.parameters.shape == "cascade":
            self._cascade_cost = inputs, training.cost
        elif self._cascade_cost and self._cascade_cost[0] == inputs:
            cost = self._cascade_cost[1]
            return msg("In the plain cascade that you trained, it cost {cost:.1f}.", cost=cost)
        return None


def train_and_record(
    study: Study, watch: Watch, keep: Callable[[Source], object], progress: Progress
) -> Source:
    """`keep` is given the record after each stage, so that a crash loses only the one in hand."""
    assert study.training is not None and study.samples is not None
    kept = len(study.training.stages)

    def watch_and_keep(training: Training) -> None:
        nonlocal kept
        if len(training.stages) > kept:
            kept = len(training.stages)
            keep(record_of(training, progress))
        watch(training)

    with suppress(OSError):
        oldest_last = sorted(_folder().glob(f"*{SUFFIX}"), key=lambda each: -each.stat().st_mtime)
        for path in oldest_last[_CHECKPOINTS_KEPT:]:
            path.unlink()
    return record_of(
        train(study.training, study.samples, _folder(), watch_and_keep, progress), progress
    )


def record_of(training: Training, _: Progress) -> Source:
    return Source(f"training{SUFFIX}", checkpoint_bytes(training))


def _how_far(training: Training) -> tuple[int, bool]:
    return len(training.stages), training.ending is not None


def _folder() -> Path:
    return state_folder() / "training"
