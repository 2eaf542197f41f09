"""A card with a title, a plot and its legend."""

from PySide6.QtWidgets import QWidget

from app.widgets.basics import ElidedLabel, card, column
from app.widgets.legend import Legend
from app.widgets.plot import Plot
from engine.core.messages import Message


class PlotCard(QWidget):
    def __init__(
        self, title: Message, *controls: QWidget, plot: Plot | None = None, legend: bool = True
    ) -> None:
        super().__init__()
        self.title, self.legend = (
            ElidedLabel(str(title), "heading"),
            Legend(at_the_end=False, most_lines=2),
        )
        self.plot = plot or Plot(title)
        column(self, card([self.title, *controls], self.plot, self.legend))
        self.legend.setVisible(legend)
        self.plot.drawn.connect(self.legend.imitate)

    def show_nothing(self) -> None:
        self.plot.set_titles("", "")
        self.plot.set_extent((0, 1, 0, 1), ([""], [""]))
        self.plot.draw([])
        self.legend.set_entries([])
