"""`train_cascade`: from files to a cascade, with a checkpoint after each stage."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.vision.preparation import prepare_training
from engine.vision.training.checkpoint import SUFFIX, load_checkpoint, save_checkpoint
from engine.vision.training.inputs import Given, Inputs, gather
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.run import Training, go_on
from engine.vision.training.samples import Samples, load_samples, no_negatives

Watch = Callable[[Training], object]


def train_cascade(
    positives: Given | Iterable[Given],
    negatives: Given | Iterable[Given] = (),
    *,
    checkpoints: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Training:
    """`settings` are fields of `TrainParameters`. With a folder for `checkpoints`, it resumes."""
    parameters, progress = TrainParameters.checked(settings), progress or Progress()
    inputs = Inputs(gather(positives), gather(negatives))
    folder = None if checkpoints is None else Path(checkpoints)
    samples = load_samples(inputs, parameters, progress)
    start = starting_point(inputs, samples, parameters, folder, progress)
    return train(start, samples, folder, lambda _: None, progress)


def checkpoint_path(folder: Path, identity: str) -> Path:
    return folder / f"training-{identity}{SUFFIX}"


def saved_training(folder: Path | None, identity: str) -> Training | None:
    if folder is None or not (path := checkpoint_path(folder, identity)).exists():
        return None
    return load_checkpoint(as_source(path), identity)


def starting_point(
    inputs: Inputs,
    samples: Samples,
    parameters: TrainParameters,
    folder: Path | None,
    progress: Progress,
) -> Training:
    identity = inputs.identity(parameters, progress) if folder else ""
    saved = saved_training(folder, identity)
    return saved.under(parameters) if saved else Training.of(samples, parameters, identity)


def train(
    start: Training, samples: Samples, folder: Path | None, watch: Watch, progress: Progress
) -> Training:
    def save_and_tell(training: Training) -> None:
        if folder is not None and training.growing is None and training.stages:
            save_checkpoint(checkpoint_path(folder, training.identity), training)
        watch(training)

    prepare_training(progress)
    training = go_on(start, samples, save_and_tell, progress)
    if not training.stages:
        raise StepglassError(no_negatives() if training.ending == "used_up" else _all_alike())
    return training


def _all_alike() -> Message:
    return msg(
        "No feature tells the positives from the negatives. "
        "Check that the backgrounds do not show the object."
    )
