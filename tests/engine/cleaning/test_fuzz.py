"""A damaged recipe is replayed as far as it goes, or is refused in plain words."""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from engine.cleaning import FillRule, OutlierRule, export, load_recipe, replay, save_recipe
from engine.core.errors import StepglassError
from engine.core.sources import Source, sample_source
from tests.fuzzing import damaged, refused_under_cap, rounds

SOUND = Path(__file__).with_name("version-1.recipe").read_bytes()
TABLE = sample_source("check-ups.csv")
ODD_VALUES = (
    *(None, True, 0, -1, 1, 2, 3, 0.5, 1e-300, 1e300, 10**30, float("nan"), float("inf")),
    *(
        "",
        "x",
        "Age",
        "*",
        "^.*$",
        "\ud800",
        "\0",
        "hex",
        "utf-16",
        "1e999",
        "edit",
        "clip",
        "drop",
    ),
    *([], ["Age"], ["Age", "Age"], [""], [[]], {}, {"Age": "constant"}, {"Age": None}),
    {"$table": "a.csv", "base64": "QWdlCjEKMgozCjQK"},
)


def places(tree):
    for key in range(len(tree)) if isinstance(tree, list) else tree:
        yield tree, key
        if isinstance(tree[key], list | dict):
            yield from places(tree[key])


def restructured(count, seed=0):
    """Sound JSON, with any method and odd values anywhere."""
    rng = random.Random(seed)
    for _ in range(count):
        recipe = json.loads(SOUND)
        actions = recipe["actions"]
        for at, kind in ((3, OutlierRule), (5, FillRule)):
            method = rng.choice(list(kind.defaults))
            actions[at]["rule"] |= {"method": method, "settings": kind.defaults[method].as_state()}
        actions[4]["enabled"] = True
        actions.append({"kind": "paste", "pick": actions[0]["picks"][0], "texts": [["170"]]})
        recipe["actions"] = rng.sample(actions, 2)
        for holder, key in rng.sample(list(places(recipe)), rng.randint(1, 2)):
            holder[key] = rng.choice(ODD_VALUES)
        yield json.dumps(recipe).encode()


FILES = {"bytes": lambda count: damaged(SOUND, count), "values": restructured}


def use(source, folder, suffix):
    with suppress(StepglassError):
        recipe = load_recipe(source)
        save_recipe(recipe, folder / "again.recipe")
        sheet = replay(recipe, TABLE)
        for outcome in sheet.outcomes:
            " ".join(map(str, (outcome.title, outcome.summary, *outcome.skipped))).encode()
        export(sheet, folder / f"out{suffix}")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_recipe(name, tmp_path):
    for at, content in enumerate(FILES[name](rounds(10))):
        use(Source(name, content), tmp_path, (".csv", ".xlsx", ".parquet", ".html")[at % 4])


@pytest.mark.skipif(sys.platform != "linux", reason="the cap needs /proc")
def test_refused_under_a_cap(tmp_path):
    deep, long, large = (tmp_path / name for name in ("deep", "long", "large"))
    deep.write_text('{"actions":' * 10**6)
    long.write_text(json.dumps(json.loads(SOUND) | {"actions": [{"kind": "strays"}] * 10**5}))
    with large.open("wb") as stream:
        stream.truncate(2**28)
    refused_under_cap(
        "from engine.cleaning import load_recipe", "load_recipe(path)", [deep, long, large]
    )
