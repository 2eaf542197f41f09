"""Joins the Detector's inputs, pages and exports."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job
from app.shell.workbench import Export, Workbench
from app.widgets.banner import Banner
from app.widgets.form import Form
from app.workbenches.detector.analysis import Analysis, Analyst, Request, Shot
from app.workbenches.detector.detector_page import DetectorPage
from app.workbenches.detector.document import DetectorDocument, DetectorSelection
from app.workbenches.detector.exports import Exports
from app.workbenches.detector.features_page import FeaturesPage
from app.workbenches.detector.film_strip import FilmStrip
from app.workbenches.detector.inputs import InputPanel
from app.workbenches.detector.integral_page import IntegralPage
from app.workbenches.detector.live import LiveBar
from app.workbenches.detector.slide_page import SlidePage
from app.workbenches.detector.stages_page import StagesPage
from app.workbenches.detector.training.coach import Coach
from app.workbenches.detector.training.evaluate_page import EvaluatePage
from app.workbenches.detector.training.examiner import Examiner
from app.workbenches.detector.training.exports import training_exports
from app.workbenches.detector.training.inputs import TrainInputs
from app.workbenches.detector.training.train_page import TrainPage
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.core.suffixes import CASCADES, VECTORS
from engine.images import looks_readable
from engine.vision.batch import gather_sources, is_video
from engine.vision.report import WindowReport, report_window
from engine.vision.windows import Spot, most_telling_window, spot_of, window_at


def _gather(paths: list[Path], progress: Progress) -> tuple[list[Source], int, list[Message]]:
    """The inputs, which of them to start on, and what went wrong."""
    sources, problems = gather_sources(paths, progress)
    readable = (
        number for number, each in enumerate(sources) if is_video(each) or looks_readable(each)
    )
    return sources, next(readable, 0), problems


class DetectorBench(Workbench[DetectorDocument, DetectorSelection]):
    document_type = DetectorDocument
    selection_type = DetectorSelection
    page_types = (StagesPage, SlidePage, FeaturesPage, IntegralPage, TrainPage, EvaluatePage)

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.analysis: Analysis | None = None
        self.analyst = Analyst()
        self.input_panel, self.film_strip, self.live = (
            InputPanel(self),
            FilmStrip(self),
            LiveBar(self),
        )
        self.coach, self.train_inputs = Coach(self), TrainInputs(self)
        self.examiner = Examiner(self)
        for panel in (self.train_inputs, self.examiner, self.input_panel):
            self.panels.inputs.addWidget(panel)
        self.panels.buttons.insertWidget(0, self.coach)
        self.panels.below_pages.addWidget(self.live)
        self.panels.below_pages.addWidget(self.film_strip)
        self._report: tuple[object, WindowReport] | None = None

    @property
    def shows_picture(self) -> bool:
        """The pages for training and evaluating have inputs of their own."""
        return isinstance(self.page, DetectorPage)

    @property
    def is_live(self) -> bool:
        """The picture on show is finished, though the next is always being searched."""
        return self.live.camera_shot is not None

    @property
    def is_at_long_work(self) -> bool:
        return self.coach.is_training or super().is_at_long_work

    def document_on_show(self) -> DetectorDocument:
        document, page = self.document, self.page
        used: dict[str, object]
        if isinstance(page, TrainPage):
            samples = "example_mistakes" if document.uses_example else "own_samples"
            used = {"uses_example": document.uses_example, samples: getattr(document, samples)}
            if page.result is not None and page.result.fits_record:
                used["trained"] = document.trained
        elif isinstance(page, EvaluatePage):
            used = {"cascade": document.cascade, "test_set": document.test_set}
            if document.test_set == "own":
                used["own_tests"] = document.own_tests
        else:
            still = self.live.camera_picture()
            used = {"cascade": document.cascade, "inputs": (still or document.source,)}
            used["frame"] = 0 if still else document.frame
        return self.sample().changed(
            settings=document.settings,
            train_settings=document.train_settings,
            test_settings=document.test_settings,
            **used,
        )

    def analysis_job(self, with_integral: bool = False) -> Job[Analysis]:
        document, cascade = self.document, self.document.cascade
        shot = self.live.camera_shot or Shot(
            document.source, document.source.version(), document.frame
        )
        cascade_version = cascade.version() if isinstance(cascade, Source) else None
        request = Request(
            shot, cascade, cascade_version, document.settings, self.live.windows_allowed
        )
        return Job(self.analyst.analyse, request, with_integral)

    def window_report(self, analysis: Analysis) -> WindowReport | None:
        """Of the selected window. None if the picture is too small for any."""
        detection, spot = analysis.detection, self.selection.spot
        if not detection.scan.levels:
            return None
        if self._report is None or self._report[0] != (detection, spot):
            window = (
                window_at(detection.scan, Spot(*spot)) if spot else most_telling_window(detection)
            )
            self._report = (detection, spot), report_window(detection, window)
        return self._report[1]

    def select_window(self, window: int) -> None:
        self.select(spot=spot_of(self._shown.detection.scan, window))

    def select_level(self, level: int) -> None:
        """Another size for the selected window, about the same centre."""
        scan, report = self._shown.detection.scan, self.window_report(self._shown)
        if report is not None and 0 <= level < len(scan.levels):
            x, y, _ = self.selection.spot or spot_of(scan, report.window)
            self.select(spot=(x, y, scan.levels[level].scale))

    def open_stage(self, stage: int) -> None:
        """Show a stage's features; stages count from 0."""
        first = self._shown.detection.scan.cascade.stage_nodes(stage).start
        self.turn_to(FeaturesPage.name, first)

    def open_paths(self, paths: Sequence[Path]) -> None:
        cascades = [path for path in paths if path.suffix.lower() in CASCADES and not path.is_dir()]
        if cascades:
            self.open_cascade(cascades[0])
        others = [path for path in paths if path not in cascades]
        if any(path.suffix.lower() in VECTORS for path in others):
            self.turn_to(TrainPage.name)
        if others and isinstance(self.page, TrainPage):
            self.train_inputs.ask_what_for(others)
        elif others and isinstance(self.page, EvaluatePage):
            self.examiner.open_paths(others)
        elif others:
            self.opener.submit(
                Job(_gather, others), partial(self._open_gathered, others), self.show_error
            )

    def _open_gathered(
        self, paths: list[Path], gathered: tuple[list[Source], int, list[Message]]
    ) -> None:
        sources, first, problems = gathered
        if sources:
            self.open_sources(sources, paths if len(paths) == 1 else (), first)
        if problems:
            self.banner.show_error(problems[0])

    def open_cascade(self, path: Path) -> None:
        if isinstance(self.page, TrainPage):
            self.turn_to(StagesPage.name)
        self.try_edit(msg("Open cascade"), [path], cascade=as_source(path))

    def open_pasted(self, source: Source) -> None:
        self.open_sources([source])

    def open_sources(
        self, sources: Sequence[Source], opening: Sequence[Path] = (), first: int = 0
    ) -> None:
        self.live.stop()
        if not self.shows_picture:
            self.turn_to(StagesPage.name)
        self.try_edit(msg("Open picture"), opening, inputs=tuple(sources), current=first, frame=0)
        if len(sources) > 1:  # one broken picture is no reason to refuse the others
            self.keep_trial()
        self._forget_places()
        if StagesPage.name in self.pages:
            self.pages[StagesPage.name].player.to_end()

    def show_input(self, number: int) -> None:
        self.live.stop()
        self._forget_places()
        self.edit(msg("Choose picture"), "browsing", current=number, frame=0)

    def exports(self) -> list[Export]:
        if not self.shows_picture:
            return training_exports(self)
        return Exports(self, self.analysis).offered() if self.analysis else []

    def show_current_page(self) -> None:
        super().show_current_page()
        if not self.shows_picture:
            self.live.stop()
        self.train_inputs.setVisible(isinstance(self.page, TrainPage))
        self.examiner.setVisible(isinstance(self.page, EvaluatePage))
        self.input_panel.setVisible(not isinstance(self.page, TrainPage))
        self.input_panel.picture_part.setVisible(self.shows_picture)
        self.show_document()

    def show_document(self) -> None:
        self.live.follow_document()
        self.input_panel.show_document()
        self.film_strip.show_document()
        self.train_inputs.show_document()
        self.examiner.show_document()
        self.coach.show_document()

    def job_finished(self, result: object) -> None:
        if not isinstance(result, Analysis):
            return
        if (
            self.analysis is not None
            and self.analysis.photo.shot.source != result.photo.shot.source
        ):
            self.drop_hidden_pages()
        self.analysis = result
        self.input_panel.show_facts(result.detection.scan.cascade)
        self.live.show_analysis(result)
        if isinstance(form := self.forms.get("settings"), Form):
            scan, longest = result.detection.scan, max(result.photo.pixels.shape[:2])
            form.set_span("stages", 1, scan.cascade.stage_count)
            form.set_span("min_size", 0, max(longest // 4, 100))
            form.set_span("max_size", scan.cascade.width, max(longest // 2, 2 * scan.cascade.width))
            automatic = result.request.settings.min_size is None and scan.levels
            form.show_automatic("min_size", scan.levels[0].box_width if automatic else None)

    def job_failed(self, error: StepglassError) -> None:
        if self.live.reached_end(error):
            return
        if self.live.camera_shot is not None:
            self.live.toggle_camera()
            self.show_error(error)
        else:
            self.live.stop()
            super().job_failed(error)

    def stop(self) -> None:
        self.live.stop()
        self.worker.afterwards(self.analyst.close_device)
        super().stop()

    @property
    def _shown(self) -> Analysis:
        """The result of the page on show, which lags behind `analysis` just after turning to it."""
        assert isinstance(self.page.result, Analysis)
        return self.page.result

    def _forget_places(self) -> None:
        self.selection = self.selection.changed(spot=None, rectangle=None)
