"""What the reader has to say about a file. Rows are the file's own, counted from 1."""

from dataclasses import dataclass, field

from engine.core.messages import Message, msg, tr

BLANK, TOTAL = msg("blank"), msg("a total")  # reasons for setting a row aside


@dataclass(frozen=True)
class Assumption:
    parameter: str  # the field of `ReadParameters` that overrides it
    value: object  # what that field was taken to be
    message: Message


@dataclass(frozen=True)
class Reading:
    value: object  # give this to the question's parameter to choose it
    preview: str


@dataclass(frozen=True)
class Question:
    """Something that the data cannot decide. The first reading is the one that was taken."""

    parameter: str
    message: Message
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class SetAside:
    first: int
    last: int
    reason: Message

    @property
    def message(self) -> Message:
        rows = msg("rows {first:,} to {last:,}", first=self.first, last=self.last)
        if self.first == self.last:
            rows = msg("row {row:,}", row=self.first)
        return msg("Set aside {rows}: {reason}.", rows=rows, reason=self.reason)


@dataclass
class Findings:
    """Filled in while a file is read."""

    assumptions: list[Assumption] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)

    def assume(self, parameter: str, value: object, message: Message) -> None:
        self.assumptions.append(Assumption(parameter, value, message))

    def ask(self, parameter: str, message: Message, previews: dict[object, str]) -> None:
        readings = tuple(Reading(value, preview) for value, preview in previews.items())
        self.questions.append(Question(parameter, message, readings))

    def put_aside(self, first: int, last: int, reason: Message) -> None:
        before = self.set_aside[-1] if self.set_aside else None
        if before and before.reason == reason and before.last + 1 == first:
            first = self.set_aside.pop().first
        if first <= last:
            self.set_aside.append(SetAside(first, last, reason))


def some(items: list[str], most: int = 6) -> str:
    """A list short enough for one line."""
    shown = ", ".join(tr("“{text}”", text=item[:40]) for item in items[:most])
    return shown + (", …" if len(items) > most else "")
