"""A window that saves, autosaves, exports or trains without end, until somebody kills it.

It prints a line for each piece of work that has reached the disk.
"""

import sys
import time
from itertools import count
from pathlib import Path

from app.shell import autosave, dialogs
from app.shell.application import create_application
from app.shell.window import MainWindow
from engine.core import workspace


def wait_for(condition):
    while application.processEvents() or not condition():
        time.sleep(0.001)


def open_in(tab, *paths):
    window.show_tab(tab)
    wait_for(lambda: window.bench is not None)
    window.open_paths(paths)
    wait_for(lambda: window.bench.settled)
    return window.bench


def autosave_and_tell(path, state, progress):
    workspace.save_workspace(path, state, progress)
    document = state["tabs"].get("detector", {}).get("document")
    if activity == "autosave":
        print(document["settings"]["min_size"] or 0, flush=True)
    elif activity == "train" and document["trained"]:
        print(1, flush=True)


def edit_and_save():
    bench = open_in("detector", folder / "photo.jpg")
    for size in count(100):
        bench.edit("Size", settings=bench.document.settings.changed(min_size=size))
        if activity == "save":
            window.workspace.save()
            wait_for(lambda: window.workspace.settled)
            print(size, flush=True)
        wait_for(lambda: bench.settled)


def export():
    bench = open_in("tables", folder / "table.csv")
    while True:
        for each in bench.exports():
            each.start()
            wait_for(lambda: bench.settled)
        print(0, flush=True)


def train():
    bench = open_in("detector")
    bench.turn_to("train")
    wait_for(lambda: bench.settled)
    bench.edit("Stages", train_settings=bench.document.train_settings.changed(stages=20))
    wait_for(lambda: bench.settled)
    bench.coach.start()
    wait_for(lambda: False)


if __name__ == "__main__":
    activity, folder = sys.argv[1], Path(sys.argv[2])
    autosave.DELAY_MS, autosave.save_workspace = 1, autosave_and_tell
    autosave.Autosave._pace = lambda *_: None
    dialogs.ask_where_to_save = lambda _, __, ___, kinds: (
        folder / "out" / f"work{next(iter(kinds.values()))}"
    )
    application, window = create_application(), MainWindow()
    window.show()
    {"export": export, "train": train}.get(activity, edit_and_save)()
