"""Gets the kernels compiled, or loaded from disk, at a moment when the user can be told so."""

from functools import cache

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.vision.crowd import crowd_of
from engine.vision.detection import detect
from engine.vision.report import report_window


def prepare_kernels(scaling: str, progress: Progress) -> None:
    progress.begin(msg("Preparing the detector (slow only the first time)"))
    _run_every_kernel(scaling)


def prepare_training(progress: Progress) -> None:
    progress.begin(msg("Preparing the trainer (slow only the first time)"))
    _run_every_kernel("image")
    _choose_a_stump()


def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    for scaling in ("image", "features"):
        _run_every_kernel(scaling)
    _choose_a_stump()


@cache
def _choose_a_stump() -> None:
    from engine.vision.training import features, patches, stumps

    two = patches.Patches(np.arange(32, dtype=np.uint8).reshape(2, 4, 4) ** 2)
    labels, weights = np.array([True, False]), np.full(2, 0.5)
    stumps.best_stump(features.feature_pool(4, 4), two, labels, weights, False, Progress())


@cache
def _run_every_kernel(scaling: str) -> None:
    stripes = np.tile(np.array([0, 255], np.uint8), (32, 16))
    detection = detect(stripes, scaling=scaling, stages=1, threshold_shift=-10)
    report_window(detection, 0)
    crowd_of(detection.scan, *stripes.shape)
