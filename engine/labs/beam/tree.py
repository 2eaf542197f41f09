"""Draws the tree of hypotheses: a column for each round."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from engine.core.layers import Layer, Line, Tags
from engine.core.messages import msg, numeral, tr
from engine.labs.beam.models import Symbols
from engine.labs.beam.search import Hypothesis, Rules, Search
from engine.labs.panels import Chart

_ROWS, _COLUMNS = 8, 5  # as many as can be read in a small window
_CUT_SHOWN = 4  # of a round, if there are rows for them
# A branch runs level under the labels at its ends, and bends in the gap between them.
_ALONG = np.array([0, *np.linspace(0.3, 0.7, 14), 1])
_BEND = (1 - np.cos(np.pi * np.clip((_ALONG - 0.3) / 0.4, 0, 1))) / 2
_LEGEND = (
    ("candidate", msg("open")),
    ("accepted", msg("finished")),
    ("rejected", msg("cut")),
    ("text", msg("greedy’s path")),
)


def chance(probability: float) -> str:
    layout = ".2f" if probability >= 0.1 else ".2g" if probability >= 0.001 else ".0e"
    return numeral(probability, layout).replace("e-0", "e-")


def _path(hypothesis: Hypothesis) -> list[Symbols]:
    return [hypothesis.symbols[: at + 1] for at in range(len(hypothesis.symbols))]


class Tree:
    def __init__(self, rules: Rules, search: Search, greedy: Hypothesis) -> None:
        self.rules, self.search, self._greedy = rules, search, _path(greedy)
        self.nodes = [each for own in search.rounds for each in own.candidates]
        self.numbers = {each.symbols: number for number, each in enumerate(self.nodes)}
        self._kept = {each.symbols for own in search.rounds for each in own.kept}
        self._places: dict[Symbols, tuple[float, float]] = {(): (0, 0.5)}
        for depth, column in enumerate(self._columns(), 1):
            # Children lie in the order of their parents, so that no branches cross.
            column.sort(key=lambda each: (-self._places[each[:-1]][1], self.numbers[each]))
            for row, symbols in enumerate(column):
                self._places[symbols] = depth, 1 - (row + 0.5) / len(column)

    def _columns(self) -> list[list[Symbols]]:
        """The leaders of each round, the two answers' paths, and all their ancestors."""
        needed, columns = {*_path(self.search.best), *self._greedy}, list[list[Symbols]]()
        for own in reversed(self.search.rounds):
            all_of_them = [each.symbols for each in own.candidates]
            column = [each for each in all_of_them if each in needed]
            room = min(own.width + _CUT_SHOWN, _ROWS) - len(column)
            column += [each for each in all_of_them if each not in needed][: max(room, 0)]
            needed |= {each[:-1] for each in column}
            columns.insert(0, column)
        return columns

    def colour(self, hypothesis: Hypothesis, cuts: int) -> str:
        """After so many cuts."""
        if len(hypothesis.symbols) > cuts:
            return "candidate"
        if hypothesis.symbols not in self._kept:
            return "rejected"
        return "accepted" if self.rules.is_finished(hypothesis) else "candidate"

    def factors(self, node: Hypothesis) -> tuple[float, float]:
        """The probability of the path before its last symbol, and of that symbol."""
        before = node.symbols[:-1]
        parent = self.nodes[self.numbers[before]] if before else Hypothesis()
        return parent.probability, math.exp(node.log_p - parent.log_p)

    def chart(
        self,
        depth: int,
        cuts: int,
        is_over: bool,
        picked: Hypothesis | None,
        options: Mapping[int, int] | None = None,
        unmultiplied: bool = False,
    ) -> Chart:
        """A quiz numbers its `options`, and has the newest column show only its factors."""
        last = max(depth, min(len(self.search.rounds), _COLUMNS))
        first = max(last - _COLUMNS, 0)
        groups: dict[str, list[Hypothesis]] = defaultdict(list)
        picks = np.full((len(self.nodes), 2), np.nan)
        for number, node in enumerate(self.nodes):
            if node.symbols in self._places and first <= len(node.symbols) <= depth:
                groups[self.colour(node, cuts)].append(node)
                picks[number] = self._places[node.symbols]
        layers: list[Layer] = [
            Line(self._branches([each.symbols for each in nodes]), colour, opacity=0.6)
            for colour, nodes in groups.items()
        ]
        if is_over:
            layers.append(Line(self._branches(_path(self.search.best)), "accepted", 6))
        if picked:
            layers.append(Line(self._branches(_path(picked)), "chosen", 5))
        layers.append(Line(self._branches(self._greedy[:cuts]), "text", dashed=True))
        if not first:
            root = "".join(self.rules.model.prompt[-1:])[:12] or msg("start")
            layers.append(Tags(np.array([self._places[()]]), [root], "panel", plate="text"))
        tags: dict[tuple[str, str], dict[Symbols, str]] = defaultdict(dict)
        for colour, nodes in groups.items():
            for node in nodes:
                figure = chance(node.probability)
                if unmultiplied and len(node.symbols) == depth:
                    figure = f"× {chance(self.factors(node)[1])}"
                text = f"{self._name(node)}  {figure}"
                style = (colour, "panel") if colour == "rejected" else ("panel", colour)
                if option := (options or {}).get(self.numbers[node.symbols]):
                    text, style = (
                        f"[{option}]  {text}",
                        ("panel", "accent") if unmultiplied else style,
                    )
                elif options and unmultiplied and len(node.symbols) == depth:
                    style = "muted", "inset"
                tags[style][node.symbols] = text
        for (ink, plate), texts in tags.items():
            points = np.array([self._places[each] for each in texts])
            layers.append(Tags(points, list(texts.values()), ink, plate=plate))
        title = msg("The tree of hypotheses, with the probability of each path")
        if first:
            title = msg("The tree of hypotheses, symbols {first} to {last}", first=first, last=last)
        margin = 0.1 * (last - first)
        extent = first - (margin if first else 0.65 * margin), last + margin, 0, 1
        return Chart(title, layers, extent, legend=_LEGEND, has_axes=False, picks=picks)

    def _name(self, node: Hypothesis) -> str:
        return tr("(end)") if node.symbols[-1] == self.rules.model.end else node.symbols[-1][:10]

    def _branches(self, ends: Sequence[Symbols]) -> np.ndarray:
        pieces = [np.empty((0, 2))]
        for symbols in (each for each in ends if each in self._places):
            (left, low), (_, high) = self._places[symbols[:-1]], self._places[symbols]
            curve = np.column_stack([left + _ALONG, low + (high - low) * _BEND])
            pieces += [curve, np.full((1, 2), np.nan)]
        return np.vstack(pieces)
