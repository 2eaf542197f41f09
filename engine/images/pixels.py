"""What a picture is in Stepglass, and two ways to make it plainer."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg

Picture: TypeAlias = NDArray[np.uint8]
"""Upright: (height, width) grey, or (height, width, 3) RGB."""

MAX_PIXELS = 260_000_000  # above the 200 megapixels of the largest phone cameras
MAX_SIDE = 1_000_000  # each row costs memory of its own, however narrow
TOO_MANY_PIXELS = msg(
    "it has more than the limit of {limit:.0f} megapixels. Save a smaller copy and open that.",
    limit=MAX_PIXELS / 1e6,
)


def size_fault(width: float, height: float) -> Message | None:
    """A clause that follows the name of a picture or a video which is too large to read."""
    if width * height > MAX_PIXELS:
        return TOO_MANY_PIXELS
    if max(width, height) > MAX_SIDE:
        return msg("it is longer than the limit of {limit:,} pixels.", limit=MAX_SIDE)
    return None


def to_grey(picture: Picture) -> Picture:
    """A contiguous grey array: the picture itself, if it is one."""
    picture = np.asarray(picture)
    shaped = picture.ndim == 2 or (picture.ndim == 3 and picture.shape[2] == 3)
    if picture.dtype != np.uint8 or not shaped or picture.size == 0:
        raise StepglassError(
            msg(
                "A picture must be a uint8 array of shape (height, width) or (height, width, 3), "
                "not {dtype} of shape {shape}. read_image gives one from a file.",
                dtype=picture.dtype,
                shape=picture.shape,
            )
        )
    if picture.ndim == 2:
        return np.require(
            picture, requirements=["C", "W"]
        )  # the one kind that kernels are built for
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)


def with_smaller_copies(picture: Picture) -> list[Picture]:
    """The picture, then halved again and again: with them it is quick to draw at any size."""
    copies = [picture]
    while max(copies[-1].shape[:2]) >= 512 and min(copies[-1].shape[:2]) >= 2:
        copies.append(reduced(copies[-1]))
    return copies


def reduced(picture: Picture) -> Picture:
    """Half as wide and half as high, each pixel the mean of four."""
    height, width = (max(1, side // 2) for side in picture.shape[:2])
    even = picture[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
