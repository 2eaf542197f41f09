"""The language that messages are rendered in: its catalogue, plurals and way of writing numbers."""

import ctypes
import gettext
import locale
import math
import os
import re
import string
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from numbers import Real
from typing import Any

NAMES = {"en": "English", "ru": "Русский"}  # each in its own language

_RUSSIAN_MARKS = str.maketrans({",": "\N{NO-BREAK SPACE}", ".": ","})
_COMMAS_BETWEEN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINTS_BETWEEN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")


class English:
    code = "en"
    catalogue = gettext.NullTranslations()

    def fill(self, template: str, values: Mapping[str, object]) -> str:
        return template.format_map(values)

    def number(self, text: str) -> str:
        """A number as `format` wrote it, in this language's spelling."""
        return text

    def readings(self, text: str) -> list[float]:
        """What a typed number may mean, the likeliest first. Only one like 1,250 has two."""
        return _readings(text)


class Russian(English, string.Formatter):
    """A field such as `{n:|окно|окна|окон}` gives the word that agrees with the number."""

    code = "ru"

    def __init__(self, catalogue: gettext.NullTranslations) -> None:
        self.catalogue = catalogue

    def fill(self, template: str, values: Mapping[str, object]) -> str:
        return self.vformat(template, (), values)

    def number(self, text: str) -> str:
        return text.translate(_RUSSIAN_MARKS)

    def readings(self, text: str) -> list[float]:
        return _readings(text)[::-1]

    def format_field(self, value: Any, format_spec: str) -> str:
        layout, *forms = format_spec.split("|")
        text = format(value, layout)
        if isinstance(value, Real):
            text = self.number(text)
        return forms[_russian_form(text)] if forms else text


def _readings(text: str) -> list[float]:
    """With the comma between thousands, then with it as the decimal mark."""
    text = "".join(text.split()).replace("\N{MINUS SIGN}", "-")
    if _POINTS_BETWEEN_THOUSANDS.fullmatch(text):
        text = text.replace(".", "")
    spellings = [text.replace(",", "")] if _COMMAS_BETWEEN_THOUSANDS.fullmatch(text) else []
    numbers = []
    for spelling in (*spellings, text.replace(",", ".")):
        with suppress(ValueError):
            numbers.append(float(spelling))
    return list(filter(math.isfinite, numbers))


def _russian_form(number: str) -> int:
    """As in 21 окно, 22 окна and 25 окон. A fraction takes the second form."""
    if re.search(r"\d,\d", number):
        return 1
    last_two = int(re.sub(r"\D", "", number)[-2:] or 0)
    if 11 <= last_two <= 14:
        return 2
    return 0 if last_two % 10 == 1 else 1 if 2 <= last_two % 10 <= 4 else 2


def named_by_environment() -> list[str]:
    """Locales, the most wanted first. Windows and the macOS Finder name none."""
    variables = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    return [each for each in next(variables, "").split(":") if each]


def _named_by_windows() -> list[str]:
    if sys.platform != "win32":
        return []
    return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]


def first_known(locales: Iterable[str]) -> str:
    """The code of the first one, such as "ru_RU.UTF-8" or "ru-KZ", that Stepglass has."""
    codes = (re.split(r"[-_.@]", each)[0] for each in locales)
    return next((each for each in codes if each in NAMES), "en")


@cache
def language() -> English:
    return language_named(first_known(named_by_environment() or _named_by_windows()))


@cache
def language_named(code: str) -> English:
    if code == "en":
        return English()
    return Russian(
        gettext.translation("stepglass", str(files("resources") / "translations"), ["ru"])
    )


def speak(code: str) -> None:
    """Through the environment, so that child processes follow."""
    os.environ["LANGUAGE"] = code
    language.cache_clear()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For a while, and in every thread."""
    before = language().code
    speak(code)
    try:
        yield
    finally:
        speak(before)
