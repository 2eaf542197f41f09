"""The Why panel's account of one token: where it came from, and where it occurs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.shell.jobs import Job, Worker
from app.widgets.basics import column
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import paragraph, say
from app.workbenches.tokens.merge_tree import MergeTree
from engine.core.messages import counted, msg
from engine.tokens.excerpts import Uses, find_uses
from engine.tokens.learning import Learning
from engine.tokens.lineage import about_token, lineage


class TokenCard(QWidget):
    picked = Signal(str)
    place_picked = Signal(int)  # in the text
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._finder = Worker(self)
        self._asked: object = None
        self._uses: Uses | None = None
        self.text, self.count, self.tree = paragraph(), paragraph("heading"), MergeTree()
        self.places = LineList(msg("Where it occurs"))
        self.places.setMinimumHeight(4 * self.places.item_height)
        self.places.hide()
        self.tree.picked.connect(self.picked)
        self.places.picked.connect(self._pick_place)
        layout = column(self, self.text, self.tree, self.count, self.places, ...)
        layout.setStretchFactor(self.places, 100)

    def show_token(
        self, learning: Learning, step: int, chosen: str | None, made: int | None
    ) -> None:
        """Without a chosen token it shows the one just made, but does not search for it."""
        tokenizer = learning.tokenizer_at(step)
        token = made if chosen is None else tokenizer.id_of(chosen)
        hint = msg("Click a token to see how it was made, and where it occurs.")
        say(self.text, [hint] if chosen is None else about_token(learning, step, chosen))
        self.tree.show_lineage(
            None if token is None or tokenizer.parents(token) is None else lineage(tokenizer, token)
        )
        job = None if chosen is None or token is None else Job(find_uses, learning, token, step)
        if job != self._asked:
            self._asked = job
            self._finder.cancel()
            if job is None:
                self._show_uses(None)
            else:
                self._finder.submit(job, self._show_uses, self.failed.emit)

    def _show_uses(self, uses: Uses | None) -> None:
        self._uses = uses
        self.places.setVisible(uses is not None and uses.count > 0)
        say(
            self.count,
            []
            if uses is None
            else [
                counted("Used {n:,} time in the text", "Used {n:,} times in the text", uses.count)
            ],
        )
        self.places.set_items([Item(each) for each in uses.contexts] if uses else [])

    def _pick_place(self, place: int) -> None:
        if self._uses is not None:
            self.places.mark(place)
            self.place_picked.emit(self._uses.offsets[place])
