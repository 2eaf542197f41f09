"""Words for people. The engine returns templates with values; a front end renders them."""

import gettext
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from importlib.resources import files


@dataclass(frozen=True)
class Message:
    """A `str.format` template and its values. With a plural form, the value `n` picks the form."""

    template: str
    values: Mapping[str, object]
    plural: str | None = None

    def __str__(self) -> str:
        if self.plural is None:
            template = _catalogue().gettext(self.template)
        else:
            template = _catalogue().ngettext(self.template, self.plural, int(str(self.values["n"])))
        return template.format_map(self.values)


def msg(template: str, /, **values: object) -> Message:
    return Message(template, values)


def counted(one: str, many: str, /, n: int, **values: object) -> Message:
    return Message(one, {"n": n, **values}, many)


def joined(lines: Sequence[Message]) -> Message:
    return reduce(lambda first, rest: msg("{first}\n{rest}", first=first, rest=rest), lines)


def tr(template: str, /, **values: object) -> str:
    """Translate and fill in at once, for a front end's own labels."""
    return str(Message(template, values))


@cache
def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("stepglass", str(files("resources") / "translations"), fallback=True)
