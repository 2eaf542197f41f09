"""What the pages that cross-validate have in common."""

from typing import TYPE_CHECKING

from app.widgets.basics import column, label
from app.workbenches.neighbours.neighbours_page import NeighboursPage, Result
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.workbenches.neighbours.bench import NeighboursBench


class JudgingPage(NeighboursPage[Result]):
    """They use the model of the Predict page, and the split of the Validate page."""

    def __init__(self, bench: "NeighboursBench") -> None:
        super().__init__(bench)
        self.borrowed = label(role="muted", wrap=True)
        self.side_layout = column(self.side, self.borrowed, ...)

    def show_document(self) -> None:
        document = self.bench.document
        split = next(each for each in document.splitting.described() if each.name == "split")
        words = [tr("The model is set on the Predict page: k = {k}.", k=document.model.k)]
        if document.model.reduce != "none":
            words.append(tr("It reduces the numbers to {n}.", n=document.model.keep))
        if self.settings_field != "splitting":
            scheme = split.ask.choices[document.splitting.split]
            words.append(tr("The split is set on the Validate page: {scheme}.", scheme=scheme))
        self.borrowed.setText(" ".join(words))

    def tell_of_the_change(self) -> None:
        self.bench.banner.show_notice(msg("The Predict page now uses this. Undo takes it back."))
