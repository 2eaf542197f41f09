"""All the methods on data of any dimension: what they find, and what it costs."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from app.shell import dialogs
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, button, column, icon_button, label, relabel
from app.widgets.icons import icon
from app.workbenches.neighbours.neighbours_page import NeighboursPage
from app.workbenches.neighbours.search.speed_charts import DeclineCard, RaceCard, StagesCard
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.core.suffixes import ARRAYS
from engine.neighbours.scene import Scene
from engine.neighbours.search.lessons.choices import RaceSettings
from engine.neighbours.search.lessons.speed_lesson import PSEUDOCODE, Races, SpeedLesson

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench

_ENLARGE, _SHRINK = msg("Show this chart alone"), msg("Show all three charts")


@dataclass(frozen=True, eq=False)
class Raced:
    lesson: SpeedLesson
    scene: Scene | None


def _race(
    origin: Scene | tuple[Source, object] | None,
    races: Races,
    settings: RaceSettings,
    progress: Progress,
) -> Raced:
    if origin is None and settings.data == "file":
        raise StepglassError(msg("No .npy file is open. Open one, or drop it on the window."))
    return Raced(races(origin, settings, progress), origin if isinstance(origin, Scene) else None)


def open_vectors(bench: "NeighboursBench", path: Path) -> None:
    """Shows a `.npy` file on the Speed page."""
    bench.turn_to(SpeedPage.name)
    race = bench.document.race.changed(data="file")
    bench.try_edit(msg("Open points"), [path], vectors=as_source(path), race=race)


class SpeedPage(NeighboursPage[Raced]):
    name = "speed"
    title = msg("Speed")
    settings_field, other_fields = "race", ("vectors",)

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self._races = Races()
        self.race = RaceCard(self.arrangement.enlarge_button())
        self.race.scatter.picked.connect(self._pick)
        self.enlargers = {
            name: icon_button(icon("arrow-expand"), _ENLARGE, partial(self._enlarge, name))
            for name in ("decline", "stages")
        }
        self.decline = DeclineCard(self.enlargers["decline"])
        self.stages = StagesCard(self.enlargers["stages"])
        self.decline.scrub.scrubbed.connect(self._go_to_dimension)
        self.file_name, self.summary = ElidedLabel(), label(role="muted", wrap=True)
        opener = button(msg("Open .npy…"), self._ask_for_file)
        column(self.side, opener, self.file_name, self.summary, ...)
        self.detail = label(wrap=True)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.detail)
        self.arrangement.fill(self.race, self.decline, self.stages)

    @property
    def uses_data(self) -> bool:  # type: ignore[override]
        return self.bench.document.race.data == "table"

    def job(self) -> Job[Raced]:
        settings, file = self.bench.document.race, self._file()
        if self.uses_data:
            return self.job_on_data(_race, self._races, settings)
        return Job(_race, file and (file, file.version()), self._races, settings)

    def show_document(self) -> None:
        file = self._file()
        self.bench.show_inputs(self.uses_data)
        self.file_name.setVisible(file is not None)
        self.file_name.show_text(file.name if file else "")

    def show_result(self, result: Raced) -> None:
        self.summary.setText(str(result.lesson.summary))
        self.player.set_trace(result.lesson)

    def show_selection(self) -> None:
        assert self.result is not None
        if self.result.scene is not None:
            self.bench.show_scene(self.result.scene)
        self._show_charts()
        self.show_step(self.player.step)

    def show_step(self, step: int) -> None:
        assert self.result is not None
        lesson, (method, effort) = self.result.lesson, self.bench.selection.trial or ("", 0)
        frame, trials = lesson.frame(step), lesson.curves.get(method, ())
        picked = next((each for each in trials if each.effort == effort), None)
        self.why.explain(frame.lines, *frame.formula)
        hint = msg("Click a dot to see its method, effort and numbers.")
        self.detail.setText(str(lesson.about(method, picked) if picked else hint))
        self.race.show_frame(lesson, frame, picked)
        self.decline.show_frame(lesson, frame)
        self.stages.show_frame(lesson, frame)

    def _show_charts(self) -> None:
        alone = self.bench.selection.speed_chart
        for name, card in ((None, self.race), ("decline", self.decline), ("stages", self.stages)):
            card.setVisible(alone in (None, name))
        look = (icon("arrow-collapse"), _SHRINK) if alone else (icon("arrow-expand"), _ENLARGE)
        for each in self.enlargers.values():
            relabel(each, *look)

    def _enlarge(self, name: str) -> None:
        self.bench.select(speed_chart=None if self.bench.selection.speed_chart else name)

    def _file(self) -> Source | None:
        return self.bench.document.vectors if self.bench.document.race.data == "file" else None

    def _pick(self, place: int) -> None:
        method, trial = self.race.shown[place]
        self.bench.select(trial=(method, trial.effort) if place >= 0 else None)

    def _go_to_dimension(self, power_of_ten: float) -> None:
        assert self.result is not None
        self.player.go_to(self.result.lesson.step_of_dimension(10**power_of_ten))

    def _ask_for_file(self) -> None:
        kinds = {tr("NumPy arrays"): ARRAYS}
        for path in dialogs.ask_files(self, msg("Open points, one to a row"), kinds)[:1]:
            open_vectors(self.bench, path)
