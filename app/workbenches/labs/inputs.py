"""The Input panel: the way to the gallery, and the files of the lab on show."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import ElidedLabel, button, column, label
from app.widgets.icons import icon
from engine.core.messages import msg, tr
from engine.labs.catalogue import LABS

if TYPE_CHECKING:
    from app.workbenches.labs.bench import LabsBench


class InputPanel(QWidget):
    def __init__(self, bench: "LabsBench") -> None:
        super().__init__()
        self._bench = bench
        self.title, self.files = label(wrap=True), ElidedLabel(role="muted")
        slots = max(len(lab.slots) for lab in LABS)
        self.openers = [button(msg("Open…"), partial(self._ask, at)) for at in range(slots)]
        self.back = button(msg("Back to the sample"), bench.back_to_sample)
        gallery = button(msg("All labs"), bench.show_gallery, icon("view-grid-outline"))
        column(self, gallery, self.title, *self.openers, self.files, self.back, spacing=theme.TIGHT)

    def show_document(self) -> None:
        lab, document = self._bench.lab, self._bench.document
        files = document.files.get(lab.name, {})
        self.title.setText(str(lab.title))
        for place, opener in enumerate(self.openers):
            opener.setVisible(place < len(lab.slots))
            if place < len(lab.slots):
                opener.setText(str(lab.slots[place].label))
        self.files.show_text(", ".join(each.name for each in files.values()))
        self.files.setVisible(bool(files))
        self.back.setVisible(bool(files or document.choices.get(lab.name)))

    def _ask(self, place: int) -> None:
        slot = self._bench.lab.slots[place]
        for path in dialogs.ask_files(self, slot.label, {tr("Suitable files"): slot.suffixes})[:1]:
            self._bench.open_into(slot, path)
