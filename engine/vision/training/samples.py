"""Reads a training's inputs, and checks them in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Shelf
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.suffixes import VECTORS
from engine.core.threads import run_pieces
from engine.images import Picture, encode_png, read_image, to_grey
from engine.vision.annotations import Box, Marked
from engine.vision.grouping import Boxes
from engine.vision.training import estimate
from engine.vision.training.features import count_features
from engine.vision.training.inputs import Inputs, Item, shelved
from engine.vision.training.originals import Size, resized
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Stack, is_lively
from engine.vision.training.positives import make_windows, note_left_out, read_originals
from engine.vision.training.vec import read_vec

MAX_FEATURES = 10_000_000
MAX_BYTES = 16e9
MAX_KEPT_PIXELS = 800_000_000  # a checkpoint holds every sample, and must fit in a workspace

_PIXELS_A_BACKGROUND, _PIXELS_IN_ALL = 2_000_000, 1_000_000_000  # larger ones are shrunk
_LARGEST_PATCH = 1.25  # windows; a picture no larger is one negative, and is not searched
_WINDOWS_A_PIXEL = 2.5
_MISTAKE_MARGIN = 0.2


@dataclass(frozen=True, eq=False)
class Background:
    grey: Picture
    objects: Boxes = field(default_factory=lambda: np.empty((0, 4), np.int32))


@dataclass(frozen=True, eq=False)
class Samples:
    positives: Stack
    held_out: Stack
    backgrounds: Sequence[Background]
    patches: Stack  # negatives that came at the window's size
    mistakes: Sequence[Background]
    notes: Sequence[Message]
    better_window: Size | None

    @property
    def background_pixels(self) -> int:
        return sum(each.grey.size for each in self.backgrounds)


def load_samples(
    inputs: Inputs, parameters: TrainParameters, progress: Progress, shelf: Shelf | None = None
) -> Samples:
    """Raises `StepglassError` if nothing can be trained. Lesser faults become notes."""
    _check_size(parameters)
    window, notes = (parameters.width, parameters.height), list[Message]()
    shelf = shelf or Shelf()
    originals, better = read_originals(inputs.positives, window, shelf, notes, progress)
    _check_room(len(originals), parameters)
    backgrounds, patches = _read_negatives(inputs, window, shelf, notes, progress)
    shelf.clear_out()
    backdrop = partial(_backdrop, [each.grey for each in backgrounds] or list(patches))
    positives, held_out = make_windows(originals, parameters, backdrop, notes, progress)
    around = [round(side * (1 + 2 * _MISTAKE_MARGIN)) for side in window]
    mistakes = [Background(resized(to_grey(read_image(each)), around)) for each in inputs.mistakes]
    pixels = sum(each.grey.size for each in backgrounds)
    notes += _on_negatives(len(patches) + _WINDOWS_A_PIXEL * pixels, parameters)
    notes.append(estimate.in_words(parameters, pixels))
    return Samples(positives, held_out, backgrounds, patches, mistakes, notes, better)


def mistake_at(photo: Picture, box: Box) -> Source:
    """A wrong box, with enough around it that the windows which made it can be found again."""
    x, y, width, height = box
    across, down = round(_MISTAKE_MARGIN * width), round(_MISTAKE_MARGIN * height)
    rows = np.arange(y - down, y + height + down).clip(0, photo.shape[0] - 1)
    columns = np.arange(x - across, x + width + across).clip(0, photo.shape[1] - 1)
    around = to_grey(photo[np.ix_(rows, columns)])
    shrink = min(160 / max(around.shape), 1)
    size = [round(side * shrink) for side in around.shape[::-1]]
    return Source("wrong box.png", encode_png(resized(around, size)))


def _check_size(parameters: TrainParameters) -> None:
    features = count_features(parameters.width, parameters.height, parameters.wide_lines)
    if features > MAX_FEATURES:
        raise StepglassError(
            msg(
                "A window of {width}×{height} has {n:,} features, and the limit is {limit:,}. "
                "Make it smaller: it finds larger objects all the same.",
                width=parameters.width,
                height=parameters.height,
                n=features,
                limit=MAX_FEATURES,
            )
        )
    if (needed := estimate.bytes_needed(parameters, 0)) > MAX_BYTES:
        raise StepglassError(
            msg(
                "This needs {needed:.0f} GB of memory, and the limit is {limit:.0f}. "
                "Use fewer samples, fewer stages or a smaller window.",
                needed=needed / 1e9,
                limit=MAX_BYTES / 1e9,
            )
        )


def _check_room(examples: int, parameters: TrainParameters) -> None:
    positives = max(1.3 * examples * (1 + parameters.mirror), parameters.num_pos)
    windows = positives + parameters.num_neg * parameters.all_stages
    if windows * parameters.width * parameters.height > MAX_KEPT_PIXELS:
        raise StepglassError(
            msg(
                "The samples of all stages would pass the limit of {limit:,.0f} MB. "
                "Use fewer samples, fewer stages or a smaller window.",
                limit=MAX_KEPT_PIXELS / 1e6,
            )
        )


def _read_negatives(
    inputs: Inputs, window: Size, shelf: Shelf, notes: list[Message], progress: Progress
) -> tuple[list[Background], Stack]:
    progress.begin(msg("Reading the backgrounds"))
    boxed = [each for each in inputs.positives if isinstance(each, Marked) and each.boxes]
    items = inputs.negatives or boxed
    if not items:
        raise StepglassError(
            msg("There are no backgrounds yet. Add photos that do not show the object.")
        )
    most = min(_PIXELS_A_BACKGROUND, _PIXELS_IN_ALL // len(items))
    read = run_pieces(
        lambda item: shelved(shelf, _backgrounds_in, item, window, most), items, progress
    )
    problems = [each for each in read if isinstance(each, Message)]
    backgrounds, small = [], []
    for each in (one for own in read if not isinstance(own, Message) for one in own):
        room = np.divide(each.grey.shape[::-1], window)
        if len(each.objects) or (room.min() >= 1 and room.max() > _LARGEST_PATCH):
            backgrounds.append(each)
        else:
            small.append(resized(each.grey, window))
    patches = np.array(small, np.uint8).reshape(-1, *window[::-1])
    patches = patches[is_lively(patches)]
    if not backgrounds and not len(patches):
        raise StepglassError(problems[0] if problems else no_negatives())
    note_left_out(problems, notes)
    if flat := len(small) - len(patches):
        notes.append(
            counted(
                "{n:,} small background is left out: it has too little contrast.",
                "{n:,} small backgrounds are left out: they have too little contrast.",
                flat,
            )
        )
    photos = counted("{n:,} photo", "{n:,} photos", len(backgrounds))
    if not inputs.negatives:
        words = msg(
            "Negatives come from around your boxes in {photos}, so box every object in them.",
            photos=photos,
        )
    else:
        lone = counted("{n:,} patch", "{n:,} patches", len(patches))
        both = msg("{photos} and {patches}", photos=photos, patches=lone)
        given = photos if not len(patches) else both if backgrounds else lone
        words = msg("Negatives come from {given}, where the object must not be.", given=given)
    notes.insert(0, words)
    return backgrounds, patches


def no_negatives() -> Message:
    return msg(
        "The backgrounds are too small, or have no window with enough contrast. "
        "Add ordinary photos that do not show the object."
    )


def _backgrounds_in(item: Item, window: Size, most_pixels: int) -> list[Background] | Message:
    try:
        if isinstance(item, np.ndarray):
            return [Background(to_grey(item))]
        if Path(item.source.name).suffix.lower() in VECTORS:
            return [Background(each) for each in read_vec(item.source, *window)]
        grey = to_grey(read_image(item.source))
    except StepglassError as error:
        return error.message
    shrink = min(math.sqrt(most_pixels / grey.size), 1)
    small = resized(grey, [max(round(side * shrink), 1) for side in grey.shape[::-1]])
    return [Background(small, np.rint(np.reshape(item.boxes or (), (-1, 4)) * shrink).astype("i4"))]


def _on_negatives(windows: float, parameters: TrainParameters) -> list[Message]:
    windows *= 8 if parameters.turn_backgrounds else 1
    if windows >= 1000 * parameters.num_neg:
        return []
    return [
        msg(
            "That is only about {n:,.0f} windows, so training will end early and leave false "
            "boxes. A few dozen photos are a good start.",
            n=float(f"{windows:.2g}"),
        )
    ]


def _backdrop(pictures: Sequence[Picture], random: np.random.Generator, size: Size) -> Picture:
    picture = pictures[int(random.integers(len(pictures)))]
    room = min(picture.shape[1] / size[0], picture.shape[0] / size[1])
    zoom = min(random.uniform(0.5, 3), room)
    width, height = (max(int(side * zoom), 1) for side in size)
    left = random.integers(picture.shape[1] - width + 1)
    top = random.integers(picture.shape[0] - height + 1)
    return resized(picture[top : top + height, left : left + width], size)
