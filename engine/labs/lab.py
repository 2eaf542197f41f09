"""What a lab is: its settings, the files it takes, and a function that gives its lesson."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from engine.core.blas import single_threaded_blas
from engine.core.errors import StepglassError
from engine.core.files import replacing, spreadsheet_text
from engine.core.lesson import Lesson
from engine.core.memo import Memo
from engine.core.messages import Message, msg
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.core.quiz import Question, Quiz
from engine.core.sources import Source
from engine.labs.controls import Answer, Control
from engine.labs.panels import View
from engine.labs.spelling import same_among
from engine.tables.modelling.data import Data, read_data


@dataclass(frozen=True)
class Slot:
    """A file that a lab can take in place of its sample."""

    key: str
    label: Message  # on its button, as in "Open a table…"
    suffixes: frozenset[str]
    settings: Mapping[str, Any] = field(default_factory=dict)  # that opening one turns on


@dataclass(frozen=True)
class Given:
    """Opening a file clears the choices. One that no longer suits the data is to be ignored."""

    files: Mapping[str, Source] = field(default_factory=dict)
    choices: Mapping[str, Answer] = field(default_factory=dict)
    versions: object = None  # of the files, so that a job is another one once they have changed

    def table(self, key: str, progress: Progress) -> Data | None:
        """None while the lab is on its sample."""
        if (source := self.files.get(key)) is None:
            return None
        return _TABLES.setdefault(key, Memo(read_data))(
            source, source.version(), None, progress=progress
        )

    def choice(self, key: str, options: Sequence[str], default: str) -> str:
        answer = same_among(self.choices.get(key), options)
        return default if answer is None else answer

    def columns(self, key: str, options: Sequence[str], default: Sequence[str]) -> list[str]:
        answer = self.choices.get(key)
        ticked = default if answer is None else [same_among(each, options) for each in answer]
        return [each for each in options if each in ticked]

    def words(self, key: str, default: str) -> str:
        answer = self.choices.get(key)
        return answer if isinstance(answer, str) else default

    def cells(self, key: str, default: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
        """Rows as wide as the default's first."""
        answer = self.choices.get(key)
        if not isinstance(answer, tuple):
            return default
        rows = [row for row in answer if isinstance(row, tuple) and len(row) == len(default[0])]
        return rows or default


_TABLES: dict[str, Memo[Data]] = {}


@dataclass(frozen=True)
class Output:
    title: Message  # in the Export menu
    file_name: str
    write: Callable[[Path], object]  # called on a worker


class LabQuiz(Quiz):
    def view(self, step: int, picked: int | None, asked: Question | None) -> View:
        """In place of the lesson's: it gives no answer away, and marks the options."""
        raise NotImplementedError


class LabLesson(Lesson[View]):
    """A subclass gives `__len__` and `view`, which must take only milliseconds."""

    pseudocode: Sequence[tuple[int, Message]] = ()  # how far each line is indented, and its text
    controls: Sequence[Control] = ()
    outputs: Sequence[Output] = ()
    quiz: LabQuiz | None = None

    def view(self, step: int, picked: int | None) -> View:
        """`picked` may be left over from another result, and so out of range."""
        raise NotImplementedError

    def frame(self, step: int) -> View:
        return self.view(step, None)


@dataclass(frozen=True)
class Lab:
    """A `run` that takes long puts lessons of its steps so far in `progress.so_far`."""

    name: str
    tab: Message  # one short word
    title: Message
    summary: Message
    settings: Parameters
    run: Callable[[Given, Any, Progress], LabLesson]
    slots: Sequence[Slot] = ()
    lasting: frozenset[str] = frozenset()  # the choices that opening a file does not clear
    # Of the slots that hold a file, those that it reads under some settings.
    slots_used: Callable[[Any, Collection[str]], Collection[str]] = lambda _, filled: filled

    def __post_init__(self) -> None:
        # A lab's many small products take up to 17 times as long when BLAS waits for a busy core.
        object.__setattr__(self, "run", single_threaded_blas()(self.run))


def cell_number(text: str, where: Message) -> float:
    """0.5, 0,5, 1/2 or 50%. A cell is saved as it was typed, so no language reads it otherwise."""
    plain = text.strip().replace("−", "-").replace(",", ".")
    top, _, bottom = plain.removesuffix("%").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        number = float(top) / float(bottom or 1) / (100 if plain.endswith("%") else 1)
        if abs(number) < 1e100:
            return number
    raise StepglassError(msg("{where} needs a number, not “{text}”.", where=where, text=text[:20]))


def table_output(title: Message, file_name: str, make: Callable[[], pl.DataFrame]) -> Output:
    """As CSV, in which no text runs as a formula."""

    def write(path: Path) -> None:
        safe = pl.col(pl.String).map_elements(spreadsheet_text, pl.String)
        with replacing(path) as stream:
            make().with_columns(safe).rename(spreadsheet_text).write_csv(stream, include_bom=True)

    return Output(title, file_name, write)
