"""The steps of a beam search: grow, cut, grow, cut, and the verdict."""

import math
from collections.abc import Sequence

import polars as pl

from engine.core.messages import Message, counted, msg, numeral, tr
from engine.labs.beam.inputs import Setup
from engine.labs.beam.search import TIE, Hypothesis, Round, Rules, Search, ties_of
from engine.labs.beam.tree import Tree, chance
from engine.labs.lab import LabLesson, table_output
from engine.labs.panels import Ranking, Row, Sheet, View

Words = tuple[Message, tuple[int, ...], tuple[Message, ...]]  # caption, lit lines, formula


class BeamLesson(LabLesson):
    pseudocode = (
        (0, msg("start with the empty hypothesis")),
        (0, msg("while an open one could still win:")),
        (1, msg("extend each by every symbol")),
        (1, msg("keep the likeliest, cut the rest")),
        (1, msg("the finished stay in the race")),
        (0, msg("answer with the best finished")),
    )

    claims: Sequence[Message] = ()  # for the last step

    def __init__(
        self, setup: Setup, rules: Rules, searches: tuple[Search, Search, Search | None]
    ) -> None:
        self.setup, self.rules = setup, rules
        self.beam, self.greedy, self.exhaustive = searches
        self.tree = Tree(rules, self.beam, self.greedy.best)
        self.outputs = [table_output(msg("The hypotheses…"), "hypotheses.csv", self._table)]

    def __len__(self) -> int:
        return 2 * len(self.beam.rounds) + 2

    def view(self, step: int, picked: int | None) -> View:
        rounds, is_over = self.beam.rounds, step == len(self) - 1
        depth, cuts = min((step + 1) // 2, len(rounds)), step // 2
        node = self.node_at(depth, picked)
        if step == 0:
            formula = msg("P(empty) = 1")
            caption = msg("The search starts with 1 empty hypothesis, of probability 1.")
            words: Words = caption, (0,), (formula,)
        elif is_over:
            words = self._verdict(), (5,), (self._product(self.beam.best), *self._stop(rounds[-1]))
        else:
            words = (self._grown if step % 2 else self._cut)(depth, rounds[depth - 1])
        about = [self._about(node, cuts)] if node else [*self.claims[:is_over], *self.setup.notes]
        charts = self._race(depth, cuts, node), self._rivals()
        return View(*words, self.tree.chart(depth, cuts, is_over, node), charts, about)

    def node_at(self, depth: int, picked: int | None) -> Hypothesis | None:
        """None unless the search has got as far as the picked one."""
        nodes = self.tree.nodes
        node = nodes[picked] if picked is not None and 0 <= picked < len(nodes) else None
        return node if node and len(node.symbols) <= depth else None

    def written(self, hypothesis: Hypothesis, most: int = 1000) -> str:
        if hypothesis.symbols == (self.rules.model.end,):
            return tr("(end)")
        text = self.setup.joint.join(hypothesis.symbols).replace(" .", ".")
        tail = text[1 - most :]
        return text if len(text) <= most else f"…{tail.partition(' ')[2] or tail}"

    def _grown(self, depth: int, own: Round) -> Words:
        best = own.candidates[0]
        caption = counted(
            "Symbol {depth}: there is {n} way to go on, “{best}” at {p}.",
            "Symbol {depth}: there are {n:,} ways to go on, and “{best}” leads at {p}.",
            n=own.scored,
            depth=depth,
            best=self.written(best, 40),
            p=chance(best.probability),
        )
        return caption, (1, 2), (self._product(best),)

    def _cut(self, depth: int, own: Round) -> Words:
        caption = msg(
            "Symbol {depth}: width {width} keeps {kept} and cuts {cut:,}, "
            "which leaves {open} open and {finished} finished.",
            depth=depth,
            width=own.width,
            kept=len(own.kept),
            cut=own.scored - len(own.kept),
            open=len(own.open),
            finished=len(own.finished),
        )
        bar = msg("kept: P ≥ {p}", p=chance(own.kept[-1].probability))
        return caption, (3, 4) if own.finished else (3,), (bar, *self._stop(own))

    def _stop(self, own: Round) -> list[Message]:
        if not (own.open and own.leader):
            return []
        hope, lead = self.rules.best_case(own.open[0]), self.rules.score(own.leader)
        if hope > lead:
            return [
                msg(
                    "Go on: an open one could reach a log score of {a:.2f} > {b:.2f}.",
                    a=hope,
                    b=lead,
                )
            ]
        return [msg("Stop: an open one’s log score is at most {a:.2f} ≤ {b:.2f}.", a=hope, b=lead)]

    def _product(self, hypothesis: Hypothesis) -> Message:
        before, last = self.tree.factors(hypothesis)
        product = msg(
            "P({path}) = {before} × {last} = {p}",
            path=self.written(hypothesis, 16),
            before=chance(before),
            last=chance(last),
            p=chance(hypothesis.probability),
        )
        if not self.rules.normalisation:
            return product
        return msg(
            "{product}\nscore = ln P / {length}^{power:g} = {score:.2f}",
            product=product,
            length=len(hypothesis.symbols),
            power=self.rules.normalisation,
            score=self.rules.score(hypothesis),
        )

    def _figure(self, hypothesis: Hypothesis) -> str:
        """Whichever decides the race."""
        if self.rules.normalisation:
            return numeral(self.rules.score(hypothesis), ".2f")
        return chance(hypothesis.probability)

    def _verdict(self) -> Message:
        best, other, ties = self.beam.best, self.greedy.best, ties_of(self.rules, self.greedy)
        if other.symbols == best.symbols:
            greedy = msg("so does greedy search")
        elif len(ties) > 1:
            one, two = (self.written(each, 14) for each in ties[:2])
            greedy = msg("greedy ties “{a}” and “{b}” at {p}", a=one, b=two, p=self._figure(other))
        else:
            greedy = msg(
                "greedy finds “{a}” at {p}", a=self.written(other, 36), p=self._figure(other)
            )
        if self.exhaustive is None:
            truth = msg("there are too many to try all")
        elif self.rules.score(self.exhaustive.best) > self.rules.score(best) + TIE:
            truth = msg("the best of all has {p}", p=self._figure(self.exhaustive.best))
        else:
            truth = msg("none is better")
        figure = self._figure(best)
        return msg(
            "The beam finds “{best}” at {p}; {greedy}; {truth}.",
            best=self.written(best, 30),
            p=msg("score {score}", score=figure) if self.rules.normalisation else figure,
            greedy=greedy,
            truth=truth,
        )

    def _about(self, node: Hypothesis, cuts: int) -> Message:
        own = self.beam.rounds[len(node.symbols) - 1]
        fates = {
            "candidate": msg("It has survived so far."),
            "accepted": msg("It is finished, and stays in the race."),
            "rejected": msg(
                "It was cut: width {width} was filled by others with P ≥ {p}.",
                width=own.width,
                p=chance(own.kept[-1].probability),
            ),
        }
        fate = fates[self.tree.colour(node, cuts)]
        return msg("{product}\n{fate}", product=self._product(node), fate=fate)

    def _race(self, depth: int, cuts: int, picked: Hypothesis | None) -> Ranking:
        if not depth:
            return Ranking(msg("In the race"), [Row(msg("start"), chance(1), "candidate", 1)])
        rounds = self.beam.rounds
        earlier = rounds[depth - 2].finished if depth > 1 else []
        field = self.rules.in_order([*rounds[depth - 1].candidates, *earlier])
        rows = [
            Row(
                self.written(each, 30),
                self._figure(each),
                self.tree.colour(each, cuts),
                math.exp(self.rules.score(each) - self.rules.score(field[0])),
            )
            for each in field
        ]
        title = msg("In the race, by score") if self.rules.normalisation else msg("In the race")
        marked = field.index(picked) if picked in field else None
        return Ranking(title, rows, marked, [self.tree.numbers[each.symbols] for each in field])

    def _searches(self) -> dict[str, Search | None]:
        return {tr("Greedy"): self.greedy, tr("Beam"): self.beam, tr("Exhaustive"): self.exhaustive}

    def _rivals(self) -> Sheet:
        searches = self._searches()
        top = max(self.rules.score(each.best) for each in searches.values() if each)
        rows, washes = list[tuple[object, ...]](), {}
        for row, (name, own) in enumerate(searches.items()):
            if own is None:
                rows.append((name, msg("gave up"), "", ""))
                continue
            # Exhaustive search rules most sequences out unseen, so its count would mislead.
            seen = msg("all") if own is self.exhaustive else numeral(own.scored, ",")
            rows.append((name, self.written(own.best, 16), self._figure(own.best), seen))
            washes[row, 2] = "accepted" if self.rules.score(own.best) > top - TIE else "rejected"
        figure = msg("Score") if self.rules.normalisation else msg("P")
        header = msg("Search"), msg("Finds"), figure, msg("Paths tried")
        return Sheet(msg("Three searches"), header, rows, washes)

    def _table(self) -> pl.DataFrame:
        names = {"candidate": tr("kept"), "accepted": tr("finished"), "rejected": tr("cut")}
        listed = [(name, own.best) for name, own in self._searches().items() if own]
        listed += [(names[self.tree.colour(each, len(self))], each) for each in self.tree.nodes]
        rows = [
            (
                name,
                self.written(each, 10**6),
                len(each.symbols),
                each.probability,
                self.rules.score(each),
            )
            for name, each in listed
        ]
        return pl.DataFrame(
            rows, ["what", "sequence", "length", "probability", "score"], orient="row"
        )
