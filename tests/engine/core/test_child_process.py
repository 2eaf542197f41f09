import math
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.core.child_process import run_in_child
from engine.core.errors import Cancelled, StepglassError
from engine.core.progress import Progress
from tests.samples import ROOT

IMPORTS = """
from engine.core.child_process import run_in_child
from engine.core.progress import Progress
"""


def script(tmp_path, text):
    (tmp_path / "script.py").write_text(IMPORTS + text)
    return subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        text=True,
    )


def test_large_values_go_both_ways_from_a_worker_thread():
    with ThreadPoolExecutor(1) as worker:
        job = worker.submit(run_in_child, bytes.upper, b"a" * 2**20, progress=Progress())
    assert job.result() == b"A" * 2**20


def test_printing_does_not_spoil_the_reply():
    assert run_in_child(os.write, 1, b"chatter", progress=Progress()) == 7


def test_errors_come_back_and_a_crash_is_explained():
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        run_in_child(math.sqrt, -1, progress=Progress())
    with pytest.raises(StepglassError, match="stopped early"):
        run_in_child(os._exit, 3, progress=Progress())


@pytest.mark.parametrize("delay", [0.005, 0.3])
def test_cancel_ends_the_child_at_once(delay, monkeypatch):
    children, start, progress = [], subprocess.Popen, Progress()

    def watched(*arguments, **options):
        children.append(start(*arguments, **options))
        threading.Timer(delay, progress.cancel).start()
        children.append(time.monotonic())
        return children[0]

    monkeypatch.setattr(subprocess, "Popen", watched)
    with pytest.raises(Cancelled):
        run_in_child(exec, "while True: pass" + " " * 2**20, progress=progress)
    child, began = children
    assert time.monotonic() - began < delay + 0.5
    assert child.returncode is not None and child.stdin.closed and child.stdout.closed


def test_a_script_needs_no_main_guard(tmp_path):
    parent = script(tmp_path, "print('once')\nprint(run_in_child(abs, -2, progress=Progress()))")
    assert parent.communicate(timeout=30) == ("once\n2\n", "")


def test_the_child_ends_with_a_killed_parent(tmp_path):
    work = "import os, time; os.write(2, b'begun' + os.linesep.encode()); time.sleep(20)"
    parent = script(tmp_path, f"run_in_child(exec, {work!r}, progress=Progress())")
    assert parent.stderr.readline() == "begun\n"
    parent.kill()
    # The child shares this pipe, so it closes only once both have gone.
    assert parent.communicate(timeout=5) == ("", "")
