"""The Embed lab's pictures."""

from collections.abc import Sequence

import numpy as np

from engine.core.layers import Band, Dots, Layer, Line, Points, Tags, extent_of
from engine.core.messages import Message, msg, tr
from engine.labs.directions import main_directions
from engine.labs.embed.settings import METHODS
from engine.labs.embed.study import POPULAR, Study
from engine.labs.embed.vectors import Floats, Places, unit_length
from engine.labs.panels import Chart, Sheet
from engine.labs.spelling import figure
from engine.labs.spread import mean_and_spread

NAMES = {**METHODS, POPULAR: msg("Popular")}
_NUMBERS_SHOWN = 5
_SIDES = ((1, 1), (-1, 1), (-1, -1), (1, -1), (1, 0), (-1, 0))


class Map:
    """The items along their two main directions. Only a user's direction counts, not its length."""

    def __init__(self, study: Study) -> None:
        self._directions = main_directions(study.vectors, 2)
        self.items: Points = study.vectors @ self._directions
        # The outermost item in each of a few directions is named, to find one's way by.
        ends = (self.items @ np.transpose(_SIDES)).argmax(axis=0).tolist()
        names = {end: study.titles[end][:20] for end in ends}
        self._letters = max(map(len, names.values()))
        self._tags = [
            Tags(self.items[[end]], [names[end]], "muted", side)
            for end, side in dict(zip(ends, _SIDES, strict=True)).items()
        ]

    def place(self, vectors: Floats) -> Points:
        return unit_length(vectors) @ self._directions

    def dots(self, items: Places, colour: str, size: float = 9, symbol: str = "o") -> Dots:
        return Dots(self.items[items], colour, size, symbol=symbol)

    def rings(self, items: Places, colour: str = "text") -> Dots:
        return Dots(self.items[items], colour, 14, hollow=True)

    def pointer(self, vector: Floats) -> list[Layer]:
        tip = self.place(vector[None])
        return [Line(np.vstack([[0, 0], tip]), "chosen", 2.5), Dots(tip, "chosen", 16, symbol="d")]

    def chart(
        self,
        title: Message,
        marks: Sequence[Layer],
        legend: Sequence[tuple[str, Message]],
        picks: Points,
    ) -> Chart:
        layers = [Dots(self.items, "faint", 6 if len(self.items) < 1000 else 3, 0.7), *marks]
        left, right, *heights = extent_of(np.vstack([self.items, picks, [0, 0]]), 0.09)
        room = 0.014 * self._letters * (right - left)  # for the names
        return Chart(
            title,
            [*layers, *self._tags],
            (left - room, right + room, heights[0], heights[1]),
            msg("First main direction"),
            msg("Second direction"),
            [("faint", msg("items")), *legend],
            picks=picks,
        )


def recall_chart(study: Study, names: Sequence[str], lit: str) -> Chart:
    """The bars lie down, so that all seven names have room."""
    layers: list[Layer] = []
    # Room for all from the start, so that the bars stay put as they come.
    end = 100 * max(sum(mean_and_spread(each.runs)) for each in study.outcomes.values()) or 1
    for place, name in enumerate(names):
        mean, spread = mean_and_spread(100 * study.outcomes[name].runs)
        height, colour = np.full(2, len(NAMES) - 1.0 - place), "chosen" if name == lit else "faint"
        whisker = np.column_stack([[mean - spread, mean + spread], height])
        label = msg("{name} {share:.0f}%", name=NAMES[name], share=mean)
        layers.append(Band(np.array([0, mean]), height - 0.38, height + 0.38, colour, 0.85))
        layers += [Line(whisker, "text"), Tags(whisker[1:], [label], "text", (1, 0))]
    return Chart(
        msg("Later items in the top {k}", k=study.settings.top),
        layers,
        (0, 1.6 * end, -0.6, len(NAMES) - 0.4),
        msg("Share found (recall), %"),
        names=((), [""] * len(NAMES)),
    )


def vector_sheet(study: Study, title: Message, items: Places, labels: Sequence[int] = ()) -> Sheet:
    shown = min(study.vectors.shape[1], _NUMBERS_SHOWN)
    more = ["…"] * (shown < study.vectors.shape[1])
    header = [tr("Item"), *(f"v{place + 1}" for place in range(shown)), *more]
    rows: list[list[object]] = [
        [study.titles[item], *(figure(each, ".2f") for each in study.vectors[item, :shown]), *more]
        for item in items
    ]
    if not labels:
        return Sheet(title, header, rows)
    colours = ("rejected", "candidate")
    washes = {(row, len(header)): colours[label] for row, label in enumerate(labels)}
    rows = [[*row, label] for row, label in zip(rows, labels, strict=True)]
    return Sheet(title, [*header, tr("Label y")], rows, washes)
