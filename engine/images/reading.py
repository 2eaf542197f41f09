"""Reads picture files as people save them: any rotation, depth, transparency or colour model."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError
from pillow_heif import register_heif_opener

from engine.core.errors import StepglassError, system_reason
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source, stream_size
from engine.core.suffixes import PICTURES
from engine.core.threads import run_pieces
from engine.images.pixels import MAX_PIXELS, TOO_MANY_PIXELS, Picture, size_fault

# Named, because some of Pillow's other readers start outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF", "PPM")
_STRIP_ROWS = 64
_DAMAGE = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error),
    *(LookupError, TypeError, OverflowError),
)
# By EXIF orientation: how to turn a stored strip upright, and whether the first strip ends up last.
_TURNS = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, False),
    3: (Image.Transpose.ROTATE_180, True),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, True),
    5: (Image.Transpose.TRANSPOSE, False),
    6: (Image.Transpose.ROTATE_270, True),
    7: (Image.Transpose.TRANSVERSE, True),
    8: (Image.Transpose.ROTATE_90, False),
}

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # its own limit is below what cameras make


def read_image(path: str | PathLike[str] | Source, progress: Progress | None = None) -> Picture:
    """The first picture in a file: upright, 8 bits, grey or RGB, transparent parts on white."""
    progress = progress or Progress()
    with _opened(as_source(path), progress) as image:
        image.load()
        return _upright_array(_plain(image), _orientation(image), progress)


def read_with_opacity(source: Source) -> tuple[Picture, Picture | None]:
    """The picture, and how opaque each pixel is, if any is mostly clear."""
    with _opened(source) as image:
        image.load()
        turn, opacity = _orientation(image), None
        if image.has_transparency_data:
            opacity = _upright_array(image.convert("RGBA").getchannel("A"), turn, Progress())
        is_cut_out = opacity is not None and opacity.min() < 128
        return _upright_array(_plain(image), turn, Progress()), opacity if is_cut_out else None


def read_thumbnail(source: Source, side: int) -> Picture:
    with _opened(source) as image:
        image.draft(None, (side, side))
        width, height = (max(1, length * side // max(image.size)) for length in image.size)
        small = _plain(image).resize((width, height), reducing_gap=2)
        return _upright_array(small, _orientation(image), Progress())


def looks_readable(source: Source) -> bool:
    """Judged by the file's start alone."""
    try:
        with _opened(source):
            return True
    except StepglassError:
        return False


def list_pictures(folder: Path) -> list[Source]:
    """The pictures directly in a folder, in the order of a file manager: 2 before 10."""

    def natural(path: Path) -> list[str | int]:
        parts = re.split(r"(\d+)", path.name.casefold())
        return [int(part) if place % 2 else part for place, part in enumerate(parts)]

    try:
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in PICTURES and not path.name.startswith(".") and path.is_file()
        ]
    except OSError as error:
        raise StepglassError(
            msg("“{path}” cannot be read: {why}.", path=folder, why=system_reason(error))
        ) from error
    if not paths:
        raise StepglassError(
            msg(
                "There are no pictures directly in “{name}”. "
                "Choose a folder with JPEG, PNG, WebP, TIFF, BMP, GIF or HEIC files.",
                name=folder.name or folder,
            )
        )
    return [as_source(path) for path in sorted(paths, key=natural)]


class _Watched:
    """Pillow decodes most formats block by block, so Cancel can be heard whenever it reads."""

    def __init__(self, stream: BinaryIO, progress: Progress) -> None:
        self._stream, self._progress = stream, progress

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def read(self, size: int = -1) -> bytes:
        self._progress.check()
        return self._stream.read(size)


@contextmanager
def _opened(source: Source, progress: Progress | None = None) -> Iterator[Image.Image]:
    def refuse(fault: Message) -> StepglassError:
        return StepglassError(
            msg("“{name}” cannot be opened: {fault}", name=source.name, fault=fault)
        )

    with source.open() as stream:
        if stream_size(stream) == 0:
            raise refuse(msg("the file is empty. Copy or download it again."))
        try:
            watched = cast(BinaryIO, _Watched(stream, progress or Progress()))
            with Image.open(watched, formats=_FORMATS) as image:
                if fault := size_fault(*image.size):
                    raise refuse(fault)
                yield image
        except StepglassError:
            raise
        except Image.DecompressionBombError as error:
            raise refuse(TOO_MANY_PIXELS) from error
        except UnidentifiedImageError as error:
            raise refuse(
                msg(
                    "it is not a picture, or its start is damaged or cut short. "
                    "Choose a JPEG, PNG, WebP, TIFF, BMP, GIF or HEIC file."
                )
            ) from error
        except _DAMAGE as error:
            raise refuse(
                msg("the picture is cut short or damaged. Copy or download it again.")
            ) from error


def _orientation(image: Image.Image) -> int:
    try:
        value = image.getexif().get(ExifTags.Base.Orientation, 1)
    except _DAMAGE:  # damaged notes are no reason to refuse a sound picture
        return 1
    return value if isinstance(value, int) else 1


def _plain(image: Image.Image) -> Image.Image:
    """In mode L or RGB."""
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        clear = values == image.info.get("transparency", np.nan)
        return Image.fromarray(np.where(clear, np.uint8(255), _eight_bits(values)))
    if image.mode == "LAB" or (image.mode == "CMYK" and image.info.get("icc_profile")):
        return _through_profile(image)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    with_alpha = image if image.mode == mode + "A" else image.convert(mode + "A")
    paper = Image.new(mode, image.size, "white")
    paper.paste(with_alpha, mask=with_alpha)
    return paper


def _eight_bits(values: np.ndarray) -> Picture:
    """16-bit values keep their brightness. Others have no agreed white, and are stretched."""
    if values.dtype.itemsize == 2:
        return np.asarray(values >> 8, np.uint8)
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    low, high = float(values.min()), float(values.max())
    if low >= 0 and high <= 1:
        low, high = 0, 1
    return np.asarray(np.rint((values - low) * (255 / (high - low or 1))), np.uint8)


def _through_profile(image: Image.Image) -> Image.Image:
    own = (
        ImageCms.createProfile("LAB")
        if image.mode == "LAB"
        else io.BytesIO(image.info["icc_profile"])
    )
    try:
        converted = ImageCms.profileToProfile(
            image, own, ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
    except ImageCms.PyCMSError:  # editors often leave an RGB profile in a file that they made CMYK
        converted = None
    return converted or image.convert("RGB")


def _upright_array(image: Image.Image, orientation: int, progress: Progress) -> Picture:
    # Strips stay in the processor's cache: a rotated phone photo takes a fifth of the time.
    turn, backwards = _TURNS.get(orientation, (None, False))
    sideways = turn is not None and orientation >= 5
    shape = (image.width, image.height) if sideways else (image.height, image.width)
    picture = np.empty(shape if image.mode == "L" else (*shape, 3), np.uint8)

    def copy_strip(top: int) -> None:
        bottom = min(top + _STRIP_ROWS, image.height)
        strip = image.crop((0, top, image.width, bottom))
        place = (
            slice(image.height - bottom, image.height - top) if backwards else slice(top, bottom)
        )
        picture[(slice(None), place) if sideways else place] = np.asarray(
            strip if turn is None else strip.transpose(turn)
        )

    run_pieces(copy_strip, range(0, image.height, _STRIP_ROWS), progress)
    return picture
