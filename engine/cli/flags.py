"""Command-line flags, made from a parameter model."""

import argparse
from collections.abc import Mapping
from typing import TypeVar

from engine.core.errors import StepglassError
from engine.core.language import language
from engine.core.messages import msg, tr
from engine.core.parameters import Parameters, Setting

Model = TypeVar("Model", bound=Parameters)

NONE = "auto"


def add_flags(parser: argparse.ArgumentParser, *models: Parameters) -> None:
    """The models give the defaults. Where several have a setting, the first describes it."""
    group = parser.add_argument_group(tr("settings"))
    described = {
        each.name: (each, model)
        for model in reversed(models)
        for each in reversed(model.described())
    }
    for setting, defaults in reversed(described.values()):
        default = getattr(defaults, setting.name)
        group.add_argument(
            _flag(setting),
            default=argparse.SUPPRESS,
            metavar=_placeholder(setting),
            help=tr(
                "{help} Default: {default}.",
                help=setting.ask.help,
                default=setting.ask.when_none if default is None else str(default),  # as typed
            ).replace("%", "%%"),
        )


def read_flags(arguments: argparse.Namespace, defaults: Model) -> Model:
    """The model converts the words and checks them."""
    given = {
        setting.name: _value_of(word, setting)
        for setting in defaults.described()
        if (word := getattr(arguments, setting.name, None)) is not None
    }
    return defaults.changed(**given)


def read_method_flags(
    arguments: argparse.Namespace, method: str, defaults: Mapping[str, Model]
) -> Model:
    """For one of several methods. A flag that only the others have is a mistake, not ignored."""
    own = {setting.name for setting in defaults[method].described()}
    for model in defaults.values():
        for setting in model.described():
            if setting.name not in own and hasattr(arguments, setting.name):
                raise StepglassError(
                    msg(
                        "The method {method} has no setting {flag}.",
                        method=method,
                        flag=_flag(setting),
                    )
                )
    return read_flags(arguments, defaults[method])


def _value_of(word: str, setting: Setting) -> object:
    if setting.ask.when_none and word == NONE:
        return None
    if setting.kind in (int, float) and "," in word:
        readings = language().readings(word)
        if len(readings) == 1:  # not 1,250: a script must mean the same in any language
            return readings[0]
    return word


def _flag(setting: Setting) -> str:
    return "--" + setting.name.replace("_", "-")


def _placeholder(setting: Setting) -> str:
    if setting.ask.choices:
        return "|".join(setting.ask.choices)
    word = {int: "N", bool: "true|false", str: tr("TEXT")}.get(setting.kind, "X")
    return f"{word}|{NONE}" if setting.ask.when_none else word
