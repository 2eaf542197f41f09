"""Each lab on a user's file, and the two of their algorithms that have a peer."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import lab_embed, lab_forecast
from benchmarks.everything.case import Case, Run, on
from benchmarks.everything.detector import write_photo
from benchmarks.everything.files import Input, size_of
from benchmarks.everything.tokens import TEXT
from benchmarks.everything.trees import CLASSES, NUMBERS
from benchmarks.everything.visits import LabVisit
from engine.core.progress import Progress
from engine.core.sources import as_source
from engine.labs.catalogue import LABS
from engine.labs.embed.vectors import als_step
from engine.labs.forecast.backtest import backtest, rolling_cuts
from engine.labs.lab import Given

VECTOR_SIZE = 16


def write_series(path: Path, days: int) -> None:
    history = lab_forecast.made_up(days)
    day = pl.Series(np.arange(days)).cast(pl.Date)
    columns = {"day": day, "offer": history.factors[0, :, 0], "sales": history.values[0]}
    pl.DataFrame(columns).write_csv(path, float_precision=2)


def write_many_classes(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    classes = random.integers(40, size=rows)
    values = random.normal(size=(40, 20))[classes] + random.normal(size=(rows, 20))
    names = pl.Series([f"kind {each}" for each in classes])
    pl.DataFrame(values).with_columns(kind=names).write_csv(path, float_precision=4)


def write_log(path: Path, users: int) -> None:
    _, who, what, chosen, *_ = lab_embed.made_up(VECTOR_SIZE, users)
    pl.DataFrame({"user": who, "item": what}).filter(chosen > 0).write_csv(path)


SERIES = Input(write_series, ".csv", "days", 200, 1000)
LOG = Input(write_log, ".csv", "users", 50, 200)


def lab(title: str, name: str, key: str, files: Input, **settings: object) -> Case:
    own = next(each for each in LABS if each.name == name)
    settings |= next(slot for slot in own.slots if slot.key == key).settings

    def run(path: Path) -> None:
        given = Given({key: as_source(path)})
        lesson = own.run(given, own.settings.changed(**settings), Progress())
        lesson.frame(len(lesson) - 1)

    def set_up(path: Path) -> Run:
        if size_of(path) == files.small:
            run(files.file(path.parent, files.small + 1))
        return partial(run, path)

    visit = LabVisit(name, {name: settings}, key)
    return Case(f"Lab: {title}", files, set_up, window=visit, once=True)


def backtests(path: Path) -> tuple:
    days, design = size_of(path), lab_forecast.DESIGN
    return lab_forecast.made_up(days), rolling_cuts(days, design.horizon, 8)


def our_backtests(path: Path) -> Run:
    return partial(backtest, *backtests(path), lab_forecast.DESIGN, "direct")


def choices(path: Path) -> tuple:
    return lab_embed.made_up(VECTOR_SIZE, size_of(path))


# A lab takes a sample of a large input. Its largest size here is at or below that limit.
CASES = (
    lab("beam search", "beam", "text", replace(TEXT, small=10_000, usual=50_000)),
    lab("SVD of a photo", "svd", "photo", Input(write_photo, ".jpg", "pixels", 30_000, 500_000)),
    lab("PCA", "svd", "pca", replace(NUMBERS, usual=500)),
    lab("least squares", "svd", "fit", replace(NUMBERS, usual=500)),
    lab("forecast", "forecast", "series", SERIES),
    Case(
        "Forecast's 8 backtests",
        SERIES,
        our_backtests,
        peers={"skforecast": lambda path: lab_forecast.rival(*backtests(path), "direct")},
        one_thread=True,
    ),
    lab("noise", "variance", "table", replace(NUMBERS, small=100, usual=400)),
    lab("ranks", "ranks", "table", Input(write_many_classes, ".csv", "× 20", 200, 500)),
    lab("few positives", "few", "table", replace(CLASSES, small=100, usual=400)),
    lab("embeddings", "embed", "log", LOG),
    Case(
        "Embeddings' ALS step",
        LOG,
        on(choices, lambda given: als_step(*given)),
        peers={"scikit-learn": on(choices, lambda given: lab_embed.ridge_loop(*given))},
        one_thread=True,
    ),
    lab("rules", "rules", "table", replace(CLASSES, usual=2000)),
    lab("worth", "worth", "table", replace(CLASSES, usual=2000)),
)
