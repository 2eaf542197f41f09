"""Cleaning a table by a list of actions. See docs/recipes.md."""

from engine.cleaning.actions import DropRepeats, FillGaps, Respell, TreatOutliers, TreatStrays
from engine.cleaning.exporting import export
from engine.cleaning.recipe import Recipe, load_recipe, replay, save_recipe
from engine.cleaning.rules import FillRule, OutlierRule

__all__ = [
    "DropRepeats",
    "FillGaps",
    "FillRule",
    "OutlierRule",
    "Recipe",
    "Respell",
    "TreatOutliers",
    "TreatStrays",
    "export",
    "load_recipe",
    "replay",
    "save_recipe",
]
