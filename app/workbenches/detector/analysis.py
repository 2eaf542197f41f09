"""The Detector's job. All of this runs on the tab's worker, and none of it touches Qt."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.threads import run_pieces
from engine.images import Camera, Picture, Video, read_image, to_grey, with_smaller_copies
from engine.vision import Cascade, Detection, DetectParameters, detect, load_cascade, stock_cascade
from engine.vision.batch import is_video
from engine.vision.crowd import Crowd, crowd_of
from engine.vision.depth_map import DepthMap, depth_map
from engine.vision.detection import suitable_size
from engine.vision.export import Finding
from engine.vision.lookups import IntegralImage, integral_image
from engine.vision.preparation import prepare_kernels


@dataclass(frozen=True)
class Shot:
    """Which picture: a file, a frame of a video, or without a source the camera's next."""

    source: Source | None
    version: object
    frame: int


@dataclass(frozen=True)
class Request:
    shot: Shot
    cascade: str | Source
    cascade_version: object
    settings: DetectParameters
    live_windows: int | None  # how many "Auto" allows while frames keep coming


@dataclass(frozen=True, eq=False)
class Photo:
    shot: Shot
    copies: list[Picture]  # full size, then halved again and again
    grey_copies: list[Picture]
    frame_count: int  # of its video, or 0
    rate: float

    @staticmethod
    def of(
        shot: Shot, pixels: Picture, progress: Progress, frame_count: int = 0, rate: float = 0
    ) -> "Photo":
        copies = with_smaller_copies(pixels)
        progress.check()
        return Photo(shot, copies, with_smaller_copies(to_grey(pixels)), frame_count, rate)

    @property
    def pixels(self) -> Picture:
        return self.copies[0]


@dataclass(frozen=True, eq=False)
class Analysis:
    request: Request
    photo: Photo
    detection: Detection
    depth: DepthMap
    crowd: Crowd
    integral: IntegralImage | None = None

    @property
    def finding(self) -> Finding:
        shot, found = self.photo.shot, self.detection
        name = shot.source.name if shot.source else "camera.png"
        return Finding(
            name, shot.frame + 1 if self.photo.frame_count else None, found.boxes, found.scores
        )


def cascade_of(choice: str | Source) -> Cascade:
    return stock_cascade(choice) if isinstance(choice, str) else load_cascade(choice)


class Analyst:
    """Keeps the last picture and the open video or camera, so that only what changed is redone."""

    def __init__(self) -> None:
        self._last: Analysis | None = None
        self._photo: Photo | None = None
        self._device: Video | Camera | None = None
        self._device_for: tuple[Source | None, object] | None = None

    def analyse(self, request: Request, with_integral: bool, progress: Progress) -> Analysis:
        if self._last is None or self._last.request != request:
            self._last = self._detect(request, progress)
        if with_integral and self._last.integral is None:
            self._last = replace(self._last, integral=integral_image(self._last.detection.grey))
        return self._last

    def close_device(self) -> None:
        if self._device is not None:
            self._device.close()
        self._device = self._device_for = None

    def _detect(self, request: Request, progress: Progress) -> Analysis:
        cascade, settings = cascade_of(request.cascade), request.settings
        if self._photo is None or self._photo.shot != request.shot:
            self._photo = self._take(request.shot, progress)
        grey = self._photo.grey_copies[0]
        if request.live_windows and settings.min_size is None:
            settings = settings.changed(
                min_size=suitable_size(grey, cascade, settings, request.live_windows)
            )
        prepare_kernels(settings.scaling, progress)
        detection = detect(grey, cascade, progress=progress, **dict(settings))
        scan = detection.scan
        views: list[Callable[[], Any]] = [
            partial(depth_map, scan),
            partial(crowd_of, scan, grey.shape[1], grey.shape[0]),
            partial(detection.trace.frame, 0),  # gathers what all frames share
        ]
        depth, crowd, _ = run_pieces(operator.call, views, progress)
        return Analysis(request, self._photo, detection, depth, crowd)

    def _take(self, shot: Shot, progress: Progress) -> Photo:
        source = shot.source
        progress.begin(msg("Opening the picture") if source else msg("Waiting for the camera"))
        if self._device_for != (source, shot.version):
            self.close_device()
            if source is not None and not is_video(source):
                return Photo.of(shot, read_image(source, progress), progress)
            self._device = Camera() if source is None else Video(source)
            self._device_for = source, shot.version
        device = self._device
        if isinstance(device, Video):
            pixels = device.frame(shot.frame)
            return Photo.of(shot, pixels, progress, device.frame_count, device.rate)
        assert device is not None
        return Photo.of(shot, device.frame(), progress)
