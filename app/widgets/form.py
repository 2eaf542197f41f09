"""A form made from a parameter model."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from app.shell import theme
from app.widgets.basics import button, column, plain_tip, row
from app.widgets.fields import ChoiceField, SwitchField, TextField
from app.widgets.icons import icon
from app.widgets.number_field import NumberField
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import Parameters, Setting

Field = ChoiceField | NumberField | SwitchField | TextField
Choices = Mapping[str, Mapping[str, object]]  # by setting: each value, and its title


def _field_for(setting: Setting, offered: Choices) -> Field:
    if choices := offered.get(setting.name) or setting.ask.choices:
        return ChoiceField(setting, choices)
    if setting.kind is bool:
        return SwitchField(setting)
    return TextField(setting) if setting.kind is str else NumberField(setting)


class Form(QWidget):
    edited = Signal(object, object, object)  # the new parameters, a label for undo, the gesture
    refused = Signal(object)  # a `StepglassError`: the value does not go with the others

    def __init__(
        self,
        values: Parameters,
        defaults: Parameters,
        only: Collection[str] | None = None,
        offered: Choices | None = None,
    ) -> None:
        """`offered` gives choices that depend on the input, such as a workbook's sheets."""
        super().__init__()
        self._values, self._defaults = values, defaults
        self._settings = [each for each in values.described() if only is None or each.name in only]
        self.fields: dict[str, Field] = {}
        self._more = QWidget(visible=False)
        usual, more = column(None, spacing=theme.TIGHT), column(self._more, spacing=theme.TIGHT)
        self._homes: dict[str, QVBoxLayout] = {}
        for setting in self._settings:
            field = self.fields[setting.name] = _field_for(setting, offered or {})
            field.setToolTip(plain_tip(setting.ask.help))
            field.chosen.connect(partial(self._choose, setting))
            self._homes[setting.name] = more if setting.ask.advanced and only is None else usual
            self._homes[setting.name].addWidget(field)
        self.more_button = button(
            msg("More"), self._press_more, icon("chevron-right", "muted"), "quiet"
        )
        self.reset_button = button(msg("Reset"), self._reset, icon("restore", "muted"), "quiet")
        column(
            self,
            usual,
            row(None, self.more_button, ..., self.reset_button),
            self._more,
            spacing=theme.TIGHT,
        )
        self._show_fields()

    def show_values(self, values: Parameters) -> None:
        if values != self._values:
            self._values = values
            self._show_fields()

    @property
    def labels(self) -> dict[str, Message]:
        return {each.name: each.ask.label for each in self._settings}

    def gather(self) -> None:
        """Takes back the fields that were shown elsewhere."""
        for name, field in self.fields.items():
            self._homes[name].removeWidget(field)
            self._homes[name].addWidget(field)
        self._show_fields()

    def set_span(self, name: str, low: float, high: float) -> None:
        self._number_field(name).set_span(low, high)

    def show_automatic(self, name: str, value: float | None) -> None:
        """What a setting that is left to Stepglass came to."""
        self._number_field(name).box.show_automatic(value)

    def _number_field(self, name: str) -> NumberField:
        field = self.fields[name]
        assert isinstance(field, NumberField)
        return field

    def _show_fields(self) -> None:
        for setting in self._settings:
            field, value = self.fields[setting.name], getattr(self._values, setting.name)
            unused = setting.name in self._values.unused()
            field.show_value(getattr(self._defaults, setting.name) if unused else value)
            field.setEnabled(not unused)
            field.setHidden(unused and self._values.hides_unused)
            # A setting that is out of sight must not be silently at work.
            if (
                setting.ask.advanced
                and value != getattr(self._defaults, setting.name)
                and self._more.isHidden()
            ):
                self._toggle_more()
        more = (each for each in self.fields.values() if each.parentWidget() is self._more)
        self.more_button.setVisible(any(not each.isHidden() for each in more))
        self.reset_button.setVisible(self._values != self._as_reset())

    def _choose(self, setting: Setting, value: object, gesture: object) -> None:
        try:
            values = self._values.changed(**{setting.name: value})
        except StepglassError as error:
            self._show_fields()
            self.refused.emit(error)
        else:
            self.edited.emit(values, setting.ask.label, gesture)

    def _as_reset(self) -> Parameters:
        names = (each.name for each in self._settings if not each.ask.survives_reset)
        return self._values.changed(**{name: getattr(self._defaults, name) for name in names})

    def _reset(self) -> None:
        self.edited.emit(self._as_reset(), msg("Reset settings"), None)

    def _press_more(self) -> None:
        self._toggle_more()
        area = self.parent()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parent()
        if area is not None and not self._more.isHidden():  # once the layout has made room
            QTimer.singleShot(
                30, self, partial(area.ensureWidgetVisible, self._more, 0, theme.SMALL)
            )

    def _toggle_more(self) -> None:
        self._more.setVisible(self._more.isHidden())
        self.more_button.setIcon(
            icon("chevron-right" if self._more.isHidden() else "chevron-down", "muted")
        )
