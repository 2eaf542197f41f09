"""What a user does in the window to run a method.

A visit is sent to the window's process, which so never imports an area's file with its peers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.everything.files import size_of
from benchmarks.window import Session


@dataclass(frozen=True)
class Visit:
    """Opens the file, and waits on a page for the result."""

    page: str
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by document field

    def set_up(self, bench: Any) -> None:
        document = bench.document
        changes = {name: getattr(document, name).changed(**s) for name, s in self.settings.items()}
        bench.edit(bench.page.title, **changes)
        bench.turn_to(self.page)

    def start(self, session: Session, path: Path) -> None:
        bench = session.window.bench
        bench.open_paths([path])
        if bench.opener.progress is not None or bench.page.name != self.page:
            # Opening and turning are two actions, and the window may draw between them.
            session.run_until(lambda: bench.opener.progress is None)
        bench.turn_to(self.page)

    def worker(self, bench: Any) -> Any:
        return bench.worker

    def cancel(self, bench: Any) -> None:
        bench.busy.cancel_button.click()


@dataclass(frozen=True)
class EncodingVisit(Visit):
    """Opens the tokenizer that lies beside the text, too."""

    def start(self, session: Session, path: Path) -> None:
        session.window.bench.open_paths([Path(f"{path}.json")])
        super().start(session, path)


@dataclass(frozen=True)
class LabVisit(Visit):
    slot: str = ""

    def start(self, session: Session, path: Path) -> None:
        bench = session.window.bench
        bench.open_into(next(each for each in bench.lab.slots if each.key == self.slot), path)


@dataclass(frozen=True)
class TrainingVisit(Visit):
    negatives: Path = Path()

    def set_up(self, bench: Any) -> None:
        bench.edit(bench.page.title, uses_example=False)  # the example would begin to train
        super().set_up(bench)

    def start(self, session: Session, path: Path) -> None:
        from engine.vision.training.inputs import marked_at

        bench, count = session.window.bench, size_of(path)
        own = bench.document.own_samples.changed(
            positives=marked_at(path), negatives=marked_at(self.negatives)
        )
        settings = bench.document.train_settings.changed(num_pos=count, num_neg=count)
        bench.edit(bench.page.title, own_samples=own, train_settings=settings, trained=None)
        session.run_until(lambda: bench.worker.progress is None)
        bench.coach.start()

    def worker(self, bench: Any) -> Any:
        from app.shell.jobs import Worker

        return bench.coach.findChild(Worker)

    def cancel(self, bench: Any) -> None:
        bench.coach.stop_button.click()
