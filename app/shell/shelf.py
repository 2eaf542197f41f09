"""The results that a tab can show again without computing them."""

from typing import Any, NamedTuple

from app.shell.jobs import Job


class Finished(NamedTuple):
    job: Job[Any]
    result: Any


class Shelf:
    def __init__(self) -> None:
        self.latest: Finished | None = None
        self.kept: list[Finished] = []  # those that a lesson will come back to

    def find(self, job: Job[Any]) -> Finished | None:
        every = filter(None, (self.latest, *self.kept))
        return next((each for each in every if each.job == job), None)

    def keep_latest(self) -> None:
        if self.latest is not None and all(each.job != self.latest.job for each in self.kept):
            self.kept.append(self.latest)
