"""A card that shows a column's distribution."""

from collections.abc import Sequence

import numpy as np

from app.widgets.legend import Entry
from app.widgets.plot import Bars, Layer
from app.widgets.plot_card import PlotCard
from engine.cleaning.distribution import Bins, Contrast
from engine.core.messages import Message, msg, tr


class HistogramCard(PlotCard):
    def show_bars(
        self,
        name: str,
        up: str,
        bins: Bins,
        bars: Sequence[Bars],
        key: Sequence[Entry],
        *over: Layer,
    ) -> None:
        self.plot.set_titles(name, up)
        self.plot.fit_bars(bins.edges, max(each.tops.max() for each in bars), bins.labels)
        self.plot.draw([*bars, *over])
        self.legend.set_entries(
            [*key, *[("", msg("Far values are in the end bars"))] * (bins.is_cut_short and not key)]
        )

    def show_contrast(self, contrast: Contrast | None, first: Message, second: Message) -> None:
        """Side by side in each bin, so that neither hides the other."""
        if contrast is None:
            self.show_nothing()
            return
        edges = contrast.bins.edges
        halves = np.linspace(edges[0], edges[-1], 2 * len(edges) - 1)
        bars = [
            Bars(halves, np.kron(contrast.second, [1, 0]), "faint"),
            Bars(halves, np.kron(contrast.first, [0, 1]), "gap"),
        ]
        self.show_bars(
            contrast.name, tr("% of rows"), contrast.bins, bars, [("gap", first), ("faint", second)]
        )
