"""Rubin's rules: one estimate, with an honest standard error, from those of several fills."""

from dataclasses import dataclass

import numpy as np

from engine.imputation.cells import Numbers


@dataclass(frozen=True)
class Pooled:
    estimate: float
    standard_error: float
    within: float  # the variance that a table without gaps would leave
    between: float  # the variance of the estimates from fill to fill
    share_from_gaps: float  # of the total variance
    freedom: float  # Barnard and Rubin's degrees of freedom


def pool(estimates: Numbers, variances: Numbers, freedom: float = np.inf) -> Pooled:
    """At least two estimates. `freedom` is what each would have from a table without gaps."""
    copies = len(estimates)
    within, between = float(np.mean(variances)), float(np.var(estimates, ddof=1))
    from_gaps = (1 + 1 / copies) * between
    share = from_gaps / (within + from_gaps) if from_gaps else 0.0
    inverse = share**2 / (copies - 1)
    if np.isfinite(freedom) and share < 1:
        inverse += (freedom + 3) / ((freedom + 1) * freedom * (1 - share))
    error, pooled_freedom = (within + from_gaps) ** 0.5, 1 / inverse if inverse else np.inf
    return Pooled(float(np.mean(estimates)), error, within, between, share, pooled_freedom)
