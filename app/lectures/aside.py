"""The user's own work, set aside while a scene has its tab."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.core.messages import msg
from engine.core.sources import Source

if TYPE_CHECKING:
    from app.shell.bench_state import BenchState
    from app.shell.window import MainWindow


def _substance(value: Any) -> Iterator[object]:
    """What takes effort to bring again: files, and lists of points, boxes or cleaning steps."""
    if isinstance(value, Source):
        yield value
    elif isinstance(value, tuple):
        if all(isinstance(each, Source) for each in value):
            yield from value
        elif not all(isinstance(each, str | float | int) for each in value):
            yield value
    elif isinstance(value, Mapping) or hasattr(value, "as_state"):
        for each in dict(value).values():
            yield from _substance(each)


class Aside:
    """A changed setting is only an answer to a question, and Undo is enough for it."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.states: dict[str, BenchState] = {}

    def is_own_work(self, tab: str) -> bool:
        bench = self._window.benches()[tab]
        scenes = (each for each in self._window.lecturer.scenes if each.tab == tab)
        safe = bench.sample(), *(each.document for each in scenes)
        known = [thing for each in safe for thing in _substance(each)]
        return any(thing not in known for thing in _substance(bench.document))

    def make_way(self, tab: str) -> None:
        """What is painted in front of an audience does not push out the evening's work."""
        window = self._window
        if not self.is_own_work(tab) or (tab in self.states and window.presenter.is_on):
            return
        self.states[tab] = window.benches()[tab].state()
        if not window.presenter.is_on:
            window.hosts[tab].banner.show_notice(
                msg("Your own work in this tab is set aside until you close the lesson."),
                [(msg("Bring it back"), partial(self.bring_back, tab))],
                about=self,
            )

    def waiting(self) -> "dict[str, BenchState]":
        """Those whose tabs hold no newer work."""
        return {tab: state for tab, state in self.states.items() if not self.is_own_work(tab)}

    def bring_back(self, tab: str) -> None:
        if state := self.states.pop(tab, None):
            bench = self._window.benches()[tab]
            bench.banner.withdraw(about=self)
            bench.bring_back(state)

    def forget(self) -> None:
        for tab in self.states:
            self._window.hosts[tab].banner.withdraw(about=self)
        self.states = {}
