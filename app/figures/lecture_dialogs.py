"""The dialogs that save a whole lesson. The preview shows the scene that the lesson is at."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.figures.dialog import ExportDialog, recalled_style
from app.figures.export import Product
from app.figures.handout import handout, style_for
from app.figures.settings import Style
from app.figures.web_page import steps_of, web_page
from app.lectures.scene import Lecture
from app.shell.tasks import Task
from engine.core.messages import Message, counted, msg

if TYPE_CHECKING:
    from app.shell.window import MainWindow


class _LectureDialog(ExportDialog):
    def __init__(
        self, window: "MainWindow", lecture: Lecture, title: Message, style: Style
    ) -> None:
        super().__init__(window, title, style)
        self.lecture, self._lecturer = lecture, window.lecturer
        self.lay_out([self.field("look", "type_size"), self.field("look", "theme")])

    def stem(self) -> str:
        return self._lecturer.file_stem

    def pose(self) -> Task:
        scene = self.lecture.scenes[self._lecturer.place]
        return self.studio.pose(style_for(scene, self.look), scene)


class HandoutDialog(_LectureDialog):
    name = "handout"
    formats: Mapping[str, Message] = {".pdf": msg("PDF handout")}

    def __init__(self, window: "MainWindow", lecture: Lecture) -> None:
        style = recalled_style(self.name, Style()).changed(theme="light")  # it is for paper
        super().__init__(window, lecture, msg("Save as a PDF handout"), style)

    def summary(self) -> str:
        return str(
            counted(
                "{n:,} scene on A4, with its title, picture, caption and notes.",
                "{n:,} scenes on A4, each with its title, picture, caption and notes.",
                len(self.lecture.scenes),
            )
        )

    def product(self, path: Path) -> Product[Any]:
        return handout(self.studio, self.lecture, self.look, path)


class WebPageDialog(_LectureDialog):
    name = "web page"
    formats: Mapping[str, Message] = {".html": msg("Web page")}

    def __init__(self, window: "MainWindow", lecture: Lecture) -> None:
        style = recalled_style(self.name, Style())
        super().__init__(window, lecture, msg("Save as a web page"), style)

    def summary(self) -> str:
        return str(
            counted(
                "{n:,} step in one file, which any browser opens without a network.",
                "{n:,} steps in one file, which any browser opens without a network.",
                sum(len(steps_of(scene)) for scene in self.lecture.scenes),
            )
        )

    def product(self, path: Path) -> Product[Any]:
        return web_page(self.studio, self.lecture, self.look, path)
