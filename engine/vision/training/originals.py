"""One example of the object, and its seeded distortions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from engine.images import Picture
from engine.vision.annotations import Box

Size = tuple[int, int]

_SURROUNDINGS = 0.4  # of a box, kept on each side for turning it
_DETAIL = 4  # an example is kept at up to this many times the window's size
_SHIFT, _ZOOM, _SKEW = 0.04, 0.06, 0.05  # the most of each, as shares of the window


@dataclass(frozen=True, eq=False)
class Original:
    grey: Picture
    area: tuple[float, float, float, float]  # the window's centre and size within it
    opacity: Picture | None = None  # of a cut-out, which is pasted on backgrounds

    @staticmethod
    def of_box(photo: Picture, box: Box, window: Size) -> "Original":
        """The window has the box's centre and area, so that nothing is stretched."""
        x, y, width, height = box
        zoom = math.sqrt(width * height / (window[0] * window[1]))
        margin = round(_SURROUNDINGS * zoom * max(window) + abs(width - zoom * window[0]))
        left, top = max(x - margin, 0), max(y - margin, 0)
        around = photo[top : y + height + margin, left : x + width + margin].copy()
        return Original._about(around, x - left + width / 2, y - top + height / 2, zoom, window)

    @staticmethod
    def of_crop(grey: Picture, window: Size) -> "Original":
        """The largest window within it."""
        height, width = grey.shape
        zoom = min(width / window[0], height / window[1])
        return Original._about(grey, width / 2, height / 2, zoom, window)

    @staticmethod
    def of_cutout(grey: Picture, opacity: Picture, window: Size) -> "Original":
        """The smallest window around what is opaque."""
        x, y, width, height = cv2.boundingRect(opacity)
        zoom = max(width / window[0], height / window[1])
        small = Original._about(grey, x + width / 2, y + height / 2, zoom, window)
        return Original(small.grey, small.area, resized(opacity, small.grey.shape[::-1]))

    @staticmethod
    def _about(grey: Picture, x: float, y: float, zoom: float, window: Size) -> "Original":
        height, width = grey.shape
        if zoom > _DETAIL:
            size = [max(round(side * _DETAIL / zoom), 1) for side in (width, height)]
            grey = resized(grey, size)
        across, down = grey.shape[1] / width, grey.shape[0] / height
        area = x * across, y * down, zoom * window[0] * across, zoom * window[1] * down
        return Original(grey, area)

    def plain(self, window: Size) -> Picture:
        if self.area == (self.grey.shape[1] / 2, self.grey.shape[0] / 2, *self.grey.shape[::-1]):
            return resized(self.grey, window)
        return resized(
            self._warped(self.grey, _DETAIL * np.array(window), np.eye(2), np.zeros(2)), window
        )

    def distorted(
        self,
        window: Size,
        max_angle: float,
        backdrop: Callable[[Size], Picture],
        random: np.random.Generator,
    ) -> Picture:
        angle = math.radians(random.uniform(-max_angle, max_angle))
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        shape = (np.eye(2) + random.uniform(-_SKEW, _SKEW, (2, 2))) @ turn
        shape *= 1 + random.uniform(-_ZOOM, _ZOOM)
        shift = random.uniform(-_SHIFT, _SHIFT, 2)
        # The detector shrinks a photo without smoothing it, so half of the copies are as rough.
        size = random.integers(1, 3) * np.array(window)
        pixels = 255 * (self._warped(self.grey, size, shape, shift) / np.float32(255)) ** float(
            np.exp(random.uniform(-0.3, 0.3))
        )
        if self.opacity is not None:
            cover = self._warped(self.opacity, size, shape, shift, cv2.BORDER_CONSTANT) / 255
            contrast = random.uniform(0.35, 1)
            pixels = pixels * contrast + random.uniform(0, 255 * (1 - contrast))
            pixels = cover * pixels + (1 - cover) * backdrop(pixels.shape[::-1])
        small = cv2.resize(pixels, window, interpolation=cv2.INTER_AREA)
        across, down = (np.linspace(-1, 1, side) * random.uniform(-0.15, 0.15) for side in window)
        small = small * (1 + across + down[:, None])  # uneven light
        small += random.normal(0, random.uniform(0, 4), small.shape)
        return np.asarray(small.clip(0, 255).round(), np.uint8)

    def _warped(
        self,
        pixels: Picture,
        size: np.ndarray,
        shape: np.ndarray,
        shift: np.ndarray,
        border: int = cv2.BORDER_REPLICATE,
    ) -> Picture:
        centre, extent = self.area[:2], np.array(self.area[2:])
        linear = shape * (extent / size)
        corner = centre + shift * extent - linear @ ((size - 1) / 2) - 0.5
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        mapping = np.column_stack([linear, corner])
        return np.asarray(cv2.warpAffine(pixels, mapping, size.tolist(), None, flags, border))


def resized(grey: Picture, size: Any) -> Picture:
    if grey.shape[::-1] == tuple(size):
        return grey
    method = cv2.INTER_AREA if grey.shape[1] > size[0] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, size, interpolation=method), np.uint8)
