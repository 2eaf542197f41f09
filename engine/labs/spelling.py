"""Numbers and the samples' names, as the language on show spells them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

from engine.core.language import NAMES, language, language_named
from engine.core.messages import numeral
from engine.tables.modelling.target import plain_number

Sample = TypeVar("Sample")


def figure(value: float, layout: str = "") -> str:
    """With a true minus sign. Without a layout, to three digits."""
    return (numeral(value, layout) if layout else plain_number(value)).replace("-", "−")


def give_or_take(mean: str, spread: str) -> str:
    """Never broken between lines."""
    return f"{mean}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{spread}"


def in_a_row(numbers: Iterable[str]) -> str:
    """Where the comma is the decimal mark, semicolons keep them apart."""
    return ("; " if "," in numeral(0.5) else ", ").join(numbers)


def translations(text: str) -> list[str]:
    """Into every language."""
    return [each.catalogue.gettext(text) if text else text for each in map(language_named, NAMES)]


def same_among(answer: object, options: Sequence[str]) -> str | None:
    """The option that an answer stands for, even if it was given in another language."""

    def spellings(word: str) -> set[str]:
        stem = word.rstrip("0123456789 ")  # as in “sensor 12”
        named = {each + word[len(stem) :] for each in translations(stem)}
        return named | {each.number(word) for each in map(language_named, NAMES)}

    if not isinstance(answer, str):
        return None
    if answer in options:
        return answer
    wanted = spellings(answer)
    return next((each for each in options if wanted & spellings(each)), None)


def once_a_language(make: Callable[[], Sample]) -> Callable[[], Sample]:
    """A cache for a sample whose names are translated."""
    made = cache(lambda _code: make())
    return lambda: made(language().code)
