"""Words for people. The engine returns templates with values; a front end renders them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from engine.core.language import language


@dataclass(frozen=True)
class Message:
    """A `str.format` template and its values. With a plural form, the value `n` picks the form."""

    template: str
    values: Mapping[str, object]
    plural: str | None = None

    def __str__(self) -> str:
        spoken = language()
        if self.plural is None:
            template = spoken.catalogue.gettext(self.template)
        else:
            count = int(str(self.values["n"]))
            template = spoken.catalogue.ngettext(self.template, self.plural, count)
        return spoken.fill(template, self.values)


def msg(template: str, /, **values: object) -> Message:
    return Message(template, values)


def counted(one: str, many: str, /, n: int, **values: object) -> Message:
    return Message(one, {"n": n, **values}, many)


def joined(lines: Sequence[Message]) -> Message:
    return reduce(lambda first, rest: msg("{first}\n{rest}", first=first, rest=rest), lines)


def numeral(value: float, layout: str = "") -> str:
    """A number for the screen, as `format` lays it out and the language spells it."""
    return language().number(format(value, layout))


def typed_number(text: str) -> float | None:
    """With a point or a comma. Only one like 1,250 is read differently in each language."""
    return next(iter(language().readings(text)), None)


def tr(template: str, /, **values: object) -> str:
    """Translate and fill in at once, for a front end's own labels."""
    return str(Message(template, values))
