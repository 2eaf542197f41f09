"""Pictures that keep coming: a playing video, or the camera."""

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from app.shell import theme
from app.widgets.basics import button, label, row
from app.widgets.icons import icon
from app.widgets.slider import Slider
from app.workbenches.detector.analysis import Analysis, Photo, Shot
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.sources import Source
from engine.images import encode_png
from engine.images.video import VideoEnded

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench


_MOST_WINDOWS, _FEWEST_WINDOWS = 700_000, 150_000  # a frame; the first is all sizes at 640 x 480
_FRAMES_OF_GRACE = 3  # a short hitch is made up for, not skipped


class LiveBar(QFrame):
    """Asks for the next frame when the last has been shown, and skips frames to keep time.

    Where this computer cannot keep up, "Auto" gives up the smallest sizes until it can.
    """

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self.hide()
        self.setProperty("role", "card")
        self.camera_shot: Shot | None = None
        self._bench = bench
        self._photo: Photo | None = None
        self._began: float | None = None  # when frame 0 of a playing video was due
        self._camera_for: object = None  # the inputs that the camera stands in for
        self._windows: float = _MOST_WINDOWS
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self.play_button = button(msg("Play video"), self.toggle_video, icon("play"))
        self.slider = Slider(msg("Frame of the video"))
        self.slider.valueChanged.connect(self._scrub)
        self.status = label(role="muted")
        self.keep_button = button(
            msg("Keep this picture"), self._keep_picture, icon("camera-outline")
        )
        self.stop_button = button(msg("Stop the camera"), self.toggle_camera, icon("stop"))
        layout = row(
            self,
            self.play_button,
            self.keep_button,
            self.stop_button,
            self.slider,
            self.status,
            theme.TIGHT,
            margin=theme.TIGHT,
        )
        layout.setStretchFactor(self.slider, 1)

    @property
    def running(self) -> bool:
        return self.camera_shot is not None or self._began is not None

    @property
    def windows_allowed(self) -> int | None:
        return round(self._windows) if self.running else None

    def camera_picture(self) -> Source | None:
        """The frame on show, if it is the camera's."""
        photo = self._photo
        if self.camera_shot is None or photo is None or photo.shot.source is not None:
            return None
        return Source(tr("Camera picture") + ".png", encode_png(photo.pixels))

    def toggle_video(self) -> None:
        photo = self._photo
        if self.running or photo is None or not photo.frame_count:
            self._stop_and_catch_up()
            return
        first = 0 if photo.shot.frame >= photo.frame_count - 1 else photo.shot.frame + 1
        self._began = time.monotonic() - first / photo.rate
        self._show_controls()
        self._show_frame(first)

    def toggle_camera(self) -> None:
        if self.camera_shot is not None:
            self._stop_and_catch_up()
            return
        self.stop()
        self.camera_shot, self._camera_for = Shot(None, None, 0), self._bench.document.inputs
        self._bench.banner.dismiss_error()
        self._bench.select(spot=None, rectangle=None)
        self._bench.catch_up()

    def stop(self) -> None:
        if self.camera_shot is not None:
            self._bench.worker.afterwards(self._bench.analyst.close_device)
        self.camera_shot = self._began = None
        self._timer.stop()
        self._show_controls()

    def reached_end(self, error: StepglassError) -> bool:
        """A playing video that is a little shorter than it claims just stops at its last frame."""
        if not (isinstance(error, VideoEnded) and error.near_stated_end and self._photo):
            return False
        self.stop()
        self._show_frame(self._photo.shot.frame)
        return True

    def follow_document(self) -> None:
        document, playing = self._bench.document, self._photo and self._photo.shot.source
        replaced = (
            document.inputs != self._camera_for if self.camera_shot else document.source != playing
        )
        if self.running and replaced:
            self.stop()
        self._show_controls()

    def show_analysis(self, analysis: Analysis) -> None:
        self._photo = photo = analysis.photo
        self._show_controls()
        wait = (
            0.0
            if self._began is None
            else self._began + (photo.shot.frame + 1) / photo.rate - time.monotonic()
        )
        if not self.running:
            self._windows = _MOST_WINDOWS
        elif self._began is not None:
            change = 1.005 if wait > 0 else 0.93 if wait < -1 / photo.rate else 1
            self._windows = min(max(change * self._windows, _FEWEST_WINDOWS), _MOST_WINDOWS)
        if wait > 0:
            self._timer.start(round(1000 * wait))
        else:
            self._advance()  # at once, so that the next frame is searched while this one is painted

    def hideEvent(self, event: QHideEvent) -> None:
        if self.running:  # a camera must not stay on out of sight
            QTimer.singleShot(0, self, self._stop_and_catch_up)

    def _advance(self) -> None:
        photo = self._photo
        if self.camera_shot is not None:
            self.camera_shot = Shot(None, None, self.camera_shot.frame + 1)
            self._bench.refresh()
        elif self._began is not None and photo is not None:
            if photo.shot.frame == photo.frame_count - 1:
                self._stop_and_catch_up()
                return
            due = int((time.monotonic() - self._began) * photo.rate) - _FRAMES_OF_GRACE
            self._show_frame(min(max(due, photo.shot.frame + 1), photo.frame_count - 1))

    def _stop_and_catch_up(self) -> None:
        if self.running:
            self.stop()
            self._bench.catch_up()

    def _scrub(self, frame: int) -> None:
        self.stop()
        self._show_frame(frame)

    def _show_frame(self, frame: int) -> None:
        self._bench.edit(msg("Move in the video"), "playing", frame=frame)

    def _keep_picture(self) -> None:
        if picture := self.camera_picture():
            self._bench.open_sources([picture])

    def _show_controls(self) -> None:
        camera, photo = self.camera_shot is not None, self._photo
        video = not camera and photo is not None and photo.frame_count > 0
        for widget in (self.keep_button, self.stop_button):
            widget.setVisible(camera)
        self.play_button.setVisible(video)
        self.slider.setVisible(video)
        if camera:
            self.status.setText(tr("The camera is on. Nothing is recorded."))
        elif video and photo is not None:
            text = tr("Pause video") if self.running else tr("Play video")
            if text != self.play_button.text():
                self.play_button.setText(text)
                self.play_button.setIcon(icon("pause" if self.running else "play"))
            self.slider.show_value(self._bench.document.frame, 0, photo.frame_count - 1)
            self.status.setText(
                tr(
                    "Frame {frame:,} of {frames:,}",
                    frame=photo.shot.frame + 1,
                    frames=photo.frame_count,
                )
            )
        self.setVisible(self._bench.shows_picture and (camera or video))
