"""The Compare page: all the outlier methods side by side, and the rows on which they agree."""

from typing import TYPE_CHECKING

import numpy as np

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.basics import ElidedLabel, Part, button, card, column
from app.widgets.column_choosers import AxisChoosers
from app.widgets.legend import Legend
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import note, paragraph
from app.widgets.plot import Extent
from app.workbenches.tables.cell_card import CellCard
from app.workbenches.tables.method_tiles import MethodTiles, Tile
from app.workbenches.tables.scope_controls import OutlierScope
from app.workbenches.tables.tables_page import TablesPage
from engine.cleaning.analyst import Study
from engine.cleaning.lessons.scores import near_extent, pinned
from engine.cleaning.lessons.side_by_side import PSEUDOCODE, SideBySide
from engine.cleaning.rules import OutlierRule
from engine.cleaning.sheet import among
from engine.core.messages import counted, msg, tr
from engine.outliers import DEFAULT_METHOD
from engine.outliers.lesson import METHOD_NAMES

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench

_KEY = (("candidate", msg("row")), ("rejected", msg("flagged")), ("", msg("dashes: cut-off")))


def short_name(method: str) -> str:
    """The technical term alone, where the plain words would not fit."""
    name = str(METHOD_NAMES[method])
    term = name.partition("(")[2].removesuffix(")") or name
    return term[0].upper() + term[1:] if term[1] != "-" else term


class ComparePage(TablesPage[SideBySide]):
    name, title = "compare", msg("Compare")

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__(bench)
        self._extent: Extent = (0, 1, 0, 1)
        self.tiles, self.axis_choosers = MethodTiles(), AxisChoosers(bench.choose_axes)
        self.votes = LineList(msg("Rows by votes"), bars=True, wraps=True)
        self.votes.when_empty = msg("No method flags any row.")
        self.overlap, self.overlap_title = (
            LineList(msg("Agreement"), bars=True),
            ElidedLabel(role="heading"),
        )
        self.use_button = button(msg("Use this method"), self._use_method)
        self.scope, self.notes, self.card = OutlierScope(bench), paragraph("muted"), CellCard()
        header: list[Part] = [
            self.axis_choosers,
            theme.TIGHT,
            Legend(_KEY),
            self.arrangement.enlarge_button(),
        ]
        self.arrangement.fill(
            card(header, self.tiles),
            card([ElidedLabel(tr("How many methods flag each row"), "heading")], self.votes),
            card([self.overlap_title], self.overlap),
        )
        column(self.side, self.scope, self.use_button, self.notes, ...)
        self.why.code.set_lines(PSEUDOCODE)
        self.why.set_detail(self.card)
        self.tiles.picked.connect(self.player.go_to)
        self.overlap.picked.connect(self.player.go_to)
        self.votes.picked.connect(self._pick_row)

    def job(self) -> Job[Study[SideBySide]]:
        bench, rule = self.bench, self.bench.document.outliers
        scope = OutlierRule(columns=rule.columns, reference=rule.reference)
        return Job(
            bench.analyst.comparison, bench.request, scope, bench.document.axes or (None, None)
        )

    def show_document(self) -> None:
        self.scope.show_document()

    def show_result(self, result: Study[SideBySide]) -> None:
        lesson = result.subject
        comparison, first = lesson.comparison, lesson.sketches[DEFAULT_METHOD]
        self._extent = near_extent(first)
        tiles = []
        for method, sketch in lesson.sketches.items():
            flags = comparison.results[method].flags
            figure = counted("{n:,} flagged", "{n:,} flagged", int(flags.sum()))
            cutoff = [each.points for each in sketch.curves if each.role == "cutoff"]
            points = pinned(sketch.points, self._extent)[0]
            tiles.append(Tile(short_name(method), str(figure), points, flags[sketch.rows], cutoff))
        self.tiles.set_tiles(tiles, self._extent)
        self.axis_choosers.show_axes(
            comparison.results[DEFAULT_METHOD].columns, first.across, first.up
        )
        self.scope.columns.show_columns(
            list(result.looks.roles), result.looks.modelled, self.bench.document.outliers.columns
        )
        samples = [
            tr("{method}: {note}", method=short_name(name), note=told)
            for name, told in lesson.remarks
        ]
        note(self.notes, samples)

        def item(place: int) -> Item:
            live = int(lesson.rows[place])
            votes, methods = int(comparison.votes[live]), len(comparison.results)
            text = tr(
                "Row {row:,}: {reason}",
                row=lesson.sheet.live_file_rows[live],
                reason=lesson.reason(lesson.flagging(live)[0], live),
            )
            return Item(
                text,
                tr("{votes} of {methods}", votes=votes, methods=methods),
                "rejected",
                votes / methods,
            )

        self.votes.set_lazy_items(len(lesson.rows), item)
        self.player.set_trace(lesson)

    def show_step(self, step: int) -> None:
        lesson = self.subject
        self.explain(lesson.frame(step))
        method, methods = self._method, list(lesson.sketches)
        shared = lesson.overlap[methods.index(method)]
        own = int(shared[methods.index(method)])
        self.overlap_title.show_text(tr("Flags shared with {method}", method=short_name(method)))
        self.overlap.set_items(
            [
                Item(
                    METHOD_NAMES[other],
                    tr("{both:,} of {own:,}", both=both, own=own),
                    "accent",
                    both / max(own, 1),
                )
                for other, both in zip(methods, shared.tolist(), strict=True)
            ]
        )
        self.use_button.setText(tr("Use {method}", method=short_name(method)))
        self.show_selection()

    @property
    def _method(self) -> str:
        return self.subject.method_at(self.player.step) or DEFAULT_METHOD

    def show_selection(self) -> None:
        lesson, step = self.subject, self.player.step
        own = self.chosen_row(lesson.sheet)
        live = among(np.array([-1 if own is None else own]), lesson.sheet.alive)[1]
        sketch = lesson.sketches[self._method]
        self.tiles.show_step(
            step + 1, step, pinned(sketch.points[np.isin(sketch.rows, live)], self._extent)[0]
        )
        places = np.flatnonzero(lesson.rows == (live[0] if len(live) else -1))
        self.votes.mark(int(places[0]) if len(places) else None)
        if own is None or not len(live):
            self.card.show_text(
                "", msg("Click a plot to go to its method, or a row to see which methods flag it.")
            )
            return
        flagging = ", ".join(map(short_name, lesson.flagging(int(live[0])))) or tr("no method")
        self.card.show_text(
            tr("Row {row:,}", row=lesson.sheet.file_row(own)),
            msg("Flagged by: {methods}.", methods=flagging),
            msg(
                "{method}: {reason}",
                method=short_name(self._method),
                reason=lesson.reason(self._method, int(live[0])),
            ),
        )

    def _pick_row(self, place: int) -> None:
        lesson = self.subject
        self.bench.select(row=int(lesson.sheet.alive[lesson.rows[place]]), axes=None, action=None)

    def _use_method(self) -> None:
        if self.result is not None:
            rule = self.bench.document.outliers.with_method(self._method)
            self.bench.turn_to("outliers")
            self.bench.edit(msg("Method"), outliers=rule)
