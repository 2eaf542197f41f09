"""The few things that are remembered between runs."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from engine.core.files import replacing
from engine.core.folders import state_folder

_MOST_RECENT_FILES = 8

_writer = ThreadPoolExecutor(1, thread_name_prefix="preferences")  # a busy disk takes its time


@cache
def _stored(path: Path) -> dict[str, object]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):  # none yet, or edited by hand
        return {}


def _write(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


def recall(name: str, default: str = "") -> str:
    return str(_stored(state_folder() / "preferences.json").get(name, default))


def remember(name: str, value: str) -> None:
    path = state_folder() / "preferences.json"
    _stored(path)[name] = value
    _writer.submit(_write, path, json.dumps(_stored(path), indent=1))


def finish_writing() -> None:
    _writer.submit(lambda: None).result()


def recent_files() -> list[Path]:
    return [Path(entry) for entry in recall("recent").split("\0") if entry]


def note_recent(path: Path) -> None:
    remember("folder", str(path.parent))  # exports then start beside their input
    paths = [path, *(each for each in recent_files() if each != path)]
    remember("recent", "\0".join(map(str, paths[:_MOST_RECENT_FILES])))


def clear_recent() -> None:
    remember("recent", "")
