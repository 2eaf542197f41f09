"""Two things that surprise people: trees are unstable, and monotone transforms change them."""

from engine.trees.bands import Bands, transform_bands
from engine.trees.resampling import Resamples, resample
from engine.trees.transforms import TRANSFORMS

__all__ = ["TRANSFORMS", "Bands", "Resamples", "resample", "transform_bands"]
