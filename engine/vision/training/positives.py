"""Reads the examples of the object, holds some out, and makes up for too few."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Shelf
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.suffixes import VECTORS
from engine.images import Picture, read_image, read_with_opacity, to_grey
from engine.vision.annotations import boxes_within
from engine.vision.training.inputs import Item, shelved
from engine.vision.training.originals import Original, Size
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Stack, is_lively
from engine.vision.training.vec import MAX_SAMPLES, read_vec

_FEWEST_TO_HOLD_OUT, _ENOUGH_EXAMPLES = 5, 100
_HELD_OUT_WINDOWS = 100  # fewer give too coarse a rate
_SPARE = 1.1  # stages lose positives, and later ones replace them
# A scan never meets an object quite squarely, so even plenty of examples get some copies.
_COPIES, _SLIGHT_ANGLE = 0.3, 5
_OTHER_SHAPE = 1.3


def read_originals(
    items: Sequence[Item], window: Size, shelf: Shelf, notes: list[Message], progress: Progress
) -> tuple[list[Original], Size | None]:
    """Also a better size for the window, if the object has another shape."""
    progress.begin(msg("Reading the positives"))
    originals, shapes, problems, is_alone = [], [], [], len(items) == 1
    for done, item in enumerate(items):
        progress.advance(done, len(items))
        try:
            for original, (width, height) in shelved(shelf, _originals_in, item, window, is_alone):
                originals.append(original)
                shapes.append(width / height)
        except StepglassError as error:
            problems.append(error.message)
        if len(originals) > MAX_SAMPLES:
            raise StepglassError(
                msg("There are more positives than the limit of {n:,}.", n=MAX_SAMPLES)
            )
    if not originals:
        raise StepglassError(
            problems[0]
            if problems
            else msg("There are no positives yet. Draw a box around the object, or open crops.")
        )
    note_left_out(problems, notes)
    shape = float(np.median(shapes))
    if 1 / _OTHER_SHAPE < shape * window[1] / window[0] < _OTHER_SHAPE:
        return originals, None
    side = math.sqrt(window[0] * window[1] / shape)
    across, down = (min(max(round(each), 6), 96) for each in (side * shape, side))
    if (across, down) == window:
        return originals, None
    notes.append(
        msg(
            "The object has another shape than the window. {width}×{height} would fit it.",
            width=across,
            height=down,
        )
    )
    return originals, (across, down)


def note_left_out(problems: Sequence[Message], notes: list[Message]) -> None:
    if problems:
        notes.append(
            counted(
                "{n:,} file is left out: {first}",
                "{n:,} files are left out. The first: {first}",
                len(problems),
                first=problems[0],
            )
        )


def _originals_in(item: Item, window: Size, is_alone: bool) -> list[tuple[Original, Size]]:
    """Each with its own width and height."""
    opacity = None
    if isinstance(item, np.ndarray):
        crops = [to_grey(item)]
    elif item.boxes == ():
        crops = []
    elif item.boxes is not None:
        photo = to_grey(read_image(item.source))
        return [(Original.of_box(photo, box, window), box[2:]) for box in boxes_within(item, photo)]
    elif Path(item.source.name).suffix.lower() in VECTORS:
        crops = list(read_vec(item.source, *window))
    else:
        picture, opacity = read_with_opacity(item.source)
        crops = [to_grey(picture)]
    if opacity is None and is_alone and len(crops) == 1:
        opacity = np.full_like(crops[0], 255)
    if opacity is not None and opacity.any():
        return [(Original.of_cutout(crops[0], opacity, window), crops[0].shape[::-1])]
    return [(Original.of_crop(crop, window), crop.shape[::-1]) for crop in crops]


def make_windows(
    originals: Sequence[Original],
    parameters: TrainParameters,
    backdrop: Callable[[np.random.Generator, Size], Picture],
    notes: list[Message],
    progress: Progress,
) -> tuple[Stack, Stack]:
    """Those to train on, and those held out. No copy of a held-out example is trained on."""
    progress.begin(msg("Making the positives"))
    random, window = np.random.default_rng(parameters.seed), (parameters.width, parameters.height)

    def distort(original: Original, angle: float = parameters.max_angle) -> Picture:
        progress.check()
        copy = original.distorted(window, angle, lambda size: backdrop(random, size), random)
        return copy[:, ::-1] if parameters.mirror and random.random() < 0.5 else copy

    def windows(own: Sequence[Original], wanted: int, least_share: float = 0) -> Stack:
        made = [each.plain(window) if each.opacity is None else distort(each) for each in own]
        made += [each[:, ::-1] for each in made if parameters.mirror]
        if parameters.distort and own:
            missing = round(_SPARE * wanted) - len(made) if len(made) < wanted else 0
            copies = max(missing, round(least_share * len(made)))
            angle = parameters.max_angle if missing else min(parameters.max_angle, _SLIGHT_ANGLE)
            made += [distort(own[number % len(own)], angle) for number in range(copies)]
        stack = np.array(made, np.uint8).reshape(-1, *window[::-1])
        return random.permutation(stack[is_lively(stack)])

    usable = _with_contrast(originals, window, notes)
    usable = [usable[each] for each in random.permutation(len(usable))]
    is_apart = len(usable) >= _FEWEST_TO_HOLD_OUT
    held = math.ceil(parameters.held_out * len(usable)) if is_apart else 0
    positives = windows(usable[held:], parameters.num_pos, _COPIES)
    like_them = parameters.held_out and parameters.distort and not is_apart
    held_out = windows(usable if like_them else usable[:held], _HELD_OUT_WINDOWS)
    if like_them:
        held_out = held_out[~np.isin(_keys(held_out), _keys(positives))]
    if not len(positives):
        raise _all_flat()
    if 1 < len(usable) < _ENOUGH_EXAMPLES:
        notes.append(
            msg(
                "That is enough only for an object that always looks the same. "
                "One that varies, such as a face, takes hundreds of examples."
            )
        )
    notes.insert(0, _account(len(usable), held, len(positives), len(held_out), parameters))
    return positives, held_out


def _keys(stack: Stack) -> np.ndarray:
    return np.array([each.tobytes() for each in stack])


def _with_contrast(
    originals: Sequence[Original], window: Size, notes: list[Message]
) -> list[Original]:
    lively = is_lively(np.array([each.plain(window) for each in originals]))
    usable = [o for o, ok in zip(originals, lively, strict=True) if ok or o.opacity is not None]
    if not usable:
        raise _all_flat()
    if flat := len(originals) - len(usable):
        notes.append(
            counted(
                "{n:,} example is left out: it has too little contrast for a cascade to see.",
                "{n:,} examples are left out: they have too little contrast for a cascade to see.",
                flat,
            )
        )
    return usable


def _all_flat() -> StepglassError:
    return StepglassError(
        msg(
            "The positives are nearly flat grey, and a cascade dismisses such windows unseen. "
            "Use pictures with more contrast."
        )
    )


def _account(
    examples: int, held: int, positives: int, held_out: int, parameters: TrainParameters
) -> Message:
    given = counted("{n:,} example", "{n:,} examples", examples)
    if positives < parameters.num_pos:
        use = msg(
            "{asked:,} positives were asked for, so each stage takes all {n:,} that there are",
            asked=parameters.num_pos,
            n=positives,
        )
    elif positives > (examples - held) * (1 + parameters.mirror):
        use = msg("distorted copies bring the positives to {n:,}", n=positives)
    else:
        use = msg("{n:,} positives to train on", n=positives)
    if held:
        test = counted(
            "{n:,} example is held out for testing.",
            "{n:,} examples are held out for testing.",
            held,
        )
    elif held_out:
        test = msg("Only other copies can be held out, so real photos may be harder.")
    else:
        test = msg("None is held out, so the hit rate will flatter.")
    return msg("{given}: {use}. {test}", given=given, use=use, test=test)
