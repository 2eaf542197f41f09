"""Run by a test with numba's bounds checks on: odd cascades on pictures of awkward sizes."""

import numpy as np
import pytest

from engine.core.progress import Progress
from engine.core.sources import Source
from engine.vision import detect, load_cascade
from engine.vision.crowd import crowd_of
from engine.vision.evaluator import examine_window
from engine.vision.lookups import integral_image
from engine.vision.probes import Layout, build_program
from engine.vision.report import report_window
from engine.vision.training.features import feature_pool
from engine.vision.training.patches import Patches
from engine.vision.training.stumps import best_stump
from tests.engine.vision.oracles import random_cascade_xml, texture

rng = np.random.default_rng(0)
for trial in range(400):
    kind = ("stumps", "trees", "tilted", "lbp")[trial % 4]
    xml = random_cascade_xml(rng, kind, *rng.integers(3, 26, 2))
    cascade = load_cascade(Source("random.xml", xml.encode()))
    grey = texture(rng, *rng.choice([1, 3, 14, 29, 30, 31, 46, 62, 63, 97], 2))
    settings = [{}, {"scaling": "features"}, {"preset": "thorough"}][trial % 3]
    found = detect(grey, cascade, scale_factor=rng.uniform(1.05, 1.6), **settings)
    crowd_of(found.scan, *grey.shape[::-1])
    integral_image(grey)
    for window in found.scan.level_starts[1:] - 1:
        report_window(found, window)

for trial in range(12):
    width, height, count = rng.integers(6, 11), rng.integers(6, 11), rng.choice([2, 63, 64, 130])
    stack = rng.integers(0, 256 if trial % 3 else 1, (count, height, width), np.uint8)
    labels, weights = np.arange(count) % 2 == 0, np.full(count, 1 / count)
    pool = feature_pool(width, height, trial % 2 == 0)
    best_stump(pool, Patches(stack), labels, weights, trial % 2 == 1, Progress())

# The checks are really on: a table that is too short is caught.
with pytest.raises(IndexError):
    outputs = np.empty(1, np.float32), np.empty(1, np.bool_), np.empty(1, np.int32)
    examine_window(np.zeros(4, np.int32), build_program(cascade, Layout.of(cascade, 99)), *outputs)
