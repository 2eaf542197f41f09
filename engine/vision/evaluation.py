"""Judges a cascade on photos whose objects are marked."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from engine.core.errors import StepglassError
from engine.core.files import replacing, spreadsheet_text
from engine.core.memo import Shelf
from engine.core.messages import Message, counted, msg
from engine.core.parameters import Ask
from engine.core.progress import Progress
from engine.images import Picture, read_image
from engine.vision.annotations import Box, Marked, boxes_within
from engine.vision.cascade import Cascade
from engine.vision.detection import detect
from engine.vision.grouping import Boxes
from engine.vision.parameters import DetectParameters

MOST_BOXES_A_PHOTO = 500
_CLOSE_UP = 64  # pixels


class EvaluateParameters(DetectParameters):
    overlap: Annotated[
        float,
        Field(ge=0.05, le=0.95),
        Ask(
            msg("Overlap needed"),
            msg(
                "A box finds an object if the area that they share is at least this part of the "
                "area that they cover together (intersection over union)."
            ),
            step=0.05,
            advanced=True,
        ),
    ] = 0.4


EVALUATE_PARAMETERS = EvaluateParameters(min_size=None, min_neighbors=1)


@dataclass(frozen=True, eq=False)
class Case:
    """A box that the cascade gave, or an object that it missed."""

    photo: int
    box: Box
    close_up: Picture
    score: float | None = None  # None for a miss
    overlap: float = 0  # with the nearest object
    target: Box | None = None  # the object that it found


@dataclass(frozen=True, eq=False)
class Evaluation:
    photos: Sequence[Marked]
    cascade: Cascade
    parameters: EvaluateParameters
    boxes: Sequence[Case]  # the surest first
    misses: Sequence[Case]
    problems: Sequence[Message]  # one for each photo that was left out

    @cached_property
    def curve(self) -> NDArray[np.int64]:
        """False boxes and objects found, after none of the boxes, after one, and so on."""
        right = np.array([each.target is not None for each in self.boxes], bool)
        return np.vstack([[0, 0], np.cumsum(np.column_stack([~right, right]), axis=0)])

    @property
    def objects(self) -> int:
        return int(self.curve[-1, 1]) + len(self.misses)

    def summary(self, boxes: int = -1) -> Message:
        false, found = self.curve[boxes].tolist()
        return msg(
            "{found:,} of {objects} found, with {false}",
            found=found,
            objects=counted("{n:,} object", "{n:,} objects", self.objects),
            false=counted("{n:,} false box", "{n:,} false boxes", false),
        )


def overlaps(first: Boxes, second: Boxes) -> NDArray[np.float64]:
    """Intersection over union, for each box of `first` with each of `second`."""
    one, other = first[:, None].astype(float), second[None].astype(float)
    far = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:])
    shared = (far - np.maximum(one[..., :2], other[..., :2])).clip(min=0).prod(axis=2)
    return np.asarray(shared / (one[..., 2:].prod(axis=2) + other[..., 2:].prod(axis=2) - shared))


def evaluate(
    photos: Sequence[Marked],
    cascade: Cascade,
    parameters: EvaluateParameters,
    progress: Progress,
    shelf: Shelf | None = None,
) -> Evaluation:
    """Each object can be found once, by the surest box on it. A second box there is false."""
    progress.begin(counted("Searching {n:,} photo", "Searching {n:,} photos", len(photos)))
    cases, problems, shelf = list[Case](), list[Message](), shelf or Shelf()
    for number, photo in enumerate(photos):
        progress.advance(number, len(photos))
        try:
            job = number, photo, cascade, parameters
            key = *job, photo.source.version()
            cases += shelf.get(key, partial(_judge, *job, progress.silent()))
        except StepglassError as error:
            problems.append(error.message)
    shelf.clear_out()
    if problems and len(problems) == len(photos):
        raise StepglassError(problems[0])
    boxes = sorted((c for c in cases if c.score is not None), key=lambda case: -(case.score or 0))
    misses = [case for case in cases if case.score is None]
    return Evaluation(photos, cascade, parameters, boxes, misses, problems)


def write_evaluation(path: Path, evaluation: Evaluation) -> None:
    """A line for each box, with the totals up to it, and then one for each miss."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["file", "x", "y", "width", "height", "confidence", "verdict", "false", "found"])
    totals = [*evaluation.curve[1:].tolist(), *[["", ""]] * len(evaluation.misses)]
    for case, so_far in zip([*evaluation.boxes, *evaluation.misses], totals, strict=True):
        name = spreadsheet_text(evaluation.photos[case.photo].source.name)
        verdict = "missed" if case.score is None else "found" if case.target else "false"
        table.writerow([name, *case.box, case.score and round(case.score, 3), verdict, *so_far])
    with replacing(path) as stream:
        stream.write(text.getvalue().encode("utf-8-sig", "replace"))


def _judge(
    number: int, photo: Marked, cascade: Cascade, parameters: EvaluateParameters, progress: Progress
) -> list[Case]:
    pixels = read_image(photo.source, progress)
    objects = boxes_within(photo, pixels)
    found = detect(pixels, cascade, progress=progress, **parameters.model_dump(exclude={"overlap"}))
    boxes = found.boxes[: MOST_BOXES_A_PHOTO + len(objects)]
    marked = np.array(objects, np.int32).reshape(-1, 4)
    cases, is_open = [], np.ones(len(objects), bool)
    for box, score in zip(map(tuple, boxes.tolist()), found.scores, strict=False):
        progress.check()
        (shares,) = overlaps(np.array([box]), marked)
        overlap, target = shares.max(initial=0), None
        if (shares * is_open).max(initial=0) >= parameters.overlap:
            best = int((shares * is_open).argmax())
            overlap, target, is_open[best] = shares[best], objects[best], False
        cases.append(Case(number, box, _close_up(pixels, box), float(score), overlap, target))
    missed = (box for box, is_missed in zip(objects, is_open, strict=True) if is_missed)
    return cases + [Case(number, box, _close_up(pixels, box)) for box in missed]


def _close_up(pixels: Picture, box: Box) -> Picture:
    x, y, width, height = box
    step = max(max(width, height) // _CLOSE_UP, 1)
    return pixels[max(y, 0) : y + height : step, max(x, 0) : x + width : step].copy()
