"""OpenCV's `.vec` file: a header, then each sample as a zero byte and 16-bit pixels."""

import math
import struct
from pathlib import Path

import numpy as np

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg
from engine.core.sources import Source
from engine.vision.training.patches import Stack

MAX_BYTES = 2**30
MAX_SAMPLES = 500_000

_HEADER = struct.Struct("<ii4x")  # how many samples, and how many pixels each


def read_vec(source: Source, width: int, height: int) -> Stack:
    """The file does not say its samples' shape. It is the window's if that fits, else a square."""
    data = source.read(MAX_BYTES)
    count, area = _HEADER.unpack_from(data.ljust(_HEADER.size, b"\0"))
    if min(count, area) < 1 or len(data) < _HEADER.size + count * (1 + 2 * area):
        raise StepglassError(
            msg("“{name}” is cut short, or is not one of OpenCV’s .vec files.", name=source.name)
        )
    if count > MAX_SAMPLES:
        raise StepglassError(
            msg(
                "“{name}” has more samples than the limit of {n:,}.",
                name=source.name,
                n=MAX_SAMPLES,
            )
        )
    if area != width * height:
        width = height = math.isqrt(area)
    if area != width * height:
        raise StepglassError(
            msg(
                "The samples in “{name}” have {area:,} pixels each. "
                "Set the window to the width and height that they were made with: {sizes}.",
                name=source.name,
                area=area,
                sizes=", ".join(_shapes(area)) or "?",
            )
        )
    pixels = np.frombuffer(data, _record(area), count, _HEADER.size)["pixels"]
    return np.asarray(pixels.clip(0, 255), np.uint8).reshape(count, height, width)


def _shapes(area: int) -> list[str]:
    """The likeliest: those nearest to a square."""
    widths = sorted(
        (w for w in range(6, 97) if area % w == 0), key=lambda w: abs(math.log(w * w / area))
    )
    return [f"{width}×{area // width}" for width in widths[:6]]


def write_vec(path: Path, stack: Stack) -> None:
    records = np.zeros(len(stack), _record(stack[0].size))
    records["pixels"] = stack.reshape(len(stack), -1)
    with replacing(path) as stream:
        stream.write(_HEADER.pack(len(stack), stack[0].size) + records.tobytes())


def _record(area: int) -> np.dtype[np.void]:
    return np.dtype([("gap", np.uint8), ("pixels", "<i2", (area,))])
