"""What a lab asks for besides its settings. The answers come back in `Given.choices`, by key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.core.messages import Message


@dataclass(frozen=True)
class Choice:
    """One of some names, such as a table's columns. The answer is a str; "" stands for `none`."""

    key: str
    label: Message
    options: Sequence[str]
    current: str
    none: Message | None = None


@dataclass(frozen=True)
class Columns:
    """Several names. The answer is a tuple of str."""

    key: str
    label: Message
    options: Sequence[str]
    current: Sequence[str]


@dataclass(frozen=True)
class Words:
    """A line to type. The answer is a str."""

    key: str
    label: Message
    current: str


@dataclass(frozen=True)
class Cells:
    """A few rows to edit, in the Why panel. The answer is a tuple of tuples of str."""

    key: str
    label: Message
    header: Sequence[object]
    rows: Sequence[Sequence[str]]
    options: Mapping[int, Sequence[str]] = field(default_factory=dict)  # columns that are lists
    fixed_columns: int = 0  # so many at the left are labels
    new_row: Sequence[str] | None = None  # if rows can be added, and removed
    most_rows: int = 30


Control = Choice | Columns | Words | Cells
Answer = str | tuple[str, ...] | tuple[tuple[str, ...], ...]
