"""One word being split: its merges by rank, its shrinking prefix, or its lattice."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.chips import ChipPainter, HasChips, scaled_font
from app.workbenches.tokens.chip_styles import style_of
from engine.core.messages import numeral, tr
from engine.tokens.shapes import ApplyStep, Edge, Lattice

_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_MOST_UNITS = 24  # a longer word is shown around the place that is being worked on


class WordView(QWidget, HasChips):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The word, step by step"))
        self.step: ApplyStep | None = None
        self._shown: Callable[[int], str] = str
        self._window = range(0)
        self.setMinimumHeight(6 * theme.WIDE)

    def show_step(self, step: ApplyStep | None, shown: Callable[[int], str]) -> None:
        self.step, self._shown = step, shown
        if step is not None:
            arriving = step.lattice.arriving if step.lattice else ()
            focus = (
                step.trying[0]
                if step.trying
                else arriving[0].end - _MOST_UNITS // 2
                if arriving
                else 0
            )
            first = max(min(focus - 2, len(step.units) - _MOST_UNITS), 0)
            self._window = range(first, min(first + _MOST_UNITS, len(step.units)))
        self.update()

    @property
    def _cell(self) -> float:
        return min((self.width() - 3 * theme.WIDE) / max(len(self._window), 1), self.height() / 3.2)

    def _x(self, place: float) -> float:
        """Of the border before that unit."""
        return (
            self.width() / 2 + (place - (self._window.start + self._window.stop) / 2) * self._cell
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.step is None or not self.step.units:
            return
        line = self.fontMetrics().height()
        widest = max(
            self.fontMetrics().horizontalAdvance(self.step.units[each]) for each in self._window
        )
        lines = 7 if self.step.lattice is None else 9
        growth = min(
            max(min(self._cell / (widest + theme.SMALL), self.height() / (lines * line)), 0.7), 3
        )
        chips = self.chips_for(scaled_font(self.font(), growth))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(scaled_font(self.font(), min(max(growth * 0.55, 0.9), 1.4)))
            if self.step.lattice is not None:
                self._paint_lattice(painter, self.step.lattice, chips)
            else:
                self._paint_rows(painter, self.step, chips)

    def _box(self, start: int, end: int, top: float, height: float) -> QRectF:
        return QRectF(self._x(start) + 2, top, (end - start) * self._cell - 4, height)

    def _paint_units(self, painter: QPainter, top: float, chips: ChipPainter) -> None:
        assert self.step is not None
        painter.save()
        painter.setFont(chips.font)
        painter.setPen(QColor(theme.colours().text))
        for place in self._window:
            painter.drawText(
                self._box(place, place + 1, top, chips.height), _CENTRE, self.step.units[place]
            )
        painter.restore()

    # Merges and prefixes: the units, what is tried above them, and the tokens so far below.

    def _paint_rows(self, painter: QPainter, step: ApplyStep, chips: ChipPainter) -> None:
        colours, height, line = theme.colours(), chips.height, painter.fontMetrics().height()
        top = (self.height() - height) / 2
        if step.trying is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(
                theme.faded(colours.accepted if step.found else colours.rejected, 0.22)
            )
            painter.drawRoundedRect(self._box(*step.trying, top, height), 6, 6)
        self._paint_units(painter, top, chips)
        for number, (start, end, rank) in enumerate(step.candidates):
            wins = (start, end) == step.trying
            text = (
                tr("merge {rank:,}", rank=rank + 1)
                if self._cell * (end - start) > 5 * line
                else numeral(rank + 1, ",")
            )
            self._paint_bracket(
                painter,
                start,
                end,
                top - 6 - number % 2 * (line + 14),
                text,
                colours.accepted if wins else colours.muted,
                wins,
            )
        if step.trying is not None and not step.candidates:
            verdict = tr("a token") if step.found else tr("not a token")
            self._paint_bracket(
                painter,
                *step.trying,
                top - 6,
                verdict,
                colours.accepted if step.found else colours.rejected,
                True,
            )
        for start, end, token in step.spans:
            self._paint_token(
                painter, self._box(start, end, top + 1.35 * height, height), token, chips
            )

    def _paint_bracket(
        self,
        painter: QPainter,
        start: int,
        end: int,
        foot: float,
        text: str,
        colour: str,
        bold: bool,
    ) -> None:
        left, right, line = self._x(start) + 6, self._x(end) - 6, painter.fontMetrics().height()
        painter.setPen(QPen(QColor(colour), 3 if bold else 1.5))
        painter.drawPolyline(
            [
                QPointF(left, foot),
                QPointF(left, foot - 8),
                QPointF(right, foot - 8),
                QPointF(right, foot),
            ]
        )
        painter.drawText(QRectF(left, foot - 10 - line, right - left, line), _CENTRE, text)

    def _paint_token(self, painter: QPainter, box: QRectF, token: int, chips: ChipPainter) -> None:
        shown = self._shown(token)
        painter.setPen(QPen(QColor(theme.colours().line), 1))
        painter.setBrush(chips.fill(shown, style_of(shown)))
        painter.drawRoundedRect(box, 6, 6)
        painter.save()
        if chips.width(shown) <= box.width() + theme.SMALL:
            painter.setFont(chips.font)
        painter.setPen(QColor(theme.colours().text))
        painter.drawText(
            box,
            _CENTRE,
            painter.fontMetrics().elidedText(shown, Qt.TextElideMode.ElideRight, int(box.width())),
        )
        painter.restore()

    # The lattice: an arc for each known token, over the places between the units.

    def _paint_lattice(self, painter: QPainter, lattice: Lattice, chips: ChipPainter) -> None:
        colours, line = theme.colours(), painter.fontMetrics().height()
        floor = self.height() - chips.height - line - (line + theme.MEDIUM) - theme.SMALL
        longest = max((each.end - each.start for each in lattice.edges), default=1)
        rise = min((floor - line - theme.TIGHT) / longest**0.75, 0.8 * self._cell)
        on_path = set(lattice.path)
        for edge in lattice.edges:
            self._paint_arc(painter, edge, floor, rise, QPen(theme.faded(colours.faint, 0.6), 1))
        lit = {edge: QPen(QColor(colours.candidate), 2) for edge in lattice.arriving}
        lit |= {edge: QPen(QColor(colours.accepted), 4) for edge in lattice.path}
        for paint in (self._paint_arc, self._paint_arc_label):  # no arc may cross a label
            for edge in sorted(lit, key=on_path.__contains__):
                paint(painter, edge, floor, rise, lit[edge])
        self._paint_units(painter, floor + 2, chips)
        for place in range(self._window.start, self._window.stop + 1):
            reached = place < len(lattice.best)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.text if reached else colours.faint))
            painter.drawEllipse(QPointF(self._x(place), floor), 5, 5)
            if reached and (self._cell > 1.7 * line or place == len(lattice.best) - 1):
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    self._box(place - 1, place + 1, floor + chips.height, line),
                    _CENTRE,
                    numeral(lattice.best[place], ".1f"),
                )
        if lattice.longest and lattice.longest != lattice.path:
            for edge in lattice.longest:
                box = self._box(edge.start, edge.end, self.height() - line - theme.SMALL, line + 4)
                painter.setPen(QPen(QColor(colours.rejected), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box, 4, 4)
                painter.drawText(box, _CENTRE, self._shown(edge.token))

    def _arc(self, edge: Edge, rise: float) -> tuple[float, float, float]:
        """Its left, its right and its height."""
        return self._x(edge.start), self._x(edge.end), rise * (edge.end - edge.start) ** 0.75

    def _paint_arc(
        self, painter: QPainter, edge: Edge, floor: float, rise: float, pen: QPen
    ) -> None:
        left, right, height = self._arc(edge, rise)
        path = QPainterPath(QPointF(left, floor))
        path.cubicTo(left, floor - height * 4 / 3, right, floor - height * 4 / 3, right, floor)
        painter.strokePath(path, pen)

    def _paint_arc_label(
        self, painter: QPainter, edge: Edge, floor: float, rise: float, pen: QPen
    ) -> None:
        left, right, height = self._arc(edge, rise)
        metrics, text = painter.fontMetrics(), numeral(edge.log_probability, ".1f")
        named = f"{self._shown(edge.token)}  {text}"
        if edge.end - edge.start > 1 and metrics.horizontalAdvance(named) < right - left:
            text = named
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
        box.moveCenter(QPointF((left + right) / 2, floor - height - metrics.height() / 2 - 2))
        painter.fillRect(box, theme.faded(theme.colours().panel, 0.85))
        painter.setPen(pen.color())
        painter.drawText(box, _CENTRE, text)
