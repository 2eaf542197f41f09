"""Frames from a video file or a camera. Each object is for one thread at a time."""

import io
import math
import os
import threading
from typing import Any, BinaryIO

import cv2
import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.sources import Source
from engine.images.pixels import Picture, size_fault

# Only plain containers: a playlist in disguise could otherwise send FFmpeg to the network.
_FFMPEG_SETTINGS = {
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": (
        "protocol_whitelist;none|format_whitelist;mov,avi,matroska,mpeg,mpegts,mpegvideo,asf"
    ),
    "OPENCV_FFMPEG_LOGLEVEL": "-8",  # our own messages say what is wrong
}
_opening = threading.Lock()

MAX_FRAMES = 10**9  # a damaged header may state any number

_USUAL_RATE = 30.0
_FURTHEST_WITHOUT_SEEKING = 30  # frames; a seek decodes from the last key frame


class _Unfailing(io.BufferedIOBase):
    """OpenCV crashes if its stream raises, and a damaged file sends FFmpeg to any position."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self._stream.read(-1 if size is None else size)
        except (OSError, ValueError):
            return b""

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return self._stream.seek(offset, whence)
        except (OSError, ValueError, OverflowError):
            return -1

    def close(self) -> None:
        self._stream.close()


class Video:
    def __init__(self, source: Source) -> None:
        self._name = source.name
        # A stream, not a path: it serves embedded videos and any name on any system.
        self._stream = _Unfailing(source.open())
        self._capture = _open_capture(self._stream, cv2.CAP_FFMPEG, [])
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self._next = 0
        self._last: Picture | None = None
        self.frame_count = int(min(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), MAX_FRAMES))
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate: float = rate if math.isfinite(rate) and 1 <= rate < 1000 else _USUAL_RATE
        if not self._capture.isOpened():
            self.close()
            raise StepglassError(
                msg(
                    "“{name}” cannot be opened: it is not a video, or is cut short or damaged. "
                    "Choose a complete MP4, MOV, AVI, MKV or WebM file.",
                    name=source.name,
                )
            )
        sides = map(self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if fault := size_fault(*sides):
            self.close()
            raise StepglassError(
                msg("“{name}” cannot be opened: {fault}", name=source.name, fault=fault)
            )
        if self.frame_count < 1:  # recordings made in a browser do not state their length
            self.frame_count = self._next = sum(1 for _ in iter(self._capture.grab, False))

    def frame(self, index: int) -> Picture:
        """A frame, counted from 0. Reading in order is the fastest."""
        if index == self._next - 1 and self._last is not None:
            return self._last
        if not self._next <= index <= self._next + _FURTHEST_WITHOUT_SEEKING:
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, index)
            self._next = index
        for _ in range(index - self._next):
            self._capture.grab()
        self._next, self._last = index + 1, _read_rgb(self._capture)
        if self._last is None:
            raise VideoEnded(
                msg(
                    "“{name}” ends or is damaged at frame {frame:,}. Choose an earlier frame.",
                    name=self._name,
                    frame=index + 1,
                ),
                near_stated_end=index > 0 and self.frame_count - index <= self.rate,
            )
        return self._last

    def close(self) -> None:
        self._capture.release()
        self._stream.close()


class VideoEnded(StepglassError):
    """A frame cannot be read. Near the end that is no damage: lengths are often estimates."""

    def __init__(self, message: Message, near_stated_end: bool) -> None:
        super().__init__(message)
        self.near_stated_end = near_stated_end


class Camera:
    def __init__(self, number: int = 0) -> None:
        self._capture = _open_capture(number)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)  # show the present, not a queue of the past

    def frame(self) -> Picture:
        picture = _read_rgb(self._capture)
        if picture is None:
            raise StepglassError(
                msg(
                    "No camera gives a picture. Check that one is plugged in, that no other "
                    "program is using it, and that Stepglass is allowed to use it."
                )
            )
        return picture

    def close(self) -> None:
        self._capture.release()


def _open_capture(*arguments: Any) -> cv2.VideoCapture:
    """These settings are process-wide, so they are put back for a script's own use of OpenCV."""
    logs = cv2.utils.logging
    with _opening:
        usual = {name: os.environ[name] for name in _FFMPEG_SETTINGS if name in os.environ}
        os.environ.update(_FFMPEG_SETTINGS)
        level = logs.setLogLevel(logs.LOG_LEVEL_SILENT)
        try:
            return cv2.VideoCapture(*arguments)
        finally:
            logs.setLogLevel(level)
            for name in _FFMPEG_SETTINGS:
                del os.environ[name]
            os.environ.update(usual)


def _read_rgb(capture: cv2.VideoCapture) -> Picture | None:
    succeeded, frame = capture.read()
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), np.uint8) if succeeded else None
