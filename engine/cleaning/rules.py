"""How to find outliers and how to fill gaps, in a form that a history can hold."""

from contextlib import suppress
from typing import Any, Self

from pydantic import InstanceOf

from engine import imputation, outliers
from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.methods import MethodChoice
from engine.core.sources import Source
from engine.imputation.imputation import DEFAULT_METHOD
from engine.outliers.lesson import METHOD_NAMES

_CUTOFF_SETTINGS = ("threshold", "factor")


class OutlierRule(MethodChoice):
    defaults = {name: model() for name, model in outliers.METHODS.items()}  # noqa: RUF012
    titles = METHOD_NAMES

    method: str = outliers.DEFAULT_METHOD
    cutoff: float | None = None  # None: the method's own
    columns: tuple[str, ...] | None = None  # None: all numbers and categories
    reference: InstanceOf[Source] | None = None  # a clean table to learn from

    def with_method(self, method: str) -> Self:
        return super().with_method(method).changed(cutoff=None)

    def with_settings(self, **settings: Any) -> Self:
        """Other settings give other scores, for which an old cut-off means nothing."""
        return super().with_settings(**settings).changed(cutoff=None)

    def with_cutoff(self, cutoff: float, present: float) -> Self:
        """A column rule has a setting for it, unless a small table has widened the cut-off."""
        for name, value in self.parameters:
            if name in _CUTOFF_SETTINGS and value == present:
                with suppress(StepglassError):  # beyond the setting's range
                    return self.with_settings(**{name: round(cutoff, 1)})
        return self.changed(cutoff=cutoff)


class FillRule(MethodChoice):
    defaults = imputation.METHODS
    titles = {  # noqa: RUF012
        "mice": msg("Predict (MICE)"),
        "knn": msg("Nearest neighbours"),
        "mean": msg("Mean"),
        "median": msg("Median"),
        "mode": msg("Most common value"),
        "random": msg("Random known value"),
        "min_minus_one": msg("Smallest minus 1"),
        "max_plus_one": msg("Largest plus 1"),
        "constant": msg("A constant"),
        "by_column": msg("A rule for each column"),
    }

    method: str = DEFAULT_METHOD

    def with_method(self, method: str) -> Self:
        return super().with_method(method).with_settings(columns=self.settings.get("columns"))

    def with_column_rule(self, name: str, rule: str | None, constant: str) -> Self:
        rules = {**self.settings.get("rules", {}), name: rule}
        values = {**self.settings.get("values", {}), name: constant * (rule == "constant")}
        return self.with_settings(
            rules={key: each for key, each in rules.items() if each},
            values={key: each for key, each in values.items() if each != ""},
        )
