"""A rule for each column that has gaps."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from app.shell import theme
from app.widgets.basics import Chooser, ElidedLabel, column
from app.widgets.fields import TextBox
from engine.cleaning.rules import FillRule
from engine.core.messages import msg, tr
from engine.imputation.rules import RULES

_MOST_COLUMNS = 100


class _ColumnRule(QWidget):
    def __init__(self, name: str, choose: Callable[[str | None, str], object]) -> None:
        super().__init__()
        self.rule = Chooser(msg("Rule for “{name}”", name=name))
        self.rule.addItem(tr("Leave the gaps"), None)
        for rule in RULES:
            self.rule.addItem(str(FillRule.titles[rule]), rule)
        self.value = TextBox(msg("Constant for “{name}”", name=name), msg("Constant"))
        for signal in (self.rule.activated, self.value.editingFinished):
            signal.connect(lambda *_: choose(self.rule.currentData(), self.value.text()))
        column(self, ElidedLabel(name), self.rule, self.value, spacing=theme.TIGHT // 2)


class ColumnRules(QWidget):
    def __init__(self, choose: Callable[[str, str | None, str], object]) -> None:
        """`choose` gets a column, its rule and its constant."""
        super().__init__()
        self._choose = choose
        self.columns: dict[str, _ColumnRule] = {}
        self._layout = column(self, spacing=theme.TIGHT)

    def show_rules(self, names: Sequence[str], fill: FillRule) -> None:
        names = names[:_MOST_COLUMNS] if fill.method == "by_column" else []
        for name in self.columns.keys() - set(names):
            self.columns[name].hide()
            self.columns.pop(name).deleteLater()
        for name in names:
            if name not in self.columns:
                self.columns[name] = _ColumnRule(name, partial(self._choose, name))
                self._layout.addWidget(self.columns[name])
            own, rule = self.columns[name], fill.settings.get("rules", {}).get(name)
            own.rule.setCurrentIndex(own.rule.findData(rule) if rule else 0)
            own.value.setVisible(rule == "constant")
            own.value.show_text(str(fill.settings.get("values", {}).get(name, "")))
