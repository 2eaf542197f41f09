"""Whether players ask for a prediction before they take a step. One switch serves them all."""

from PySide6.QtCore import QObject, Signal


class _Switch(QObject):
    turned = Signal(bool)
    on = False


_switch = _Switch()
turned = _switch.turned


def is_on() -> bool:
    return _switch.on


def turn(on: bool) -> None:
    if on != _switch.on:
        _switch.on = on
        turned.emit(on)
