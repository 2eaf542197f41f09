"""Boosting as it happens, and afterwards with the player."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.shell.page import Page
from app.widgets.basics import Chooser, ElidedLabel, card, column, tab_bar
from app.workbenches.detector.training.box_editor import BoxEditor
from app.workbenches.detector.training.charts import RatesCard, RocCard
from app.workbenches.detector.training.coach import PAGE
from app.workbenches.detector.training.examples import training_set
from app.workbenches.detector.training.feature_view import fitting
from app.workbenches.detector.training.gainers import Gainers
from app.workbenches.detector.training.galleries import MinedColumns
from app.workbenches.detector.training.scenes import FeatureScene, SamplesScene
from engine.core.lesson import Chapter, OneStep
from engine.core.messages import msg, tr
from engine.vision.annotations import Marked
from engine.vision.training.features import FAMILY_NAMES, Feature
from engine.vision.training.lesson import PSEUDOCODE, Phase, TrainFrame, TrainingLesson
from engine.vision.training.tutor import Study

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_VIEWS = {"steps": msg("Boosting"), "playground": msg("Playground"), "boxes": msg("My boxes")}
_FIRST_ROUND = 2
_MS_BETWEEN_LOOKS = 300


class TrainPage(Page["DetectorBench", Study]):
    name = PAGE
    title = msg("Train")
    settings_field = "train_settings"

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self.lesson: TrainingLesson | None = None
        self.views = tab_bar(tr("Views"), [str(each) for each in _VIEWS.values()], "small")
        self.views.currentChanged.connect(lambda at: bench.select(train_view=list(_VIEWS)[at]))
        names = {family: str(name).capitalize() for family, name in FAMILY_NAMES.items()}
        self.hint = ElidedLabel(role="muted")
        self.family = Chooser(msg("Kind of feature"), max(map(len, names.values())))
        for family, name in names.items():
            self.family.addItem(name, family)
        self.family.activated.connect(lambda: bench.select(family=self.family.currentData()))
        self.family.hide()
        self.samples, self.mined, self.feature = SamplesScene(), MinedColumns(), FeatureScene()
        self.editor, self.gainers = BoxEditor(), Gainers()
        self.roc, self.rates = RocCard(), RatesCard()
        self.scenes = QStackedWidget()
        for scene in (self.samples, self.mined, self.feature, self.editor):
            self.scenes.addWidget(scene)
        main = QWidget()
        column(main, card([self.views, theme.MEDIUM, self.hint, self.family], self.scenes))
        self.arrangement.fill(main, self.roc, self.rates)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.gainers)

        self.samples.picked.connect(self._pick_sample)
        self.samples.window_chosen.connect(self._set_window)
        self.gainers.picked.connect(self._pick_sample)
        self.mined.picked.connect(self._go_to_stage)
        self.rates.scrub.scrubbed.connect(lambda at: self._go_to_stage(round(at) - 1, True))
        self.feature.features.picked.connect(self._go_to_round)
        self.feature.view.drawn.connect(
            lambda box: bench.select(drawn=box, train_view="playground")
        )
        self.editor.edited.connect(self._edit_boxes)
        self.editor.turned.connect(lambda number: bench.select(boxed_photo=number))
        bench.coach.advanced.connect(self._follow_training)
        self._waiting = QTimer(self, interval=_MS_BETWEEN_LOOKS)
        self._waiting.timeout.connect(self._show_so_far)

    def job(self) -> Job[Study]:
        return self.bench.coach.job()

    def show_document(self) -> None:
        photos = [e for e in training_set(self.bench.document).positives if e.boxes is not None]
        self.editor.show_photos(photos, self.bench.selection.boxed_photo)
        if self.result is None:
            self._waiting.start()
        self.views.setTabEnabled(list(_VIEWS).index("boxes"), bool(photos))

    def show_result(self, result: Study) -> None:
        is_first = self.player.trace is None
        self.bench.coach.take_study(result)
        self.lesson = result.lesson
        if self.bench.coach.is_training:
            self._follow_training()
        elif result.lesson is None:
            assert result.problem is not None
            waiting = msg("Training needs examples of the object, and backgrounds without it.")
            self.player.set_trace(OneStep(Chapter(result.problem, (0,), (waiting,))))
        else:
            is_new = is_first or self.player.length == 1
            first_step = _FIRST_ROUND if self.bench.document.uses_example else len(result.lesson)
            self.player.set_trace(result.lesson, first_step if is_new else None)

    def show_step(self, step: int) -> None:
        assert self.player.trace is not None and self.result is not None
        chapter = self.player.trace.frame(step)
        self.why.explain(chapter.lines, *chapter.formula)
        self.show_selection()

    def show_selection(self) -> None:
        assert self.result is not None
        if self.bench.coach.study is None and self.shown_job == self.job():  # an undo came back
            self.bench.coach.take_study(self.result)
        lesson, view = self.lesson, self.bench.selection.train_view
        if (view == "boxes" and not self.editor.photos) or (view == "playground" and not lesson):
            view = "steps"
        self.views.blockSignals(True)
        self.views.setCurrentIndex(list(_VIEWS).index(view))
        self.views.blockSignals(False)
        self.family.setVisible(view == "playground")
        self.editor.setEnabled(not self.bench.coach.is_training)
        self.arrangement.charts.setVisible(view != "boxes" and self.player.step > 0)
        self.hint.show_text(tr("Drag a box around each object.") if view == "boxes" else "")
        if lesson is None:
            self.gainers.hide()
        else:
            self._show_details(lesson)
        if view == "boxes":
            self.editor.show_photos(self.editor.photos, self.bench.selection.boxed_photo)
            self.scenes.setCurrentWidget(self.editor)
        elif view == "playground" and lesson is not None:
            self._show_playground(lesson)
        elif lesson is None or self._frame.phase is Phase.SAMPLES:
            notes = [*filter(None, [self.result.problem]), *(lesson.notes if lesson else ())]
            own = training_set(self.bench.document)
            self.samples.show_what_is_given(bool(own.positives), bool(own.negatives))
            self.samples.offer_window(
                self.result.samples.better_window if self.result.samples else None
            )
            self.samples.show_samples(lesson, notes, self._sample if lesson else None)
            self.scenes.setCurrentWidget(self.samples)
        else:
            self._show_boosting(lesson, self._frame)

    @property
    def _frame(self) -> TrainFrame:
        assert self.lesson is not None
        return self.lesson.frame(self.player.step)

    @property
    def _sample(self) -> int | None:
        """The clicked one, while its stage is on show."""
        assert self.lesson is not None
        stage, index = self.bench.selection.sample or (-1, 0)
        known = stage == self._frame.number and 0 <= index < len(self.lesson.stages[stage].labels)
        return index if known else None

    def _show_details(self, lesson: TrainingLesson) -> None:
        self.gainers.show_frame(lesson, self._frame, self._sample)
        if self.arrangement.charts.isVisibleTo(self):
            self.roc.show_frame(lesson, self._frame)
            self.rates.show_frame(lesson, self._frame)

    def _show_boosting(self, lesson: TrainingLesson, frame: TrainFrame) -> None:
        if frame.histograms is not None:
            self.feature.show_frame(lesson, frame, self._sample)
            self.scenes.setCurrentWidget(self.feature)
            return
        self.hint.show_text(tr("Negatives by stage: the mean, then lookalikes"))
        self.scenes.setCurrentWidget(self.mined)
        marked = frame.number if frame.phase is Phase.MINING else None
        self.mined.show_stages(lesson, frame.number + 1, marked)

    def _show_playground(self, lesson: TrainingLesson) -> None:
        selection, parameters = self.bench.selection, lesson.training.parameters
        box = fitting(selection.drawn, selection.family, parameters.width, parameters.height)
        trial = lesson.try_feature(Feature.within(selection.family, *box), self._frame)
        self.family.setCurrentIndex(self.family.findData(selection.family))
        self.feature.show_trial(lesson, trial, box, self._sample)
        self.scenes.setCurrentWidget(self.feature)

    def _show_so_far(self) -> None:
        """While the example trains, before the page has any result."""
        progress = self.bench.worker.progress
        if self.result is not None or progress is None or self.bench.page is not self:
            self._waiting.stop()
        elif isinstance(lesson := progress.so_far, TrainingLesson) and lesson.stages:
            self.samples.show_samples(lesson, lesson.notes, None)
            latest = lesson.frame(len(lesson) - 1)
            self.roc.show_frame(lesson, latest)
            self.rates.show_frame(lesson, latest)

    def _follow_training(self) -> None:
        """The player stays at the newest step, unless the user has gone back."""
        coach, study = self.bench.coach, self.result
        if study is None or study.lesson is None or coach.training is None:
            return
        self.lesson = TrainingLesson(coach.training, study.lesson.notes, study.lesson.stages[0])
        self.player.set_trace(self.lesson)

    def _set_window(self, width: int, height: int) -> None:
        settings = self.bench.document.train_settings.changed(width=width, height=height)
        self.bench.edit(msg("Window size"), train_settings=settings)

    def _pick_sample(self, index: int) -> None:
        self.bench.select(sample=(self._frame.number, index))

    def _go_to_stage(self, stage: int, at_its_end: bool = False) -> None:
        if self.lesson is not None:
            stage = min(stage, len(self.lesson.stages) - 1)
            rounds = len(self.lesson.stages[stage].nodes) + 1 if at_its_end else 1
            self.player.go_to(self.lesson.step_of(stage, rounds) if stage >= 0 else 0)

    def _go_to_round(self, place: int) -> None:
        assert self.lesson is not None
        self.player.go_to(self.lesson.step_of(self._frame.number, place + 1))

    def _edit_boxes(self, old: Marked, new: Marked, gesture: object) -> None:
        own = self.bench.document.own_samples
        positives = tuple(new if each is old else each for each in own.positives)
        self.bench.edit(msg("Edit boxes"), gesture, own_samples=own.changed(positives=positives))
