"""Which hypothesis does the beam drop?"""

from dataclasses import replace

from engine.core.messages import Message, counted, msg
from engine.core.quiz import Option, Question, contest
from engine.labs.beam.lesson import BeamLesson
from engine.labs.beam.search import TIE, Hypothesis
from engine.labs.beam.tree import chance
from engine.labs.lab import LabQuiz
from engine.labs.panels import Ranking, Row, Sheet, View


class BeamQuiz(LabQuiz):
    """Before a cut, the page shows each path's factors but not their product."""

    invitation = msg("Before each cut, you say which hypothesis the beam drops.")

    def __init__(self, lesson: BeamLesson) -> None:
        self._lesson, self._tree, self._rounds = lesson, lesson.tree, lesson.beam.rounds

    def __len__(self) -> int:
        return len(self._lesson)

    def question(self, step: int) -> Question | None:
        if not step or step % 2:
            return None
        own = self._rounds[step // 2 - 1]
        if len(own.candidates) <= own.width:
            return None
        dropped = own.candidates[own.width]  # the closest call
        rivals = [
            self._option(each, is_tied)
            for each in reversed(own.kept)
            if (is_tied := each.log_p - dropped.log_p < TIE)
            or chance(each.probability) != chance(dropped.probability)
        ]
        prompt = msg(
            "The beam has room for {width:,} of {scored:,}. Which of these is dropped?",
            width=own.width,
            scored=own.scored,
        )
        why = msg(
            "The whole path’s probability counts: “{path}” has {p}, and those kept have at least "
            "{bar}.",
            path=self._lesson.written(dropped, 24),
            p=chance(dropped.probability),
            bar=chance(own.kept[-1].probability),
        )
        return contest(step, prompt, self._option(dropped, True), rivals, why)

    def caption(self, step: int, is_open: bool) -> Message | None:
        if not self._comes_before_a_question(step):
            return None
        return counted(
            "Symbol {depth}: there is {n:,} way to go on.",
            "Symbol {depth}: there are {n:,} ways to go on.",
            self._rounds[step // 2].scored,
            depth=step // 2 + 1,
        )

    def view(self, step: int, picked: int | None, asked: Question | None) -> View:
        view, depth = self._lesson.view(step, picked), (step + 1) // 2
        if step == len(self) - 1:
            return view
        race, rivals = view.charts
        assert isinstance(race, Ranking) and isinstance(rivals, Sheet)
        untold = replace(rivals, rows=[(row[0], "?", "?", "?") for row in rivals.rows], washes={})
        numbers, caption = asked.numbers if asked else {}, self.caption(step, False)
        node = self._lesson.node_at(depth, None if caption else picked)
        tree = self._tree.chart(depth, step // 2, False, node, numbers, caption is not None)
        if caption is None:
            return replace(view, main=tree, charts=(race, untold))
        formula = (msg("P(path) = P(path so far) × P(next symbol)"),)
        charts = self._unranked(race.title, depth), untold
        return View(caption, view.lines, formula, tree, charts, self._lesson.setup.notes)

    def _comes_before_a_question(self, step: int) -> bool:
        return step + 1 < len(self) and self.question(step + 1) is not None

    def _factors(self, node: Hypothesis) -> str:
        return " × ".join(map(chance, self._tree.factors(node)))

    def _option(self, node: Hypothesis, is_right: bool) -> Option:
        factors, number = self._factors(node), self._tree.numbers[node.symbols]
        product = f"{factors} = {chance(node.probability)}"
        return Option(self._lesson.written(node, 24), is_right, factors, product, number)

    def _unranked(self, title: object, depth: int) -> Ranking:
        nodes = sorted(self._rounds[depth - 1].candidates, key=lambda each: each.symbols)
        rows = [
            Row(self._lesson.written(each, 30), self._factors(each), "candidate") for each in nodes
        ]
        return Ranking(title, rows, None, [self._tree.numbers[each.symbols] for each in nodes])
