"""Starts, watches and stops a training, on a worker of its own, so that other pages stay usable."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from app.shell import theme
from app.shell.jobs import Job, Worker
from app.widgets.basics import button, column, label, plain_tip
from app.widgets.icons import icon
from app.workbenches.detector.document import SAMPLES, sample
from app.workbenches.detector.training.examples import UNSEEN_PICTURE, training_set
from engine.core.errors import StepglassError
from engine.core.messages import counted, msg, tr
from engine.core.sources import Source
from engine.vision.cascade_writing import cascade_xml
from engine.vision.training.inputs import Inputs
from engine.vision.training.run import Training
from engine.vision.training.tutor import Study, Tutor, record_of, train_and_record

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

PAGE = "train"

_MS_BETWEEN_LOOKS = 200
_BAR_STEPS = 1000


def _own_name() -> str:
    return tr("My cascade") + ".xml"


class Coach(QWidget):
    """Also the buttons at the foot of the left panel."""

    advanced = Signal()

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self._bench, self._tutor, self._worker = bench, Tutor(), Worker(self)
        self.study: Study | None = None  # of the document as it is
        self._study_job: Job[Study] | None = None
        self._reports: list[Training] = []  # the worker puts its latest here
        self._records: list[Source | None] = [None]  # and its latest finished stages here
        self._first_record: Source | None = None  # what the document held as the run began
        self._last_record: Source | None = None  # what the run has put there since
        self._run = object()  # its edits undo as one
        self._told: Training | None = None
        self._timer = QTimer(self, interval=_MS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._look)
        self.start_button = button(msg("Start training"), self.start, role="primary")
        self.try_button = button(msg("Try it on a picture"), self.try_it, role="primary")
        self.stop_button = button(msg("Stop training"), self.stop, icon("stop"))
        self.stop_button.setToolTip(plain_tip(tr("Finished stages are kept, and you can go on.")))
        self.status = label(role="muted", wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self._bar.setAccessibleName(tr("Progress"))
        parts = self.status, self._bar, self.try_button, self.stop_button, self.start_button
        column(self, *parts, spacing=theme.TIGHT)

    @property
    def is_training(self) -> bool:
        return self._timer.isActive()

    @property
    def training(self) -> Training | None:
        """As far as it has come."""
        if self._reports:
            return self._reports[0]
        return self.study.training if self.study else None

    def job(self) -> Job[Study]:
        document = self._bench.document
        own = training_set(document)
        positives = tuple(each for each in own.positives if each.boxes != ())
        inputs = Inputs(positives, own.negatives, own.mistakes)
        settings, record = document.train_settings, document.trained
        if self.is_training and record is self._last_record:
            record = self._first_record  # the run's own edits are no reason to stop it
        return Job(self._tutor.study, inputs, settings, record, document.uses_example)

    def take_study(self, study: Study) -> None:
        if not self.is_training:
            self.study, self._study_job, self._reports = study, self.job(), []
        self._show_buttons()

    def show_document(self) -> None:
        if self._study_job is not None and self._study_job != self.job():
            if self.is_training:
                self._bench.banner.show_notice(
                    msg("Training stopped: an edit, or Undo, changed what it began with.")
                )
            self._worker.cancel()
            self._timer.stop()
            self.study, self._study_job, self._reports = None, None, []
        self._show_buttons()

    def start(self) -> None:
        assert self.study is not None and self.training is not None
        self._bench.banner.dismiss_error()
        self._bench.select(train_view="steps")
        self._bench.page.player.to_end()
        self._reports = reports = [self.training]
        self._first_record = self._last_record = self._bench.document.trained
        self._records, self._run = [self._first_record], object()
        watch, keep = partial(reports.__setitem__, 0), partial(self._records.__setitem__, 0)
        job = Job(train_and_record, self.study, watch, keep)
        self._worker.submit(job, self._finished, self._failed)
        self._timer.start()
        self._look()

    def stop(self) -> None:
        assert self.training is not None
        if self.training.stages:
            self._worker.submit(Job(record_of, self.training), self._keep, self._failed)
        else:
            self._worker.cancel()
            self._end()

    def try_it(self) -> None:
        assert self.training is not None
        bench, document = self._bench, self._bench.document
        cascade = self._as_file(self.training)
        settings = document.settings.changed(stages=None, threshold_shift=0)
        changes = {"cascade": cascade, "settings": settings, **self._pictures_to_try()}
        bench.selection = bench.selection.changed(spot=None, rectangle=None)
        bench.edit(msg("Try the cascade"), None, **changes)
        bench.turn_to("stages", step=10**6)
        if not document.uses_example and self._shows_a_sample():
            bench.banner.show_notice(msg("Open or drop a photo that shows your object."))

    def send_back(self, mistakes: Sequence[Source]) -> None:
        bench, document = self._bench, self._bench.document
        known = training_set(document).mistakes
        every = tuple(dict.fromkeys([*known, *mistakes]))
        if document.uses_example:
            bench.edit(msg("Add wrong boxes"), example_mistakes=every)
        else:
            own = document.own_samples.changed(mistakes=every)
            bench.edit(msg("Add wrong boxes"), own_samples=own)
        bench.banner.show_notice(
            counted(
                "{n:,} wrong box is now among the negatives.",
                "{n:,} wrong boxes are now among the negatives.",
                len(every),
            ),
            [(msg("Go to Train"), partial(bench.turn_to, PAGE))],
        )

    def _shows_a_sample(self) -> bool:
        return any(self._bench.document.inputs == (sample(name),) for name in SAMPLES)

    def _pictures_to_try(self) -> dict[str, object]:
        """The user's own stay. A sample gives way to pictures that show the object."""
        document = self._bench.document
        if not self._shows_a_sample():
            return {}
        photos = [each.source for each in document.own_samples.positives if each.boxes is not None]
        if document.uses_example:
            return {"inputs": (sample(UNSEEN_PICTURE),), "test_set": "stickers"}
        return {"inputs": tuple(photos), "current": 0} if photos else {}

    def _look(self) -> None:
        if (progress := self._worker.progress) is not None:
            self.status.setText(str(progress.summary()))
            self._bar.setValue(round((progress.fraction or 0) * _BAR_STEPS))
        if self.is_training and (record := self._records[0]) is not self._last_record:
            self._last_record = record
            self._bench.edit(msg("Train"), self._run, trained=record)  # for the autosave
        self._show_buttons()
        if self.training is not self._told:
            self._told = self.training
            self.advanced.emit()

    def _finished(self, record: Source) -> None:
        self._keep(record)
        if self._bench.page.name != PAGE:
            offer = msg("Go to Train"), partial(self._bench.turn_to, PAGE)
            self._bench.banner.show_notice(msg("The training has finished."), [offer])

    def _keep(self, record: Source) -> None:
        self._look()
        self._timer.stop()
        assert self.training is not None
        cascade = self._bench.document.cascade
        if isinstance(cascade, Source) and cascade.name == _own_name():  # it is being tried
            cascade = self._as_file(self.training)
        self._bench.edit(msg("Train"), self._run, trained=record, cascade=cascade)

    def _as_file(self, training: Training) -> Source:
        is_example = self._bench.document.uses_example
        name = tr("Sticker cascade") + ".xml" if is_example else _own_name()
        return Source(name, cascade_xml(training.cascade))

    def _failed(self, error: StepglassError) -> None:
        self._end()
        self._bench.catch_up()  # to the stages that were finished
        self._bench.show_error(error)

    def _end(self) -> None:
        self._timer.stop()
        self._reports = []
        self._show_buttons()
        self.advanced.emit()

    def _show_buttons(self) -> None:
        bench, training, is_busy = self._bench, self.training, self.is_training
        is_here = bench.page.name == PAGE
        self.setVisible(is_here or is_busy)
        for each in (self.status, self._bar, self.stop_button):
            each.setVisible(is_busy)
        has_stages = bool(training and training.stages)
        is_done = bool(training and training.is_finished)
        self.start_button.setVisible(not is_busy and not is_done)
        self.start_button.setEnabled(bool(self.study and self.study.samples))
        self.start_button.setText(tr("Go on training") if has_stages else tr("Start training"))
        self.try_button.setVisible(is_here and has_stages)
        if self.try_button.property("role") != (role := "primary" if is_done else ""):
            self.try_button.setProperty("role", role)
            self.try_button.style().polish(self.try_button)
        for panel in filter(None, (bench.train_inputs, bench.forms.get("train_settings"))):
            panel.setEnabled(not is_busy)
