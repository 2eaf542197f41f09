"""Joins the gallery, the labs' files and choices, and their exports."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app.shell import dialogs
from app.shell.bench_state import BenchState
from app.shell.jobs import Job
from app.shell.workbench import Export, Workbench
from app.widgets.banner import Banner
from app.workbenches.labs.document import LabsDocument, LabsSelection, WithSettings
from app.workbenches.labs.gallery import Gallery
from app.workbenches.labs.inputs import InputPanel
from app.workbenches.labs.lab_page import LabPage, page_for
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.labs.catalogue import LABS
from engine.labs.controls import Answer
from engine.labs.lab import Lab, Output, Slot


def _save(output: Output, inputs: Sequence[Path | None], path: Path, _: Progress) -> Message:
    refuse_to_overwrite(path, inputs)
    output.write(path)
    return msg("Saved “{name}”.", name=path.name)


class LabsBench(Workbench[LabsDocument, LabsSelection]):
    document_type = WithSettings
    selection_type = LabsSelection
    page_types = tuple(map(page_for, LABS))

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.input_panel, self.gallery = InputPanel(self), Gallery(self)
        self.panels.inputs.addWidget(self.input_panel)
        self.panels.page_tabs.setUsesScrollButtons(True)  # so that more labs widen no window
        self.gallery.chosen.connect(self.turn_to)
        self.panels.page_tabs.tabBarClicked.connect(lambda at: self.turn_to(LABS[at].name))

    @property
    def lab(self) -> Lab:
        assert isinstance(self.page, LabPage)
        return self.page.lab

    @property
    def shows_a_page(self) -> bool:
        return self.gallery.isHidden()

    def show_gallery(self) -> None:
        self.page.player.pause()
        self.gallery.setGeometry(self.rect())
        self.gallery.show()
        self.gallery.raise_()
        self.gallery.cards[LABS.index(self.lab)].setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.gallery.setGeometry(self.rect())

    def restore(self, state: BenchState | None = None) -> None:
        super().restore(state)
        if state is None:
            self.show_gallery()

    def turn_to(self, name: str, step: int | None = None) -> None:
        self.gallery.hide()
        super().turn_to(name, step)
        self.page.setFocus()

    def show_current_page(self) -> None:
        self.gallery.hide()
        super().show_current_page()
        self.show_document()

    def show_document(self) -> None:
        self.input_panel.show_document()

    def document_on_show(self) -> LabsDocument:
        name, document = self.lab.name, self.document
        files, choices = document.files_used(self.lab), document.choices.get(name)
        return document.changed(
            files={name: files} if files else {}, choices={name: choices} if choices else {}
        )

    def answer(self, lab: str, key: str, answer: Answer | None) -> None:
        """None leaves things as they are. One that the lab refuses is taken back."""
        if answer is None:
            return
        choices = {
            **self.document.choices,
            lab: {**self.document.choices.get(lab, {}), key: answer},
        }
        if isinstance(self.focusWidget(), QLineEdit) and isinstance(answer, str):  # half typed
            self.edit(msg("Change the input"), (lab, key), choices=choices)
        else:
            self.try_edit(msg("Change the input"), choices=choices)

    def open_paths(self, paths: Sequence[Path]) -> None:
        for path in paths[:1]:
            self._open(as_source(path), [path])

    def open_pasted(self, source: Source) -> None:
        self._open(source, ())

    def open_into(self, slot: Slot, path: Path) -> None:
        self._fill(slot, as_source(path), [path])

    def back_to_sample(self) -> None:
        name, document = self.lab.name, self.document
        kept = self._lasting_choices() if document.files.get(name) else {}
        files, choices = {**document.files, name: {}}, {**document.choices, name: kept}
        self.edit(msg("Back to the sample"), files=files, choices=choices)

    def exports(self) -> list[Export]:
        outputs = self.page.result.outputs if self.page.result and self.shows_a_page else ()
        return [Export(each.title, partial(self._ask_to_save, each)) for each in outputs]

    def _open(self, source: Source, opening: Sequence[Path]) -> None:
        """In the lab on show if that takes such files, or else in the first that does."""
        suffix = Path(source.name).suffix.lower() or ".txt"
        for lab in (self.lab, *LABS):
            for slot in (each for each in lab.slots if suffix in each.suffixes):
                self.turn_to(lab.name)
                self._fill(slot, source, opening)
                return
        self.banner.show_error(msg("No lab takes files like “{name}”.", name=source.name))

    def _fill(self, slot: Slot, source: Source, opening: Sequence[Path]) -> None:
        name, document = self.lab.name, self.document
        self.try_edit(
            msg("Open a file"),
            opening,
            files={**document.files, name: {**document.files.get(name, {}), slot.key: source}},
            choices={**document.choices, name: self._lasting_choices()},
            **{name: getattr(document, name).changed(**slot.settings)},
        )

    def _lasting_choices(self) -> dict[str, Answer]:
        choices = self.document.choices.get(self.lab.name, {})
        return {key: answer for key, answer in choices.items() if key in self.lab.lasting}

    def _ask_to_save(self, output: Output) -> None:
        name = Path(output.file_name)
        kinds = {name.suffix[1:].upper(): name.suffix}
        if path := dialogs.ask_where_to_save(self, output.title, name.stem, kinds):
            inputs = [each.path for own in self.document.files.values() for each in own.values()]
            self.run_export(Job(_save, output, inputs, path))
