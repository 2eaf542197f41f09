"""What the pages of the Trees tab have in common: the tree, its regions, and the chosen node."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtWidgets import QSplitter, QWidget

from app.shell import theme
from app.shell.page import Page
from app.widgets.basics import card, column, icon_button, take_spare_width
from app.widgets.icons import icon
from app.widgets.legend import Entry, Legend
from app.widgets.palette import Palette
from app.widgets.paragraphs import note, paragraph
from app.widgets.swatches import RING
from app.workbenches.trees.node_card import NodeCard
from app.workbenches.trees.quality import Quality
from app.workbenches.trees.regions import Regions
from app.workbenches.trees.tree_view import TreeView
from engine.core.errors import StepglassError
from engine.core.lesson import Lesson
from engine.core.messages import Message, msg
from engine.trees.lessons.rows import Journey, journey, typed_values
from engine.trees.lessons.scene import Scene
from engine.trees.quiz import TreeQuiz
from engine.trees.tree import Tree
from engine.trees.tutor import Study

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench

Subject = TypeVar("Subject", bound=Lesson[Any])


class TreePage(Page["TreesBench", Study[Subject]], Generic[Subject]):
    """A subclass gives its job, its own charts, and what a step does to them."""

    pseudocode: Sequence[tuple[int, Message]] = ()
    key: Sequence[Entry] = ()
    quiz_key: Sequence[Entry] = ()  # in its place, while questions are asked
    has_room_beside = True  # the tree, for a plane that is painted on

    def __init__(self, bench: "TreesBench", *controls: QWidget) -> None:
        super().__init__(bench)
        self.scene: Scene | None = None
        self._followed: object = None
        self._classes: Sequence[Entry] = ()
        self.tree, self.legend = TreeView(), Legend(at_the_end=False)
        self.legend_below = Legend(at_the_end=False)  # beside the regions, the header has no room
        for each in (self.legend, self.legend_below):  # a lit node has a ring round it
            each.swatches["accent"] = RING
        self.regions, self.card = Regions(bench), NodeCard(bench, *controls)
        self.notes = paragraph("muted")
        self.tree.picked.connect(self._pick)
        self.player.quiz.changed.connect(lambda: self.show_step(self.player.step))
        self.why.code.set_lines(self.pseudocode)
        self.why.set_detail(self.card)

    def lay_out(
        self, *charts: QWidget, body: QWidget | None = None, side: Sequence[QWidget] = ()
    ) -> None:
        move = icon_button(
            icon("view-split-vertical"),
            msg("Show the regions beside the tree, or below it"),
            lambda: self.bench.select(regions_beside=not self._regions_are_beside),
        )
        self._top = QSplitter(childrenCollapsible=False, handleWidth=theme.SMALL)
        tree_card = card(
            [self.legend, *self.tree.buttons(), move, self.arrangement.enlarge_button()],
            body or self.tree,
            self.legend_below,
        )
        self.legend_below.hide()
        self._top.addWidget(tree_card)
        take_spare_width(tree_card)
        self.arrangement.fill(self._top, charts[0], self.regions, *charts[1:])
        self.arrangement.setSizes([11_800, 8_200])
        self._share_width()
        for quality in self.findChildren(Quality):
            quality.tabs.currentChanged.connect(lambda tab: self.bench.select(importance=tab == 1))
        column(self.side, *side, self.regions.axes, self.notes, ..., spacing=theme.TIGHT)

    @property
    def _regions_are_beside(self) -> bool:
        return self._top.count() > 1

    def _place_regions(self) -> None:
        beside = self.bench.selection.regions_beside
        if beside is None:
            beside = self.has_room_beside and self.bench.document.points is not None
        if beside == self._regions_are_beside:
            return
        if beside:
            self._top.insertWidget(0, self.regions)
        else:
            self.arrangement.charts.insertWidget(1, self.regions)
        self.regions.set_roomy(beside)
        self.legend_below.setVisible(beside)
        self._share_width()

    def _share_width(self) -> None:
        self._top.setSizes([10_000] * self._top.count())
        self.arrangement.charts.setSizes([8_400, 6_000, 5_600][: self.arrangement.charts.count()])

    @property
    def study(self) -> Study[Subject]:
        assert self.result is not None
        return self.result

    @property
    def lesson(self) -> Subject:
        return self.study.lesson

    def opening_step(self) -> int | None:
        """None keeps the player's place."""
        return None

    def own_notes(self) -> Sequence[Message]:
        return ()

    def show_lesson(self) -> None:
        """Draw what all steps share."""

    def show_charts(self, step: int, scene: Scene) -> None:
        raise NotImplementedError

    def ratio_of(self, node: int) -> Sequence[Message]:
        return ()

    @property
    def changed_tree(self) -> Tree | None:
        return None

    def show_result(self, result: Study[Subject]) -> None:
        grown = result.grown
        self._place_regions()
        self.regions.show_plane(result.plane, grown.tree)
        self._classes = classes = Palette(grown.problem.classes, grown.problem.answers).key
        self.regions.legend.set_entries(classes)
        note(self.notes, [*self.own_notes(), *grown.notes])
        self.show_lesson()
        self.player.set_trace(result.lesson, self.opening_step())

    def show_step(self, step: int) -> None:
        quiz = self.player.quiz.running
        scene = (
            quiz.scene(step, self.player.quiz.is_open)
            if isinstance(quiz, TreeQuiz)
            else self.lesson.frame(step)
        )
        self.scene = scene
        self.why.explain(scene.lines, *scene.formula)
        self.tree.show_scene(scene)
        self.show_charts(step, scene)
        self.show_selection()

    def _pick(self, node: int | None) -> None:
        if not self.player.quiz.answer_with(node):
            self.bench.select(node=node)

    @property
    def chosen_node(self) -> int | None:
        node = self.bench.selection.node
        return node if self.tree.is_shown(node) else None

    def journey_in(self, scene: Scene) -> Journey | None:
        own, problem = self.bench.selection, scene.tree.problem
        if own.typed is not None:
            with suppress(StepglassError):  # it was typed for another table
                return journey(scene.tree, typed_values(problem, own.typed), scene.closed)
        elif own.row is not None and own.row < len(problem.answers):
            return journey(scene.tree, problem.inputs.values[own.row], scene.closed)
        return None

    def show_selection(self) -> None:
        scene, own, node = self.scene, self.bench.selection, self.chosen_node
        assert scene is not None
        self._place_regions()
        key = [*self._classes, *(self.key if self.player.quiz.running is None else self.quiz_key)]
        self.legend.set_entries(() if self._regions_are_beside else key)
        self.legend_below.set_entries(key)
        for quality in self.findChildren(Quality):
            quality.show_importance(own.importance)
        found = self.journey_in(scene)
        self.tree.show_choice(node, found, self._followed != (own.row, own.typed))
        self._followed = own.row, own.typed
        self.regions.show_scene(scene, own.row, self.changed_tree)
        self.card.show_journey(self.study.grown, found)
        self.card.show_node(scene.tree, node, () if node is None else self.ratio_of(node))
