"""The sentence that all three pages tokenize."""

from typing import TYPE_CHECKING

from app.widgets.fields import TextBox
from engine.core.messages import msg
from engine.tokens.explanation import LONGEST_SENTENCE
from engine.tokens.tutor import Corpus

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench


class SentenceBox(TextBox):
    def __init__(self, bench: "TokensBench") -> None:
        super().__init__(msg("Sentence"), msg("Type a sentence"))
        self._bench = bench
        self.setMaxLength(LONGEST_SENTENCE)
        self.textEdited.connect(bench.type_sentence)
        self.returnPressed.connect(lambda: self.window().setFocus())  # back to the player

    def show_sentence(self, corpus: Corpus) -> str:
        sentence = corpus.sentence if self._bench.sentence is None else self._bench.sentence
        self.show_text(sentence)
        return sentence
