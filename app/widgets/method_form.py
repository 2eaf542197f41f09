"""A drop-down list of methods, above the form of the one that is chosen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import Chooser, column, label
from app.widgets.form import Field, Form
from engine.core.messages import msg, tr
from engine.core.methods import MethodChoice
from engine.core.parameters import Parameters


class MethodForm(QWidget):
    edited = Signal(object, object, object)  # as a `Form` does
    refused = Signal(object)

    def __init__(self, choice: MethodChoice) -> None:
        super().__init__()
        self._choice = choice
        self._forms: dict[str, Form] = {}
        self.methods = Chooser(msg("Method"))
        for name, title in choice.titles.items():
            self.methods.addItem(str(title), name)
        self.methods.activated.connect(self._choose_method)
        self.method_field = QWidget()
        column(self.method_field, label(tr("Method")), self.methods, spacing=theme.TIGHT)
        self._layout = column(self, self.method_field, spacing=theme.TIGHT)
        self.show_values(choice)

    @property
    def current(self) -> Form:
        return self._forms[self._choice.method]

    @property
    def fields(self) -> dict[str, Field]:
        return self.current.fields

    def gather(self) -> None:
        """Takes back the list of methods, if it was shown elsewhere."""
        self._layout.insertWidget(0, self.method_field)

    def show_values(self, choice: Parameters) -> None:
        assert isinstance(choice, MethodChoice)
        self._choice = choice
        self.methods.setCurrentIndex(self.methods.findData(choice.method))
        if choice.method not in self._forms:
            form = self._forms[choice.method] = Form(
                choice.parameters, choice.defaults[choice.method]
            )
            form.edited.connect(self._change_settings)
            form.refused.connect(self.refused)
            self._layout.addWidget(form)
        for method, form in self._forms.items():
            form.setVisible(method == choice.method)
        self._forms[choice.method].show_values(choice.parameters)

    def _choose_method(self) -> None:
        if (method := self.methods.currentData()) != self._choice.method:
            self.edited.emit(self._choice.with_method(method), msg("Method"), None)

    def _change_settings(self, values: Parameters, label: object, gesture: object) -> None:
        self.edited.emit(self._choice.with_settings(**dict(values)), label, gesture)


AnyForm = Form | MethodForm


def form_for(values: Parameters, defaults: Parameters) -> AnyForm:
    return MethodForm(values) if isinstance(values, MethodChoice) else Form(values, defaults)
