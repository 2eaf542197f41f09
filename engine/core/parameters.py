"""Parameters are declared once. Forms, flags, workspace files and validation all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import NoneType
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg

Method = TypeVar("Method")


@dataclass(frozen=True)
class Ask:
    """How to ask a person for a field. Goes into its `Annotated`, beside pydantic's `Field`."""

    label: Message
    help: Message
    step: float = 1
    unit: Message | None = None
    choices: Mapping[str, Message] = field(default_factory=dict, hash=False)
    when_none: Message | None = None  # what None means, if the field allows it
    none_is_most: bool = False  # as in "No limit"
    slider: tuple[float, float] | None = None  # the useful part of the range, if not all of it
    advanced: bool = False
    survives_reset: bool = False  # it chooses what is on show, and is no value to tune


Seed = Annotated[
    int,
    Field(ge=0, le=2**31 - 1),
    Ask(msg("Seed"), msg("The same seed gives the same result."), advanced=True),
]


@dataclass(frozen=True)
class Setting:
    """One field of a parameter model, as a form or a command line needs it."""

    name: str
    kind: type
    low: float | None
    high: float | None
    ask: Ask


class Parameters(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True
    )

    hides_unused: ClassVar[bool] = False  # a form otherwise greys them out

    @classmethod
    def described(cls) -> list[Setting]:
        found = []
        for name, info in cls.model_fields.items():
            low = next((each.ge for each in info.metadata if hasattr(each, "ge")), None)
            high = next((each.le for each in info.metadata if hasattr(each, "le")), None)
            for ask in (each for each in info.metadata if isinstance(each, Ask)):
                kinds = get_args(info.annotation) or (info.annotation,)
                kind = str if ask.choices else next(each for each in kinds if each is not NoneType)
                found.append(Setting(name, kind, low, high, ask))
        return found

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Like the constructor, but a wrong value raises `StepglassError` in plain words."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise StepglassError(cls._complaint(error.errors()[0])) from error

    def changed(self, **values: Any) -> Self:
        return self.checked({**dict(self), **values})

    def as_state(self) -> dict[str, Any]:
        """For a workspace: like `model_dump`, but inputs stay the objects that they are."""
        return {name: _as_state(value) for name, value in self}

    def unused(self) -> frozenset[str]:
        """The settings for which, given the others, the default applies whatever their value."""
        return frozenset()

    @classmethod
    def _complaint(cls, error: Mapping[str, Any]) -> Message:
        cause = error.get("ctx", {}).get("error")
        if isinstance(cause, StepglassError):
            return cause.message
        name = ".".join(map(str, error["loc"]))
        if error["type"] == "extra_forbidden":
            return msg("There is no setting named “{name}”.", name=name)
        setting = next((each for each in cls.described() if each.name == name), None)
        if setting is None:
            return msg("The value given for “{name}” is not valid.", name=name)
        return msg(
            "{label} ({name}) must be {allowed}, not {value}.",
            label=setting.ask.label,
            name=name,
            allowed=_allowed(setting),
            value=repr(error["input"])[:40],
        )


def _as_state(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_state, value))
    return value.as_state() if isinstance(value, Parameters) else value


def method_named(name: str, methods: Mapping[str, Method]) -> Method:
    if name not in methods:
        raise StepglassError(
            msg(
                "There is no method named “{name}”. Choose one of {names}.",
                name=name,
                names=", ".join(methods),
            )
        )
    return methods[name]


def _allowed(setting: Setting) -> Message:
    if setting.ask.choices:
        return msg("one of {choices}", choices=", ".join(setting.ask.choices))
    if setting.kind is bool:
        return msg("true or false")
    if setting.kind is str:
        return msg("text")
    if setting.kind is int:
        return msg("a whole number from {low:,} to {high:,}", low=setting.low, high=setting.high)
    return msg("a number from {low:g} to {high:g}", low=setting.low, high=setting.high)
