"""The integral image: any rectangle's sum from four look-ups."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from app.shell import theme
from app.shell.jobs import Job
from app.widgets.bar_chart import BarChart
from app.widgets.basics import card, column, label
from app.widgets.chart import short_number
from app.widgets.image_view import Drag, ImageView
from app.widgets.images import as_qimage
from app.widgets.legend import HeatScale, Legend
from app.widgets.marks import draw_box, draw_handle, draw_tag
from app.widgets.why import Line
from app.workbenches.detector.analysis import Analysis
from app.workbenches.detector.detector_page import DetectorPage
from engine.core.messages import msg, numeral, tr
from engine.vision.lookups import IntegralImage, LookUpTrace

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

_CODE: list[Line] = [
    (0, msg("once: I(x, y) = sum above and left")),
    (0, msg("for any rectangle:")),
    (1, msg("start with I at D, bottom right")),
    (1, msg("subtract I at B, top right")),
    (1, msg("subtract I at C, bottom left")),
    (1, msg("add I at A, top left")),
]
_TAG_SIDES = {"A": (-1, -1), "B": (1, -1), "C": (-1, 1), "D": (1, 1)}
_SHADES = [theme.heat_colour(shade / 255).rgba() for shade in range(256)]


class IntegralPage(DetectorPage):
    name = "integral"
    title = msg("Integral image")
    settings_field = None

    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__(bench)
        self.player.pace = 0.6
        self.trace: LookUpTrace | None = None
        self._shades = QImage()
        self.view, self.table_view = (
            ImageView(msg("The picture")),
            ImageView(msg("The integral image")),
        )
        for view in (self.view, self.table_view):
            view.setAccessibleDescription(
                tr("Shift and the arrows move the rectangle; with Ctrl as well they resize it.")
            )
            view.paint_marks, view.grab_at = (
                partial(self._paint, view),
                partial(self._grab_at, view),
            )
            view.clicked.connect(self._centre_on)
            view.nudged.connect(lambda across, down: self._change(across, down, 0, 0))
            view.stretched.connect(lambda across, down: self._change(0, 0, across, down))
        self.legend.set_entries(
            [
                ("chosen", msg("your rectangle (drag to draw)")),
                ("candidate", msg("added")),
                ("rejected", msg("subtracted")),
            ]
        )
        self.scale = HeatScale()
        self.chart = BarChart(msg("The four look-ups"), msg("Look-up"), msg("Running total"))
        self.chart.picked.connect(lambda place: self.player.go_to(place + 1))
        self.why.code.set_lines(_CODE)
        self.why.set_detail(self._facts_panel())
        chart_legend = Legend([("candidate", msg("added")), ("rejected", msg("subtracted"))])
        self.arrangement.fill(
            self.picture_card(self.view),
            card([label(tr("Four look-ups"), "heading"), chart_legend], self.chart),
            card([label(tr("The integral image, I"), "heading"), ...], self.table_view, self.scale),
        )

    def _facts_panel(self) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(theme.TIGHT)
        self.facts = [(label(role="muted"), label()) for _ in range(7)]
        for number, (name, value) in enumerate(self.facts):
            grid.addWidget(name, number, 0)
            grid.addWidget(value, number, 1, Qt.AlignmentFlag.AlignRight)
        self.note = label(role="muted", wrap=True)
        panel = QWidget()
        column(panel, label(tr("Your rectangle"), "heading"), grid, self.note, ...)
        return panel

    def job(self) -> Job[Analysis]:
        return self.bench.analysis_job(with_integral=True)

    @property
    def integral(self) -> IntegralImage:
        assert self.analysis.integral is not None
        return self.analysis.integral

    def show_result(self, result: Analysis) -> None:
        integral = self.integral
        self.show_photo(self.view, integral.copies)
        self.table_view.set_picture_size(*integral.grey.shape[::-1])
        self._shades = as_qimage(integral.shades, _SHADES)
        self.scale.set_ends(tr("Sum: 0"), short_number(integral.table[-1, -1]))
        note = tr(
            "However large the rectangle, its sum takes four look-ups. That is why every feature "
            "costs the same at every size."
        )
        if integral.reduction > 1:
            note += "\n\n" + tr(
                "This large picture is shown at 1/{n} of its width here.", n=integral.reduction
            )
        self.note.setText(note)
        self.trace = None

    def show_selection(self) -> None:
        wanted = self.bench.selection.rectangle or self.integral.default_rectangle(
            self.analysis.detection.boxes
        )
        if self.trace is None or self.trace.rectangle != self.integral.fit(wanted):
            self.trace = trace = LookUpTrace(self.integral, wanted)
            rows = [
                *(
                    (tr("{name} = I({x}, {y})", name=each.name, x=each.x, y=each.y), each.value)
                    for each in trace.look_ups
                ),
                ("D − B − C + A", trace.total),
                (tr("Added pixel by pixel"), trace.added_one_by_one),
                (
                    tr(
                        "Pixels ({width}×{height})",
                        width=trace.rectangle[2],
                        height=trace.rectangle[3],
                    ),
                    trace.pixels,
                ),
            ]
            for (name, value), (text, number) in zip(self.facts, rows, strict=True):
                name.setText(text)
                value.setText(numeral(number, ","))
            self.player.set_trace(trace)

    def show_step(self, step: int) -> None:
        assert self.trace is not None
        done, every = self.trace.frame(step), self.trace.look_ups
        names = [f"{'+' if each.sign > 0 else '−'} {each.name}" for each in every]
        totals = [each.total for each in every]
        self.chart.set_extent(range(len(every)), min(*totals, 0), max(*totals, 1), names)
        for colour, sign in (("candidate", 1), ("rejected", -1)):
            places = [place for place, each in enumerate(done) if each.sign == sign]
            self.chart.set_bars(
                colour,
                places,
                [totals[p] for p in places],
                [totals[p] - sign * every[p].value for p in places],
            )
        self.chart.set_marks(range(len(done)), totals[: len(done)], width=0.8)
        self.chart.set_cursor(step - 1 if step else None)
        terms = " ".join(
            f"{name[0]}\u00a0{numeral(each.value, ',')}"
            for name, each in zip(names, done, strict=False)
        ).removeprefix("+\u00a0")
        working = (
            [msg("= {terms}", terms=terms), msg("= {total:,}", total=done[-1].total)]
            if done
            else []
        )
        if 0 < len(done) < len(every):
            working = [msg("so far {terms}", terms=terms)]
        self.why.explain([step + 1], msg("sum = D − B − C + A"), *working)
        self.view.update()
        self.table_view.update()

    def _paint(self, view: ImageView, painter: QPainter) -> None:
        if self.trace is None:
            return
        marks, to_screen = theme.ON_PICTURES, view.to_screen()
        done, on_table = self.trace.frame(self.player.step), view is self.table_view
        rect = to_screen.mapRect(QRectF(*self.trace.rectangle))
        if on_table:
            painter.drawImage(to_screen.mapRect(view.picture_rect), self._shades)
        elif done:
            colour = marks.candidate if done[-1].sign > 0 else marks.rejected
            painter.fillRect(
                to_screen.mapRect(QRectF(0, 0, done[-1].x, done[-1].y)), theme.faded(colour, 0.45)
            )
        draw_box(painter, rect, marks.chosen)
        for each in self.trace.look_ups:
            colour = (
                marks.text
                if each not in done
                else marks.candidate
                if each.sign > 0
                else marks.rejected
            )
            corner = to_screen.map(QPointF(each.x, each.y))
            text = (
                each.name
                if on_table or each not in done
                else f"{each.name} = {numeral(each.value, ',')}"
            )
            draw_tag(painter, corner, text, colour, _TAG_SIDES[each.name])
            draw_handle(painter, corner, colour)

    def _grab_at(self, view: ImageView, start: QPointF) -> tuple[Drag, Qt.CursorShape] | None:
        if self.trace is None:
            return None
        rect, bounds = QRect(*self.trace.rectangle), self.view.picture_rect

        def move(point: QPointF) -> None:
            self._choose(rect.translated((point - start).toPoint()))

        def draw(anchor: QPointF, point: QPointF) -> None:
            self._choose((QRectF(anchor, point).normalized() & bounds).toRect())

        for each in self.trace.look_ups:
            corner = QPointF(each.x, each.y)
            if (start - corner).manhattanLength() * view.pixel_size <= theme.SMALL:
                cursor = (
                    Qt.CursorShape.SizeFDiagCursor
                    if each.sign > 0
                    else Qt.CursorShape.SizeBDiagCursor
                )
                return partial(draw, QRectF(rect).center() * 2 - corner), cursor
        return (
            (move, Qt.CursorShape.SizeAllCursor)
            if QRectF(rect).contains(start)
            else (partial(draw, start), Qt.CursorShape.CrossCursor)
        )

    def _centre_on(self, point: QPointF) -> None:
        if self.trace is not None:
            rect = QRect(*self.trace.rectangle)
            rect.moveCenter(point.toPoint())
            self._choose(rect)

    def _change(self, x: int, y: int, width: int, height: int) -> None:
        if self.trace is not None:
            self._choose(QRect(*self.trace.rectangle).adjusted(x, y, x + width, y + height))

    def _choose(self, rect: QRect) -> None:
        self.bench.select(rectangle=(rect.x(), rect.y(), rect.width(), rect.height()))
