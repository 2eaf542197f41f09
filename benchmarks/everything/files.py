"""A case's input: a generated file in three sizes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

_NUMBERS = count()


@dataclass(frozen=True)
class Input:
    write: Callable[[Path, int], object]
    suffix: str
    unit: str
    small: int
    usual: int

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.small, self.usual, 10 * self.usual

    def file(self, folder: Path, size: int) -> Path:
        path = folder / f"{self.write.__module__}.{self.write.__name__}-{size}{self.suffix}"
        if not path.exists():
            self.write(path, size)
        return path


def size_of(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])


def unseen(path: Path) -> Path:
    """The same file under a new name, for which nothing can have been remembered.

    A tokenizer that lies beside a text goes with it.
    """
    link = path.with_name(f"{os.getpid()}-{next(_NUMBERS)}-{size_of(path)}{path.suffix}")
    link.hardlink_to(path)
    if (companion := Path(f"{path}.json")).exists():
        Path(f"{link}.json").hardlink_to(companion)
    return link
