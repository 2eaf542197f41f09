"""A lesson from a stranger, with any values in it, gives a picture or a plain message."""

import json
import random
import zipfile

from app.shell import dialogs
from engine.core.workspace import save_whole
from tests.app.test_contract import PAGES
from tests.fuzzing import rounds

ODD_VALUES = [
    *(0, -1, 1, 2, 7, 10**6, 2**31, 10**30, 0.5, -1e300, True, None),
    *("", "nothing", "<b>", "../../x", [], [0], [5, 10**6], [1, 2, 3], [9, 9, 0, 0], [[0, 0]]),
    *(
        [["a", "b"]],
        ["a", "b"],
        {},
        {"a": 1},
        {"a": "b"},
        {"$input": "x.csv", "member": "inputs/0"},
    ),
]


def places_in(value):
    """Each container in it with a key, but only the start of a long list."""
    keys = value if isinstance(value, dict) else range(min(len(value), 2))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def test_any_values_in_a_lesson(user, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Answer.Discard)
    rng, window, opened = random.Random(0), user.window, 0
    count = rounds(12)
    for number, (tab, page) in enumerate(rng.sample(PAGES, min(count // 4, len(PAGES)))):
        window.workspace.new()
        user.go_to(tab, page)
        window.add_moment()
        save_whole(sound := tmp_path / "sound.stepglass", window.workspace.lecture_state())
        with zipfile.ZipFile(sound) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        text = members.pop("workspace.json")
        for _ in range(max(count // len(PAGES), 4)):
            index = json.loads(text)
            (scene,) = index["state"]["lesson"]["scenes"]
            within = scene[rng.choice(["document", "selection"])] if rng.random() < 0.9 else scene
            container, key = rng.choice(list(places_in(within)))
            container[key] = rng.choice(ODD_VALUES)
            with zipfile.ZipFile(path := tmp_path / f"{number}.stepglass", "w") as archive:
                for name, content in (members | {"workspace.json": json.dumps(index)}).items():
                    archive.writestr(name, content)
            window.banner.dismiss()
            window.open_paths([path])
            user.settle()
            window.grab()
            assert not user.mishaps, (page, key, container[key], user.mishaps[0])
            assert user.banner or user.caption
            opened += not user.banner
    assert opened
