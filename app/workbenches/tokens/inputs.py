"""The Input panel: which text, and whether a tokenizer is learned or opened."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import Chooser, ElidedLabel, button, column, icon_button, plain_tip, row
from app.widgets.icons import icon
from app.widgets.text_editor import TextEditor
from app.workbenches.tokens.document import SAMPLES, sample
from engine.core.encodings import ENCODINGS
from engine.core.messages import counted, msg, tr
from engine.core.sources import Source, typed_source
from engine.core.suffixes import TEXTS, TOKENIZERS
from engine.tokens.tutor import Corpus

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench

_LONGEST_TO_EDIT = 20_000


class InputPanel(QWidget):
    def __init__(self, bench: "TokensBench") -> None:
        super().__init__()
        self._bench = bench
        self._shown: object = None
        self._typed: Source | None = None
        self.texts, self.encodings = Chooser(msg("Text")), Chooser(msg("Encoding"))
        self.texts.activated.connect(self._choose_text)
        self.encodings.activated.connect(
            lambda: bench.try_edit(msg("Encoding"), encoding=self.encodings.currentData())
        )
        self.encodings.setToolTip(
            plain_tip(tr("If the letters look wrong, choose another encoding."))
        )
        self.encodings.hide()
        self.open_button = button(msg("Open…"), self._ask_files, icon("text-box-outline"))
        self.open_button.setToolTip(
            plain_tip(tr("Open text files. You can also drop them, paste, or type below."))
        )
        self.folder_button = icon_button(
            icon("folder-outline"), msg("Open a folder of texts"), self._ask_folder
        )
        self.editor = TextEditor(msg("The text"), msg("Type or paste a text."), lines=3)
        self.editor.paused.connect(self._type)
        self.facts = ElidedLabel(role="muted")
        self.origin = Chooser(msg("Tokenizer"))
        self.origin.activated.connect(self._choose_origin)
        buttons = row(None, self.open_button, self.folder_button, spacing=theme.TIGHT)
        buttons.setStretch(0, 1)
        column(
            self,
            self.texts,
            buttons,
            self.editor,
            self.encodings,
            self.facts,
            self.origin,
            spacing=theme.TIGHT,
        )

    def show_document(self) -> None:
        document = self._bench.document
        if self._shown == (document.texts, document.loaded):
            return
        self._shown = document.texts, document.loaded
        self.texts.clear()
        if document.sample_name is None:
            several = counted("{n:,} file", "{n:,} files", len(document.texts))
            self.texts.addItem(
                document.texts[0].name if len(document.texts) == 1 else str(several), None
            )
        for name, (title, _) in SAMPLES.items():
            self.texts.addItem(str(title), name)
        self.texts.addItem(tr("Type my own"), "")
        self.texts.setCurrentIndex(
            self.texts.findData(document.sample_name) if document.sample_name else 0
        )
        self._show_origin()

    def _show_origin(self) -> None:
        own = [] if self._bench.document.loaded is None else [self._bench.document.loaded.name]
        self.origin.clear()
        self.origin.addItems([tr("Learn from this text"), *own, tr("Open a tokenizer.json…")])
        self.origin.setCurrentIndex(len(own))

    def show_corpus(self, corpus: Corpus) -> None:
        document = self._bench.document
        self.facts.show_text(str(counted("{n:,} character", "{n:,} characters", len(corpus.text))))
        self.editor.setVisible(len(corpus.text) <= _LONGEST_TO_EDIT)
        if document.texts != (self._typed,) and len(corpus.text) <= _LONGEST_TO_EDIT:
            self._typed = None
            self.editor.show_text(corpus.text)
        self.encodings.setVisible(corpus.encoding is not None or document.encoding is not None)
        self.encodings.clear()
        self.encodings.addItem(
            tr("Judged: {encoding}", encoding=corpus.encoding)
            if document.encoding is None
            else tr("Judge the encoding"),
            None,
        )
        for code, title in ENCODINGS.items():
            self.encodings.addItem(str(title), code)
        self.encodings.setCurrentIndex(max(self.encodings.findData(document.encoding), 0))

    def _type(self, text: str) -> None:
        """The file that it came from stays as it is."""
        if text.strip():
            self._typed = typed_source(tr("My own text"), text)
            self._bench.selection = self._bench.selection.changed(step=None)
            self._bench.edit(msg("Type"), "typing", texts=(self._typed,), encoding=None)

    def _choose_text(self) -> None:
        name = self.texts.currentData()
        if name:
            self._bench.open_texts([sample(name)])
        elif name == "":
            if self.editor.isHidden():
                self.editor.show_text("")
            self._shown = None
            self.editor.show()
            self.editor.selectAll()  # it stays until something is typed over it
            self.editor.setFocus()

    def _choose_origin(self, place: int) -> None:
        if place == 0:
            self._bench.selection = self._bench.selection.changed(step=None)
            self._bench.edit(msg("Learn from the text"), loaded=None)
        elif place == self.origin.count() - 1:
            self._show_origin()
            self._bench.open_paths(
                dialogs.ask_files(self, msg("Open a tokenizer"), {tr("Tokenizers"): TOKENIZERS})
            )

    def _ask_files(self) -> None:
        self._bench.open_paths(
            dialogs.ask_files(
                self, msg("Open texts"), {tr("Texts and tokenizers"): TEXTS | TOKENIZERS}
            )
        )

    def _ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self, msg("Open a folder of texts")):
            self._bench.open_paths([folder])
