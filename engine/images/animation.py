"""Writes frames as they come, as GIF or WebM. All frames are RGB and of one size."""

import io
import math
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.images.pixels import Picture
from engine.images.video import Video

_UNCHANGED = 255  # the palette's clear entry
_KEEP_FRAME = 1  # GIF's way of saying that the next frame is drawn over this one


def write_gif(path: Path, seconds: float, frames: Iterable[Picture], progress: Progress) -> None:
    """It loops. A frame holds only what has changed, in a palette of its own.

    Pillow's `save_all` would keep every frame in memory.
    """
    before: Picture | None = None
    with replacing(path) as stream:
        for frame in frames:
            if before is None:
                blank = Image.new("P", frame.shape[1::-1])
                stream.writelines(GifImagePlugin.getheader(blank, info={"loop": 0})[0])
            patch, corner = _what_changed(frame, before)
            blocks = GifImagePlugin.getdata(
                patch,
                corner,
                duration=round(seconds * 100) * 10,
                disposal=_KEEP_FRAME,
                include_color_table=True,
                **({} if before is None else {"transparency": _UNCHANGED}),
            )
            stream.writelines(blocks)
            blocks.clear()  # the list belongs to a class, which only the cycle collector frees
            before = frame
        stream.write(b";")
        progress.check()


def _what_changed(frame: Picture, before: Picture | None) -> tuple[Image.Image, tuple[int, int]]:
    changed = np.ones(frame.shape[:2], bool) if before is None else (frame != before).any(axis=2)
    changed[0, 0] |= not changed.any()  # a frame cannot be empty
    left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
    area = np.s_[top : top + height, left : left + width]
    colours = Image.fromarray(frame[area][changed[area]][np.newaxis]).quantize(_UNCHANGED)
    entries = np.full((height, width), _UNCHANGED, np.uint8)
    entries[changed[area]] = np.asarray(colours)[0]
    patch = Image.fromarray(entries)
    patch.putpalette(bytes(colours.getpalette() or ()).ljust(3 * 256, b"\0"))
    return patch, (left, top)


def write_webm(path: Path, seconds: float, frames: Iterable[Picture], progress: Progress) -> None:
    """VP9. An odd last row or column is lost, as the format halves the colours' resolution."""
    frames = iter(frames)
    first = next(frames)
    height, width = (side // 2 * 2 for side in first.shape[:2])
    copies = math.ceil(seconds)  # some players stumble below one frame a second
    # OpenCV wants a name that ends in .webm, and tells nothing of a write that failed.
    with replacing(path) as stream, tempfile.TemporaryDirectory(prefix="stepglass-") as folder:
        draft, count = Path(folder, "steps.webm"), 0
        with _without_chatter():
            code = cv2.VideoWriter.fourcc(*"VP90")
            video = cv2.VideoWriter(
                str(draft), cv2.CAP_FFMPEG, code, copies / seconds, (width, height)
            )
        try:
            for frame in chain([first], frames) if video.isOpened() else ():
                pixels = cv2.cvtColor(frame[:height, :width], cv2.COLOR_RGB2BGR)
                for _ in range(copies):
                    progress.check()
                    video.write(pixels)
                    count += 1
        finally:
            video.release()
        if not count or _frames_in(draft) < count:
            raise StepglassError(
                msg("The video could not be written. Free some space, or save a GIF instead.")
            )
        with draft.open("rb") as finished:
            shutil.copyfileobj(finished, stream)
        progress.check()


def _frames_in(path: Path) -> int:
    try:
        video = Video(as_source(path))
    except StepglassError:
        return 0
    video.close()
    return video.frame_count


@contextmanager
def _without_chatter() -> Iterator[None]:
    """OpenCV prints that WebM has no tag for VP9, and then writes it well."""
    try:
        usual = os.dup(2)
    except OSError:  # a program without a console
        yield
        return
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(usual, 2)
        os.close(usual)


def encode_webp(picture: Picture) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(picture).save(stream, "WEBP", quality=88, method=2)
    return stream.getvalue()
