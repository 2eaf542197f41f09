"""Joins the Tokens tab's inputs, pages and exports."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job
from app.shell.workbench import Export, Workbench
from app.widgets.banner import Banner
from app.widgets.method_form import MethodForm
from app.workbenches.tokens.apply_page import ApplyPage
from app.workbenches.tokens.compare_page import ComparePage
from app.workbenches.tokens.document import SAMPLES, TokensDocument, TokensSelection
from app.workbenches.tokens.exports import offered_exports
from app.workbenches.tokens.inputs import InputPanel
from app.workbenches.tokens.learn_page import LearnPage
from engine.core.messages import Message, msg
from engine.core.sources import Source, as_source
from engine.core.suffixes import TOKENIZERS
from engine.tokens.explanation import LONGEST_SENTENCE
from engine.tokens.texts import gather_texts
from engine.tokens.tutor import Lesson, Request, Tutor

_FILES_WATCHED = 20  # for changes on disk; asking about thousands would stall the window


class TokensBench(Workbench[TokensDocument, TokensSelection]):
    document_type = TokensDocument
    selection_type = TokensSelection
    page_types = (LearnPage, ApplyPage, ComparePage)

    def __init__(self, parent: QWidget, banner: Banner) -> None:
        super().__init__(parent, banner)
        self.tutor = Tutor()
        self.lesson: Lesson[Any] | None = None
        self.input_panel = InputPanel(self)
        self.panels.inputs.addWidget(self.input_panel)

    @property
    def request(self) -> Request:
        document = self.document
        files = [*document.texts, *filter(None, [document.loaded])]
        versions = tuple(each.version() for each in files[:_FILES_WATCHED])
        return Request(
            document.texts, versions, document.encoding, document.method, document.loaded
        )

    @property
    def sentence(self) -> str | None:
        """None leaves it to be taken from the text."""
        document = self.document
        if document.sentence is None and document.sample_name is not None:
            return SAMPLES[document.sample_name][1]
        return document.sentence

    @property
    def imposed_method(self) -> str | None:
        if self.document.loaded is None or self.page.result is None:
            return None
        return str(self.page.result.subject.learning.method)

    def for_own_method(self) -> dict[str, Any]:
        return {} if self.document.loaded is None else {"loaded": None}

    def type_sentence(self, sentence: str) -> None:
        self.selection = self.selection.changed(word=None)
        self.edit(msg("Sentence"), "typing a sentence", sentence=sentence[:LONGEST_SENTENCE])

    def open_paths(self, paths: Sequence[Path]) -> None:
        tokenizers = [
            path for path in paths if path.suffix.lower() in TOKENIZERS and not path.is_dir()
        ]
        if tokenizers:
            self._start_again()
            self.try_edit(msg("Open tokenizer"), tokenizers[:1], loaded=as_source(tokenizers[0]))
        if others := [path for path in paths if path not in tokenizers]:
            self.opener.submit(
                Job(gather_texts, others), partial(self._open_gathered, others), self.show_error
            )

    def _open_gathered(
        self, paths: list[Path], gathered: tuple[list[Source], list[Message]]
    ) -> None:
        sources, problems = gathered
        if sources:
            self.open_texts(sources, paths if len(paths) == 1 else ())
        if problems:
            (self.banner.show_notice if sources else self.banner.show_error)(problems[0])

    def open_pasted(self, source: Source) -> None:
        self.open_texts([source])

    def open_texts(self, sources: Sequence[Source], opening: Sequence[Path] = ()) -> None:
        self._start_again()
        self.selection = self.selection.changed(offset=0, search="")
        self.try_edit(msg("Open text"), opening, texts=tuple(sources), encoding=None, sentence=None)

    def _start_again(self) -> None:
        self.selection = self.selection.changed(token=None, step=None, word=None)

    def exports(self) -> list[Export]:
        return offered_exports(self) if self.lesson else []

    def show_document(self) -> None:
        self.input_panel.show_document()

    def refresh(self) -> None:
        super().refresh()
        if form := self.forms.get("method"):  # an opened tokenizer has its own
            form.setVisible(self.document.loaded is None or self.page.name == ComparePage.name)

    def edit(self, label: Message, gesture: object = None, **changes: Any) -> None:
        if "method" in changes and changes["method"].method != self.document.method.method:
            self._start_again()  # one method's step means nothing to another
        super().edit(label, gesture, **changes)

    def job_finished(self, result: Lesson[Any]) -> None:
        if self.lesson is not None and self.lesson.corpus is not result.corpus:
            self.drop_hidden_pages()
        self.lesson = result
        self.input_panel.show_corpus(result.corpus)
        if isinstance(form := self.forms.get("method"), MethodForm):
            form.current.set_span("vocab_size", *result.corpus.useful_sizes(self.document.method))
            form.current.show_automatic("vocab_size", result.vocab_size)
