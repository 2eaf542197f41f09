"""Three ways to look for the likeliest sequence: with a beam, greedily, and exhaustively."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.progress import Progress
from engine.labs.beam.models import Model, Symbols

MOST_SCORED = 100_000  # by exhaustive search, which then gives up
TIE = 1e-9  # scores closer than this differ by rounding only
_SPARE = 3  # continuations of each hypothesis that are recorded although they cannot be kept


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

    def in_order(self, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """The best first. Ties go to the shorter, and then by the alphabet."""
        return sorted(
            hypotheses,
            key=lambda each: (-round(self.score(each), 10), len(each.symbols), each.symbols),
        )


@dataclass(frozen=True)
class Round:
    width: int
    scored: int  # how many continuations there were
    candidates: list[Hypothesis]  # the leading ones, the best first
    open: list[Hypothesis]  # after the cut
    finished: list[Hypothesis]  # in this round or before, the best first

    @property
    def kept(self) -> list[Hypothesis]:
        return self.candidates[: self.width]


@dataclass(frozen=True)
class Search:
    best: Hypothesis
    scored: int
    rounds: Sequence[Round] = ()


def beam_search(rules: Rules, widths: Sequence[int]) -> Search:
    """`widths` has one for each step; the last goes for all further steps."""
    beam, rounds = [Hypothesis()], list[Round]()
    finished: list[Hypothesis] = []
    while could_still_win(rules, beam, finished):
        width = widths[min(len(rounds), len(widths) - 1)]
        options = [(each, rules.model.following(each.symbols)) for each in beam]
        candidates = rules.in_order(
            [
                Hypothesis((*parent.symbols, symbol), parent.log_p + log_p)
                for parent, following in options
                for symbol, log_p in following[: width + _SPARE]
            ]
        )
        kept = candidates[:width]
        beam = [each for each in kept if not rules.is_finished(each)]
        finished = rules.in_order([*finished, *filter(rules.is_finished, kept)])
        scored = sum(len(following) for _, following in options)
        rounds.append(Round(width, scored, candidates, beam, finished))
    return Search(finished[0], sum(each.scored for each in rounds), rounds)


def could_still_win(
    rules: Rules, beam: Sequence[Hypothesis], finished: Sequence[Hypothesis]
) -> bool:
    to_beat = max(map(rules.score, finished), default=-math.inf)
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
            following = rules.model.following(parent.symbols)
            for symbol, log_p in following:
                child, scored = (
                    Hypothesis((*parent.symbols, symbol), parent.log_p + log_p),
                    scored + 1,
                )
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
