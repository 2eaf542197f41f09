"""The workbenches' pages and methods, each with its topic. Reading them loads no tab."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from app.shell.paths import resource_path
from app.shell.registry import TABS, TabEntry
from engine.core.messages import Message


@dataclass(frozen=True)
class Method:
    name: str
    title: Message
    topic: str


@dataclass(frozen=True)
class Place:
    """A page of a workbench."""

    tab: TabEntry
    page: str
    title: Message
    short_title: Message  # on its pill
    topic: str
    setting: str | None  # the field of its settings that chooses among the methods
    methods: tuple[Method, ...]


@cache
def shared_table(name: str) -> dict[str, Any]:
    """One of the files in resources/help that serve all languages."""
    return tomllib.loads(Path(resource_path("help", f"{name}.toml")).read_text("utf-8"))


@cache
def places() -> tuple[Place, ...]:
    listed = shared_table("contents")
    return tuple(_place(tab, *page) for tab in TABS for page in listed[tab.name].items())


def _place(tab: TabEntry, page: str, facts: dict[str, Any]) -> Place:
    methods = tuple(
        Method(name, Message(each["title"], {}), each.get("topic", facts["topic"]))
        for name, each in facts.get("methods", {}).items()
    )
    title, short = Message(facts["title"], {}), Message(facts.get("short", facts["title"]), {})
    return Place(tab, page, title, short, facts["topic"], facts.get("setting"), methods)


def topics_of(tab: TabEntry) -> list[str]:
    """In the order of its pages and their methods."""
    own = (place for place in places() if place.tab is tab)
    names = (each.topic for place in own for each in place.methods or (place,))
    return list(dict.fromkeys(names))
