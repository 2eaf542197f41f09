"""What the Train page's main card shows: the samples, the mined negatives, or a feature at work."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.shell import theme
from app.widgets.basics import ElidedLabel, button, column, label, row, take_spare_width
from app.widgets.legend import Legend
from app.widgets.plot import Plot
from app.widgets.swatches import STROKE
from app.workbenches.detector.training.charts import show_histograms
from app.workbenches.detector.training.feature_view import FeatureView
from app.workbenches.detector.training.galleries import Gallery, Tile
from engine.core.messages import Message, msg, tr
from engine.vision.annotations import Box
from engine.vision.feature_trace import haar_shapes
from engine.vision.training.features import FAMILY_NAMES, family_of
from engine.vision.training.lesson import Phase, TrainFrame, TrainingLesson, Trial

_MOST_TILES = 2000


class SamplesScene(QWidget):
    picked = Signal(int)  # one of the first stage's samples
    window_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self._first_negative = 0
        self.positives, self.negatives = Gallery(msg("Positives")), Gallery(msg("Negatives"))
        self._better_window = 0, 0
        self.window_button = button(
            msg("Use that size"),
            lambda: self.window_chosen.emit(*self._better_window),
            role="primary",
        )
        self.window_button.hide()
        self.positives.picked.connect(self.picked)
        self.negatives.picked.connect(lambda place: self.picked.emit(self._first_negative + place))
        self.notes = label(wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        both = row(None)
        for title, gallery in (
            (tr("The object (positives)"), self.positives),
            (tr("Backgrounds (negatives)"), self.negatives),
        ):
            half = column(None, ElidedLabel(title, "heading"), gallery, spacing=theme.TIGHT)
            half.setStretch(1, 1)
            both.addLayout(half, 1)
        column(self, both, self.notes, row(None, self.window_button, ...)).setStretch(0, 1)

    def show_what_is_given(self, has_positives: bool, has_negatives: bool) -> None:
        given = msg("Added. The samples appear once the point below is settled.")
        self.positives.when_empty = (
            given
            if has_positives
            else msg(
                "Press “Add the object”: draw boxes on your photos, or give one picture of it."
            )
        )
        self.negatives.when_empty = (
            given if has_negatives else msg("Press “Add backgrounds”: photos without the object.")
        )

    def offer_window(self, size: tuple[int, int] | None) -> None:
        self._better_window = width, height = size or (0, 0)
        self.window_button.setText(
            tr("Make the window {width}×{height}", width=width, height=height)
        )
        self.window_button.setVisible(size is not None)

    def show_samples(
        self, lesson: TrainingLesson | None, notes: Sequence[Message], sample: int | None
    ) -> None:
        self.notes.setText("\n".join(f"•  {note}" for note in notes))
        stage = lesson.stages[0] if lesson else None
        self._first_negative = first = len(stage.chosen) if stage else 0
        negatives = len(stage.mined.windows) if stage else 0
        for gallery, start, count in (
            (self.positives, 0, first),
            (self.negatives, first, negatives),
        ):
            count = min(count, _MOST_TILES)
            marked = sample - start if sample is not None and 0 <= sample - start < count else None
            gallery.show_tiles(count, _tiles_from(lesson, start), marked)


def _tiles_from(lesson: TrainingLesson | None, start: int) -> Callable[[int], Tile]:
    def tile(place: int) -> Tile:
        assert lesson is not None
        return Tile(lesson.sample(0, start + place)[0], tr("Sample {n:,}", n=place + 1))

    return tile


class FeatureScene(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.verdict = ElidedLabel(role="muted"), label(wrap=True)
        self.view, self.features = FeatureView(), Gallery(msg("The stage’s features"), 76)
        self.features.fills = True
        self.plot = Plot(msg("Weighted histograms"))
        self._left = QStackedWidget()
        self._left.addWidget(self.view)
        self._left.addWidget(self.features)
        for each in (self._left, self.plot):
            take_spare_width(each)
        key = [("accepted", msg("positives")), ("rejected", msg("negatives"))]
        self.legend = Legend([*key, ("text", msg("threshold"))])
        self.legend.swatches["text"] = STROKE
        both = row(
            None,
            column(None, self.title, self._left, spacing=theme.TIGHT),
            column(None, self.legend, self.plot, spacing=theme.TIGHT),
        )
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        self.title.setFixedHeight(self.legend.height())
        column(self, both, self.verdict).setStretch(0, 1)

    def show_frame(self, lesson: TrainingLesson, frame: TrainFrame, sample: int | None) -> None:
        assert frame.histograms is not None
        nodes, mean = lesson.stages[frame.number].nodes, lesson.backdrop
        self.verdict.hide()
        if frame.phase is Phase.ROUND:
            self.view.show_feature(mean, haar_shapes(nodes[frame.rounds - 1]))
            self.title.show_text(tr("On the mean positive"))
            self._left.setCurrentWidget(self.view)
            show_histograms(self.plot, frame.histograms, _VALUE, sample)
            return

        def tile(place: int) -> Tile:
            family = FAMILY_NAMES[family_of(nodes[place])]
            words = tr("Round {round}: a {family}", round=place + 1, family=family)
            return Tile(mean, words, shapes=haar_shapes(nodes[place]))

        self.features.show_tiles(len(nodes), tile)
        self.title.show_text(tr("The features of stage {stage}", stage=frame.number + 1))
        self._left.setCurrentWidget(self.features)
        show_histograms(self.plot, frame.histograms, msg("Sum of the votes"), sample)

    def show_trial(
        self, lesson: TrainingLesson, trial: Trial, box: Box, sample: int | None
    ) -> None:
        self.view.show_feature(lesson.backdrop, haar_shapes(trial.node), box)
        self.title.show_text(tr("Drag on it to draw a feature"))
        self._left.setCurrentWidget(self.view)
        self.verdict.setText(str(trial.verdict))
        self.verdict.show()
        show_histograms(self.plot, trial.histograms, _VALUE, sample)


_VALUE = msg("Value: (light − dark) / contrast")
