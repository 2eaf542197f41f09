"""The rolling backtest against skforecast's, with the same ridge regression and one thread each.

Needs skforecast (tried with 0.26.0), which brings pandas and Optuna and is no dependency of
Stepglass. To keep it out of the environment, install it into a folder of its own:

    pip install --no-deps --target DIR skforecast "pandas<3" python-dateutil pytz tzdata \\
        optuna alembic colorlog Mako MarkupSafe SQLAlchemy
    PYTHONPATH=DIR python -m benchmarks.lab_forecast
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.timing import processor_seconds
from engine.labs.forecast.backtest import backtest, rolling_cuts
from engine.labs.forecast.rows import Design, History

DESIGN, BACKTESTS, REPEATS = Design(lags=14, horizon=7), 20, 3


def made_up(days: int) -> History:
    random = np.random.default_rng(0)
    offer = 1.0 * (random.random(days) < 0.15)
    mood = np.convolve(random.normal(size=days), 0.9 ** np.arange(50))[:days]
    values = 100 + 10 * np.sin(2 * np.pi * np.arange(days) / 7) + 20 * offer + 3 * mood
    return History(values[None], offer[None, :, None])


def rival(history: History, cuts: list[int], strategy: str) -> Callable[[], np.ndarray]:
    """Like ours, it scales by the past and fits anew at each cut."""
    import pandas as pd
    from skforecast.direct import ForecasterDirect
    from skforecast.model_selection import TimeSeriesFold, backtesting_forecaster
    from skforecast.recursive import ForecasterRecursive

    days = pd.date_range("2000-01-01", periods=history.values.shape[1])
    series, factors = pd.Series(history.values[0], days, name="y"), None
    shared = {"estimator": Ridge(alpha=1), "lags": DESIGN.lags, "transformer_y": StandardScaler()}
    if strategy == "direct":
        factors = pd.DataFrame(history.factors[0], days, ["offer"])
        model = ForecasterDirect(
            steps=DESIGN.horizon, transformer_exog=StandardScaler(), n_jobs=1, **shared
        )
    else:
        model = ForecasterRecursive(**shared)
    folds = TimeSeriesFold(
        steps=DESIGN.horizon, initial_train_size=cuts[0], refit=True, fixed_train_size=False
    )
    quietly = {"n_jobs": 1, "show_progress": False, "suppress_warnings": True}
    run = partial(backtesting_forecaster, model, series, folds, "mean_absolute_error", **quietly)
    return lambda: run(exog=factors)[1]["pred"].to_numpy()


def main() -> None:
    print(
        f"{BACKTESTS} backtests, {DESIGN.lags} lags, {DESIGN.horizon} steps; "
        f"one thread, processor time, best of {REPEATS}"
    )
    print(f"{'':24}{'ours':>11}{'skforecast':>11}{'ratio':>8}  largest difference")
    for days in (365, 3650):
        history, cuts = made_up(days), rolling_cuts(days, DESIGN.horizon, BACKTESTS)
        for strategy in ("recursive", "direct"):
            ours = partial(backtest, history, cuts, DESIGN, strategy)
            theirs = rival(history, cuts, strategy)
            apart = np.abs(ours().ravel() - theirs()).max()
            assert apart < 1e-6, apart
            own, other = np.min(
                [(processor_seconds(ours), processor_seconds(theirs)) for _ in range(REPEATS)],
                axis=0,
            )
            title, ratio = f"{strategy}, {days:,} days", other / own
            print(f"{title:24}{own * 1e3:8.1f} ms{other * 1e3:8.1f} ms{ratio:7.1f}×  {apart:.0e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
