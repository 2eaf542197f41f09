"""A choice among methods, each with its own settings."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import ValidationInfo, field_validator

from engine.core.messages import Message
from engine.core.parameters import Parameters, method_named


class MethodChoice(Parameters):
    """A subclass lists its methods, and gives `method` a default."""

    defaults: ClassVar[Mapping[str, Parameters]]
    titles: ClassVar[Mapping[str, Message]]

    method: str
    settings: Mapping[str, Any] = {}  # only those that differ from the method's defaults

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        method_named(method, cls.defaults)
        return method

    @field_validator("settings")
    @classmethod
    def _suit_the_method(cls, settings: Mapping[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if "method" not in info.data:  # already refused
            return {}
        defaults = cls.defaults[info.data["method"]]
        checked = defaults.changed(**settings)
        return {name: value for name, value in checked if value != getattr(defaults, name)}

    @property
    def title(self) -> Message:
        return self.titles[self.method]

    @property
    def parameters(self) -> Parameters:
        return self.defaults[self.method].changed(**self.settings)

    def with_method(self, method: str) -> Self:
        return self.changed(method=method, settings={})

    def with_settings(self, **settings: Any) -> Self:
        return self.changed(settings={**self.settings, **settings})

    def described_settings(self) -> list[tuple[Message, object]]:
        """The label and value of each setting that is not at its default."""
        return [
            (each.ask.label, each.ask.choices.get(value, value) if each.ask.choices else value)
            for each in self.parameters.described()
            if (value := self.settings.get(each.name, ...)) is not ...
        ]
