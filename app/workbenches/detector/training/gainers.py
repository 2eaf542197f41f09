"""In the Why panel: the samples whose weight grew most, and the one that was clicked."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import column, label
from app.workbenches.detector.training.galleries import Gallery, Tile
from engine.core.messages import msg, tr
from engine.vision.training.lesson import Phase, TrainFrame, TrainingLesson


class Gainers(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._title = label(tr("Their weight grew most"), "heading")
        self.gallery, self.words = Gallery(msg("Samples whose weight grew most")), label(wrap=True)
        self.gallery.when_empty = msg("None: this feature made no mistake.")
        self.gallery.picked.connect(lambda place: self.picked.emit(self._samples[place]))
        self._samples: list[int] = []
        column(self, self.words, self._title, self.gallery, spacing=theme.TIGHT).setStretch(2, 1)
        self.hide()

    def show_frame(self, lesson: TrainingLesson, frame: TrainFrame, sample: int | None) -> None:
        def tile(place: int) -> Tile:
            pixels, is_positive = lesson.sample(frame.number, frame.gainers[place])
            words = lesson.about_sample(frame, frame.gainers[place])
            return Tile(pixels, words, "accepted" if is_positive else "rejected")

        is_round, self._samples = frame.phase is Phase.ROUND, list(frame.gainers)
        marked = self._samples.index(sample) if sample in self._samples else None
        self.gallery.show_tiles(len(self._samples), tile, marked)
        self.words.setText("" if sample is None else str(lesson.about_sample(frame, sample)))
        self.words.setVisible(sample is not None)
        for each in (self._title, self.gallery):
            each.setVisible(is_round)
        self.setVisible(is_round or sample is not None)
