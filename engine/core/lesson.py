"""A trace whose frames say all that the player and the Why panel show."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from engine.core.messages import Message


@dataclass(frozen=True, eq=False)
class Chapter:
    caption: Message
    lines: tuple[int, ...]  # of the pseudocode, to light
    formula: tuple[Message, ...]


Frame = TypeVar("Frame", bound=Chapter)


class Lesson(Generic[Frame]):
    """A trace whose frames hold their captions."""

    def __len__(self) -> int:
        raise NotImplementedError

    def frame(self, step: int) -> Frame:
        raise NotImplementedError

    def caption(self, step: int) -> Message:
        return self.frame(step).caption


@dataclass(frozen=True)
class OneStep(Lesson[Chapter]):
    """Where there is nothing to step through."""

    chapter: Chapter

    def __len__(self) -> int:
        return 1

    def frame(self, step: int) -> Chapter:
        return self.chapter
