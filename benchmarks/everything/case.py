"""What an area's file declares about each method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.everything.files import Input
from benchmarks.everything.visits import Visit

AREAS = "detector", "tables", "tokens", "trees", "neighbours", "labs"  # each is also a tab

Run = Callable[[], object]
SetUp = Callable[[Path], Run]  # only what it returns is timed


@dataclass(frozen=True)
class Case:
    name: str
    input: Input
    api: SetUp | None = None
    command: str | None = None  # after `stepglass-cli`, with {file}, its {size}, and a folder {out}
    window: Visit | None = None
    peers: Mapping[str, SetUp] = field(default_factory=dict)
    calls: str | None = None  # the library that does the work, so that there is nothing to race
    one_thread: bool = False  # for the API and its peers, where a peer can use no more
    quadratic: bool = False
    once: bool = False  # it remembers its results, so `api` warms it up and it is not repeated


def cases_of(area: str) -> dict[str, Case]:
    return {case.name: case for case in import_module(f"benchmarks.everything.{area}").CASES}


def on(load: Callable[[Path], Any], run: Callable[..., object], *more: Any, **named: Any) -> SetUp:
    """Loads the input, and then times `run` on it."""

    def set_up(path: Path) -> Run:
        loaded = load(path)
        return lambda: run(loaded, *more, **named)

    return set_up


def flags(settings: Mapping[str, object]) -> str:
    return " ".join(f"--{key.replace('_', '-')} {settings[key]}".lower() for key in settings)
