"""Three ways to look for the likeliest sequence: with a beam, greedily, and exhaustively."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from engine.core.progress import Progress
from engine.labs.beam.models import Following, Model, Symbols

MOST_SCORED = 100_000  # by exhaustive search, which then gives up
TIE = 1e-9  # scores closer than this differ by rounding only
_SPARE = 3  # continuations of each hypothesis that are recorded although they cannot be kept
_MOST_SPARE = 40  # of all hypotheses together


@dataclass(frozen=True)
class Hypothesis:
    symbols: Symbols = ()
    log_p: float = 0.0

    @property
    def probability(self) -> float:
        return math.exp(self.log_p)


@dataclass(frozen=True)
class Rules:
    model: Model
    longest: int
    normalisation: float = 0.0  # the power of the length that divides log P

    def score(self, hypothesis: Hypothesis) -> float:
        return hypothesis.log_p / math.pow(max(len(hypothesis.symbols), 1), self.normalisation)

    def best_case(self, hypothesis: Hypothesis) -> float:
        """No continuation scores more: at best it is certain, and as long as is allowed."""
        return hypothesis.log_p / math.pow(self.longest, self.normalisation)

    def is_finished(self, hypothesis: Hypothesis) -> bool:
        symbols = hypothesis.symbols
        return len(symbols) == self.longest or symbols[-1:] == (self.model.end,)

    def standing(self, hypothesis: Hypothesis) -> tuple[float, int, Symbols]:
        """The least is the best. Ties go to the shorter, and then by the alphabet."""
        return -round(self.score(hypothesis), 10), len(hypothesis.symbols), hypothesis.symbols

    def in_order(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        return sorted(hypotheses, key=self.standing)


@dataclass(frozen=True)
class Round:
    width: int
    scored: int  # how many continuations there were
    candidates: list[Hypothesis]  # the leading ones, the best first
    open: list[Hypothesis]  # after the cut
    finished: list[Hypothesis]  # in this round or before
    leader: Hypothesis | None  # the best of those

    @property
    def kept(self) -> list[Hypothesis]:
        return self.candidates[: self.width]


@dataclass(frozen=True)
class Search:
    best: Hypothesis
    scored: int
    rounds: Sequence[Round] = ()


def beam_search(rules: Rules, widths: Sequence[int], progress: Progress | None = None) -> Search:
    """`widths` has one for each step; the last goes for all further steps."""
    beam, rounds, finished = [Hypothesis()], list[Round](), list[Hypothesis]()
    leader, progress = None, progress or Progress()
    while could_still_win(rules, beam, leader):
        progress.check()
        width = widths[min(len(rounds), len(widths) - 1)]
        options = [(each, rules.model.following(each.symbols)) for each in beam]
        # Each one's continuations come likeliest first, so merging makes only those that lead.
        queues = (_continued(parent, following[: width + _SPARE]) for parent, following in options)
        leading = heapq.merge(*queues, key=rules.standing)
        candidates = rules.in_order(islice(leading, width + _MOST_SPARE))
        kept = candidates[:width]
        beam = [each for each in kept if not rules.is_finished(each)]
        ended = list(filter(rules.is_finished, kept))
        finished = [*finished, *ended]
        leader = min(filter(None, [leader, *ended[:1]]), key=rules.standing, default=None)
        scored = sum(len(following) for _, following in options)
        rounds.append(Round(width, scored, candidates, beam, finished, leader))
    assert leader is not None
    return Search(leader, sum(each.scored for each in rounds), rounds)


def _continued(parent: Hypothesis, following: Following) -> Iterator[Hypothesis]:
    for symbol, log_p in following:
        yield Hypothesis((*parent.symbols, symbol), parent.log_p + log_p)


def could_still_win(rules: Rules, beam: Sequence[Hypothesis], leader: Hypothesis | None) -> bool:
    to_beat = rules.score(leader) if leader else -math.inf
    return any(rules.best_case(each) > to_beat for each in beam)


def greedy_search(rules: Rules) -> Search:
    return beam_search(rules, [1])


def ties_of(rules: Rules, search: Search) -> list[Hypothesis]:
    """The answer, and what its last round could equally have chosen."""
    score, last = rules.score(search.best), search.rounds[len(search.best.symbols) - 1]
    finished = filter(rules.is_finished, last.candidates)
    return [each for each in finished if abs(rules.score(each) - score) < TIE]


def exhaustive_search(
    rules: Rules, known: Hypothesis | None = None, progress: Progress | None = None
) -> Search | None:
    """The best of all sequences, or None if that takes too long.

    It skips only what provably loses: a hypothesis that cannot beat the best finished one, such
    as `known`, or that has the same future as a likelier one of its length.
    """
    best, level, scored = known, [Hypothesis()], 0
    progress = progress or Progress()
    while level:
        by_state: dict[Symbols, Hypothesis] = {}
        for parent in level:
            progress.check()
            for child in _continued(parent, rules.model.following(parent.symbols)):
                scored += 1
                to_beat = rules.score(best) + TIE if best else -math.inf
                if rules.best_case(child) < to_beat - 2 * TIE:
                    break  # those that follow are less likely still
                if rules.is_finished(child):
                    best = child if rules.score(child) > to_beat else best
                    continue
                state = rules.model.state(child.symbols)
                if state not in by_state or child.log_p > by_state[state].log_p:
                    by_state[state] = child
            if scored > MOST_SCORED:
                return None
        level = list(by_state.values())
    assert best is not None
    return Search(best, scored)
