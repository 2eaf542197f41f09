"""The Input panel: which picture, and which cascade."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import (
    Chooser,
    ElidedLabel,
    button,
    column,
    icon_button,
    label,
    plain_tip,
    row,
)
from app.widgets.icons import icon
from app.workbenches.detector.document import SAMPLES, sample
from engine.core.messages import counted, msg, tr
from engine.core.sources import Source
from engine.core.suffixes import CASCADES, PICTURES, VIDEOS
from engine.vision import Cascade
from engine.vision.stock import STOCK_CASCADES

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_OWN, _ASK = "<own>", "<ask>"


class InputPanel(QWidget):
    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self._bench = bench
        self._shown: object = None
        self.pictures, self.cascades = Chooser(msg("Picture")), Chooser(msg("Look for"))
        self.cascades.setToolTip(plain_tip(tr("What the detector was trained to find (cascade).")))
        self.pictures.activated.connect(self._choose_picture)
        self.cascades.activated.connect(self._choose_cascade)
        self.open_button = button(msg("Open…"), self._ask_files, icon("image-outline"))
        self.open_button.setToolTip(
            plain_tip(tr("Open photos or a video. You can also drop or paste them."))
        )
        self.folder_button = icon_button(
            icon("folder-outline"), msg("Open a folder of photos"), self._ask_folder
        )
        self.camera_button = icon_button(
            icon("camera-outline"), msg("Use the camera"), lambda: bench.live.toggle_camera()
        )
        self.cascade_facts = ElidedLabel(role="muted")
        buttons = row(
            None, self.open_button, self.folder_button, self.camera_button, spacing=theme.TIGHT
        )
        buttons.setStretch(0, 1)
        self.picture_part = QWidget()
        column(self.picture_part, self.pictures, buttons, theme.TIGHT, spacing=theme.TIGHT)
        column(
            self,
            self.picture_part,
            label(tr("Look for")),
            self.cascades,
            self.cascade_facts,
            spacing=theme.TIGHT,
        )

    def show_document(self) -> None:
        document, camera = self._bench.document, self._bench.live.camera_shot is not None
        if self._shown == (document.inputs, document.current, document.cascade, camera):
            return
        self._shown = document.inputs, document.current, document.cascade, camera
        self.pictures.clear()
        for name, title in SAMPLES.items():
            self.pictures.addItem(str(title), name)
        shown_sample = next((name for name in SAMPLES if document.inputs == (sample(name),)), None)
        if camera or shown_sample is None:
            several = tr(
                "File {number:,} of {files:,}",
                number=document.current + 1,
                files=len(document.inputs),
            )
            own = (
                tr("Camera")
                if camera
                else document.source.name
                if len(document.inputs) == 1
                else several
            )
            self.pictures.insertItem(0, str(own), _OWN)
        self.pictures.setCurrentIndex(
            max(self.pictures.findData(None if camera else shown_sample), 0)
        )

        self.cascades.clear()
        if isinstance(document.cascade, Source):
            self.cascades.addItem(document.cascade.name, _OWN)
        for name, title in STOCK_CASCADES.items():
            self.cascades.addItem(str(title), name)
            self.cascades.setItemData(self.cascades.count() - 1, name, Qt.ItemDataRole.ToolTipRole)
        self.cascades.addItem(tr("My cascade file…"), _ASK)
        self._show_cascade()

    def show_facts(self, cascade: Cascade) -> None:
        facts = counted(
            "{n} stage, {features:,} features",
            "{n} stages, {features:,} features",
            cascade.stage_count,
            features=len(cascade.nodes),
        )
        self.cascade_facts.show_text(str(facts))
        self.cascade_facts.setToolTip(
            plain_tip(
                tr(
                    "{name}: a window of {width}×{height} pixels",
                    name=cascade.name,
                    width=cascade.width,
                    height=cascade.height,
                )
            )
        )

    def _show_cascade(self) -> None:
        cascade = self._bench.document.cascade
        self.cascades.setCurrentIndex(
            self.cascades.findData(cascade if isinstance(cascade, str) else _OWN)
        )

    def _choose_picture(self) -> None:
        if (name := self.pictures.currentData()) != _OWN:
            self._bench.open_sources([sample(name)])

    def _choose_cascade(self) -> None:
        choice = self.cascades.currentData()
        if choice == _ASK:
            self._show_cascade()
            if paths := dialogs.ask_files(
                self, msg("Open a cascade"), {tr("OpenCV cascades"): CASCADES}
            ):
                self._bench.open_cascade(paths[0])
        elif choice != _OWN:
            self._bench.edit(msg("Choose cascade"), cascade=choice)

    def _ask_files(self) -> None:
        self._bench.open_paths(
            dialogs.ask_files(
                self, msg("Open photos or a video"), {tr("Pictures and videos"): PICTURES | VIDEOS}
            )
        )

    def _ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self, msg("Open a folder of photos")):
            self._bench.open_paths([folder])
