"""What a method hands back: its values, its steps, and the reasons for both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from engine.core.messages import Message, counted, msg, numeral, tr
from engine.core.trace import Trace
from engine.imputation.cells import Cells, Rows


@dataclass(frozen=True)
class Donor:
    row: int
    value: object  # None if it lacks the cell too
    share: float  # of the filled value, or of the vote
    distance: float | None = None


@dataclass(frozen=True)
class Term:
    """One input of a model. `weight` is a slope for a linear model, an importance for trees."""

    column: str
    label: object  # for a category, the label that the input stands for; otherwise None
    input: float
    weight: float


@dataclass(frozen=True)
class Explanation:
    reason: Message
    donors: tuple[Donor, ...] = ()
    terms: tuple[Term, ...] = ()
    intercept: float | None = None  # a linear prediction is this plus each input times its weight


@dataclass(frozen=True)
class Convergence:
    """A column's filled cells after a round. A category has only `change`."""

    round: int
    change: float  # root mean square, in standard deviations; or the share of labels that changed
    mean: float | None = None
    spread: float | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """What one step writes. The first step of every trace shows the table and writes nothing."""

    caption: Message
    cells: Mapping[str, Cells] = field(default_factory=dict)
    donors: tuple[Donor, ...] = ()
    convergence: Convergence | None = None


@dataclass(frozen=True, eq=False)
class StepTrace:
    """After the opening step come `steps` more, which `step_at` rebuilds."""

    gaps: int
    steps: int
    step_at: Callable[[int], Step]

    def __len__(self) -> int:
        return 1 + self.steps

    def frame(self, step: int) -> Step:
        step = range(len(self))[step]
        if step:
            return self.step_at(step - 1)
        return Step(
            counted("There is {n} gap to fill.", "There are {n:,} gaps to fill.", self.gaps)
        )

    def caption(self, step: int) -> Message:
        return self.frame(step).caption


@dataclass(frozen=True, eq=False)
class Unfilled:
    column: str
    rows: Rows
    reason: Message


@dataclass(frozen=True, eq=False)
class Filling:
    cells: dict[str, Cells]
    trace: Trace[Step]
    explain: Callable[[int, str], Explanation]  # of a row and a column among `cells`
    failures: tuple[Unfilled, ...] = ()
    notes: tuple[Message, ...] = ()


def sample_note(used: int, rows: int) -> Message:
    return msg(
        "To save time, the fill learnt from a random sample of {used:,} of the {rows:,} rows.",
        used=used,
        rows=rows,
    )


def shown(value: object) -> str:
    """A cell's value, for a sentence."""
    if isinstance(value, float):
        return numeral(value, ".0f" if 1e5 <= abs(value) < 1e15 else ".5g")
    return tr("“{text}”", text=value) if isinstance(value, str) else str(value)
