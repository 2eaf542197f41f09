"""Finds the next stage's negatives: windows of the backgrounds that fool the cascade so far."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.images import Picture
from engine.vision.cascade import Cascade
from engine.vision.evaluation import overlaps
from engine.vision.evaluator import FLAT, TESTED
from engine.vision.levels import Level, whole_level
from engine.vision.scan import level_pixels, scan_picture
from engine.vision.training.patches import Stack
from engine.vision.training.samples import Background, Samples

_SIZE_STEP = 1.1
_PASSES = 2  # over the backgrounds, each at slightly other sizes
_FEWEST_VIEWS = 100  # that a stage's negatives come from, so that they are varied
_VIEWS_AT_ONCE = 32
_NEAR_AN_OBJECT = 0.25  # a window that overlaps a marked object more than this is no negative
_SIZES_OF_A_MISTAKE = np.geomspace(1, 1.4, 12)


@dataclass(frozen=True, eq=False)
class Mined:
    windows: Stack
    searched: int  # how many windows were looked at
    fooled: int  # and how many of those the cascade let through


class _View(NamedTuple):
    """One background at one size. `turn` counts the eight ways to turn and mirror it."""

    background: Background
    turn: int
    scale: float
    seed: int


class _Catch(NamedTuple):
    view: _View
    level: Level
    windows: NDArray[np.int64]  # some of those that passed, in a random order
    searched: int
    fooled: int


def mine(
    samples: Samples,
    cascade: Cascade,
    patches: Stack,
    wanted: int,
    turned: bool,
    random: np.random.Generator,
    progress: Progress,
) -> Mined:
    """`patches` are the given ones that still pass. Fewer than `wanted` means that is all."""
    search = partial(_search, cascade, wanted, progress)
    mistakes = [
        _View(each, 0, scale, int(random.integers(2**31)))
        for each in samples.mistakes
        for scale in _SIZES_OF_A_MISTAKE
    ]
    first = _cut_out(run_pieces(search, mistakes, progress), wanted // 4, cascade, progress)
    from_photos = wanted - len(first) - min(len(patches), wanted // 2)
    share, catches = math.ceil(from_photos / _FEWEST_VIEWS), list[_Catch]()
    for views in _shuffled_views(samples.backgrounds, cascade, turned, random):
        catches += run_pieces(search, views, progress)
        if sum(min(len(each.windows), share) for each in catches) >= from_photos:
            break
    found = _cut_out(catches, from_photos, cascade, progress)
    windows = np.concatenate([first, found, random.permutation(patches)])[:wanted]
    return Mined(
        random.permutation(windows),
        len(samples.patches) + sum(each.searched for each in catches),
        len(patches) + sum(each.fooled for each in catches),
    )


def _shuffled_views(
    backgrounds: Sequence[Background], cascade: Cascade, turned: bool, random: np.random.Generator
) -> Iterator[list[_View]]:
    shapes = np.array([each.grey.shape for each in backgrounds]).reshape(-1, 2)
    largest = shapes.min(axis=1) / min(cascade.width, cascade.height)
    sizes = 1 + (np.log(largest) / math.log(_SIZE_STEP)).clip(min=0).astype(int)
    turns = np.array([8 if turned and not len(each.objects) else 1 for each in backgrounds], int)
    starts = np.concatenate([[0], np.cumsum(sizes * turns)])
    for _ in range(_PASSES):
        order = random.permutation(starts[-1])
        for first in range(0, len(order), _VIEWS_AT_ONCE):
            views = []
            for number in order[first : first + _VIEWS_AT_ONCE]:
                owner = int(np.searchsorted(starts, number, side="right")) - 1
                turn, size = divmod(int(number - starts[owner]), int(sizes[owner]))
                scale = _SIZE_STEP ** (size + random.random())
                views.append(_View(backgrounds[owner], turn, scale, int(random.integers(2**31))))
            yield views


def _pixels(view: _View) -> Picture:
    grey = cv2.transpose(view.background.grey) if view.turn & 4 else view.background.grey
    return np.asarray(cv2.flip(grey, view.turn % 4 - 2) if view.turn % 4 else grey)


def _search(cascade: Cascade, most: int, progress: Progress, view: _View) -> _Catch:
    grey = _pixels(view)
    level = whole_level(grey.shape[1], grey.shape[0], cascade, view.scale)
    if level.rows < 1 or level.columns < 1:
        return _Catch(view, level, np.empty(0, np.int64), 0, 0)
    scan = scan_picture(grey, cascade, (level,), cascade.stage_count, 0, progress.silent())
    hits = scan.hits
    is_clear = np.ones(len(hits), bool)
    for box in view.background.objects:  # one by one: a table of all would take gigabytes
        progress.check()
        is_clear &= overlaps(scan.hit_boxes, box[None])[:, 0] <= _NEAR_AN_OBJECT
    hits = hits[is_clear]
    some = np.random.default_rng(view.seed).choice(hits, min(len(hits), most), replace=False)
    tested = scan.survivors[TESTED] + (level.windows - scan.survivors[FLAT])  # or skipped
    return _Catch(view, level, some, int(tested), len(hits))


def _cut_out(catches: list[_Catch], wanted: int, cascade: Cascade, progress: Progress) -> Stack:
    """One from each view in turn, until there are enough."""
    counts = np.array([len(each.windows) for each in catches], int)
    owners = np.repeat(np.arange(len(counts)), counts)
    turns = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    taken = np.bincount(owners[np.argsort(turns, kind="stable")[:wanted]])
    windows, size = [], (cascade.width, cascade.height)
    for number in np.flatnonzero(taken):
        progress.check()
        view, level, found, _, _ = catches[number]
        grey = _pixels(view)
        for window in found[: taken[number]].tolist():
            row, column = divmod(window, level.columns)
            windows.append(level_pixels(grey, level, column * level.step, row * level.step, *size))
    return np.array(windows, np.uint8).reshape(-1, cascade.height, cascade.width)
