"""The questions that need a dialog: which file, where to, and whether to save."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.shell import preferences
from engine.core.language import language
from engine.core.messages import Message, tr

Kinds = Mapping[str, Iterable[str]]  # a description, and its suffixes
Answer = QMessageBox.StandardButton


def ask_files(parent: QWidget, title: Message, kinds: Kinds) -> list[Path]:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([*_filters(kinds), tr("All files") + " (*)"])
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    return _chosen(dialog)


def ask_folder(parent: QWidget, title: Message) -> Path | None:
    return next(iter(_chosen(_file_dialog(parent, title, QFileDialog.FileMode.Directory))), None)


def ask_where_to_save(
    parent: QWidget, title: Message, stem: str, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` gives one suffix for each description. The dialog asks before it replaces a file."""
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    filters = _filters({name: [suffix] for name, suffix in kinds.items()})
    suffixes = dict(zip(filters, kinds.values(), strict=True))
    dialog.setNameFilters(filters)
    dialog.setDefaultSuffix(suffixes[filters[0]])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(stem + suffixes[filters[0]])
    return next(iter(_chosen(dialog)), None)


def ask_to_save(parent: QWidget, question: Message) -> Answer:
    box = QMessageBox(
        QMessageBox.Icon.Question,
        "Stepglass",
        str(question),
        Answer.Save | Answer.Discard | Answer.Cancel,
        parent,
    )
    box.setInformativeText(tr("Your own files stay as they are, either way."))
    for answer, text in (
        (Answer.Save, tr("&Save")),
        (Answer.Discard, tr("&Don’t save")),
        (Answer.Cancel, tr("Cancel")),
    ):
        box.button(answer).setText(text)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def _filters(kinds: Kinds) -> list[str]:
    return [
        f"{name} ({' '.join(f'*{suffix}' for suffix in sorted(suffixes))})"
        for name, suffixes in kinds.items()
    ]


def _file_dialog(parent: QWidget, title: Message, mode: QFileDialog.FileMode) -> QFileDialog:
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)
    dialog = QFileDialog(parent, str(title), preferences.recall("folder", home))
    dialog.setFileMode(mode)
    if language().code != "en":  # Qt's catalogues have these two only without their mnemonics
        labels = QFileDialog.DialogLabel
        for place, text in ((labels.LookIn, "Look in:"), (labels.FileType, "Files of type:")):
            dialog.setLabelText(place, QCoreApplication.translate("QFileDialog", text))
    return dialog


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences.remember("folder", str(paths[0].parent))
    return paths
