"""Questions about what a step will do, taken from a trace."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from engine.core.messages import Message, msg

MOST_OPTIONS = 4
_FARTHEST_LOOK = 400  # steps, when looking for the next question


@dataclass(frozen=True)
class Option:
    text: Message | str
    is_right: bool
    clue: Message | str = ""  # what there is to go on, while the question is open
    figure: Message | str = ""  # what decided it, once the answer is out
    thing: int | None = None  # its number in the picture, such as a tree's node


@dataclass(frozen=True)
class Question:
    """At least one option is right, and at least one is wrong."""

    prompt: Message
    options: tuple[Option, ...]
    why: Message

    @property
    def numbers(self) -> dict[int, int]:
        """For each thing in the picture that is an option, its number from 1."""
        things = (each.thing for each in self.options)
        return {thing: number for number, thing in enumerate(things, 1) if thing is not None}


class Quiz:
    """The questions about one trace. The same step always gets the same question."""

    invitation: Message  # says what will be asked
    lead = 1  # a question is asked so many steps before the one that it is about

    def __len__(self) -> int:
        """Of the trace."""
        raise NotImplementedError

    def question(self, step: int) -> Question | None:
        """About what this step does. None if it has no real choice."""
        raise NotImplementedError

    def caption(self, step: int, is_open: bool) -> Message | None:
        """In place of the trace's own, if that would give an answer away."""
        return None

    def next_asked(self, step: int) -> int | None:
        """The next step that has a question; after the last, the first."""
        onward = ((step + ahead) % len(self) for ahead in range(1, _FARTHEST_LOOK))
        from_start = range(min(len(self), _FARTHEST_LOOK))
        return next((each for each in (*onward, *from_start) if self.question(each)), None)

    def next_among(self, stops: Sequence[int], step: int) -> int | None:
        """The same for a lesson's scene. Nothing is asked on the way to its first stop."""
        cut = max(bisect_right(stops, step), 1)
        in_turn = [*stops[cut:], *stops[1:cut]][:_FARTHEST_LOOK]
        return next((each for each in in_turn if self.question(each)), None)


def clearly_less(one: float, other: float) -> bool:
    """Also when both are written to three digits, or a wrong answer would look right."""
    return float(f"{one:.3g}") < float(f"{other:.3g}")


def contest(
    step: int, prompt: Message, winner: Option, rivals: Sequence[Option], why: Message
) -> Question | None:
    """The winner among its first rivals. One that ties with it takes a place that is left over."""
    losers = [each for each in rivals if not each.is_right]
    if not losers:
        return None
    tied = [each for each in rivals if each.is_right][:1]
    options = [winner, *losers, *tied][:MOST_OPTIONS]
    Random(step).shuffle(options)
    if sum(each.is_right for each in options) > 1:
        why = msg("{why} It is a tie, so both answers count.", why=why)
    return Question(prompt, tuple(options), why)
