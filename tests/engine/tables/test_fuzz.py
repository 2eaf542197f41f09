"""Damaged files give a table that can be cleaned and exported, or a plain message."""

import random
from contextlib import suppress

import pytest

from engine.cleaning import (
    DropRepeats,
    FillGaps,
    FillRule,
    Recipe,
    Respell,
    TreatOutliers,
    TreatStrays,
    export,
    replay,
)
from engine.cli.table import print_frame
from engine.core.errors import StepglassError
from engine.core.sources import Source
from engine.tables.suspicions import suspected_gap_codes
from tests.engine.tables import sound_files as sound
from tests.fuzzing import damaged, rounds

FIX_ALL = Recipe(
    actions=(
        Respell(),
        DropRepeats(),
        TreatStrays(cautious=True),
        TreatOutliers(),
        FillGaps(rule=FillRule(method="mode")),
    )
)


def damaged_within(archive, count, seed=0):
    """The zip stays sound, so that the fault reaches the XML in it."""
    parts, rng = sound.parts_of(archive), random.Random(seed)
    names = [name for name in parts if not name.startswith(("docProps", "xl/theme"))]
    for _ in range(count):
        name = rng.choice(
            names + [each for each in names if "sheet" in each or "content" in each] * 5
        )
        yield sound.zipped(parts | {name: next(damaged(parts[name], 1, rng.random()))})


def overwritten(content, count, seed=0):
    """The length stays, so that the offsets in a binary file still lead somewhere."""
    rng = random.Random(seed)
    used = [at for at, byte in enumerate(content) if byte not in b"\0 \xff"]
    for _ in range(count):
        copy = bytearray(content)
        for at in rng.sample(used, rng.randint(1, 3)):
            copy[at : at + 4] = (
                rng.choice([b"\0", b"\xff\xff\xff\x7f", rng.randbytes(1)])
                + content[at + 1 : at + 4]
            )[:4]
        yield bytes(copy)


FILES = {
    "a.csv": lambda count: damaged(sound.CSV, count),
    "Pasted": lambda count: damaged(sound.PASTED, count),
    "a.arff": lambda count: damaged(sound.ARFF, count),
    "packed.xlsx": lambda count: overwritten(sound.xlsx(), count),
    "a.xlsx": lambda count: damaged_within(sound.xlsx(), count),
    "a.ods": lambda count: damaged_within(sound.ods(), count),
    "a.xls": lambda count: overwritten(sound.xls(), count),
    "a.parquet": lambda count: overwritten(sound.parquet("uncompressed"), count),
}


def use(source, folder, suffix):
    with suppress(StepglassError):
        sheet = replay(FIX_ALL, source)
        suspected_gap_codes(sheet.table)
        print_frame(sheet.live, as_json=False)
        export(sheet, folder / f"out{suffix}")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file(name, tmp_path):
    count = rounds(1 if name == "a.xls" else 4)  # each XLS file takes a process
    for at, content in enumerate(FILES[name](count)):
        use(Source(name, content), tmp_path, (".csv", ".xlsx", ".parquet", ".html")[at % 4])
