"""A topic's page in one language, read from the little Markdown that docs/help.md describes."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from app.help.contents import shared_table
from app.shell.paths import resource_path
from engine.core.language import language


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    parts: tuple[str, ...]  # in LaTeX; a line may break between them


@dataclass(frozen=True)
class Paper:
    authors: str
    year: int
    title: str
    venue: str


Block = Paragraph | Bullets | Formula | Paper


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: tuple[Block, ...]


def source_of(topic: str, code: str | None = None) -> str:
    """In the language on show, unless another is named."""
    return _read(topic, code or language().code)


def title_of(topic: str, code: str | None = None) -> str:
    return source_of(topic, code).partition("\n")[0].removeprefix("# ")


def sections_of(topic: str, code: str | None = None) -> list[Section]:
    sections = (each.strip().split("\n\n") for each in source_of(topic, code).split("\n## ")[1:])
    return [
        Section(heading, tuple(_block(topic, each) for each in blocks))
        for heading, *blocks in sections
    ]


@cache
def _read(topic: str, code: str) -> str:
    return Path(resource_path("help", code, f"{topic}.md")).read_text("utf-8")


def _block(topic: str, text: str) -> Block:
    if named := re.fullmatch(r"\[formula: (.+)\]", text):
        parts = shared_table("formulas")[topic][named[1]].split(r"\qquad")
        return Formula(tuple(each.strip() for each in parts))
    if named := re.fullmatch(r"\[paper: (.+)\]", text):
        return Paper(**shared_table("papers")[named[1]])
    if text.startswith("- "):
        return Bullets(tuple(" ".join(each.split()) for each in text[2:].split("\n- ")))
    return Paragraph(" ".join(text.split()))
