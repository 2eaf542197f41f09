"""Installs, uses, upgrades and removes setup.exe: on Windows itself, or else under Wine."""

import time
from collections.abc import Callable
from pathlib import Path

from chores import announce, write
from engine import __version__
from systems import System, system_that_runs
from targets import WINDOWS
from trial import Trial, require

_LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall"
_CLASSES = r"HKCU\Software\Classes"


def check() -> None:
    windows = system_that_runs(WINDOWS)
    assert windows is not None
    (setup,) = WINDOWS.downloads
    local = _folder(windows, "LOCALAPPDATA")
    program = local / "Programs" / "Stepglass"
    shortcut = _folder(windows, "APPDATA") / "Microsoft/Windows/Start Menu/Programs/Stepglass.lnk"

    def registered(key: str) -> str:
        return windows.run("reg", "query", key, "/s")

    announce("Installing")
    windows.run(setup, "/S")
    require(b"pythonw.exe" in shortcut.read_bytes(), "the Start menu's entry opens no console")
    require(__version__ in registered(rf"{_LISTING}\Stepglass"), "Windows lists the program")
    require("Stepglass.Workspace" in registered(rf"{_CLASSES}\.stepglass"), "and its file type")
    require('pythonw.exe" ' in registered(rf"{_CLASSES}\Stepglass.Workspace"), "and how to open it")
    window, terminal = (program / "bin" / f"{name}.cmd" for name in ("stepglass", "stepglass-cli"))
    trial = Trial("check-windows", windows, [window], [terminal])
    trial.use()

    announce("Upgrading")
    outdated, own = program / "runtime" / "outdated.py", program / "my notes.txt"
    preferences = local / "Stepglass" / "preferences.json"
    for path in (outdated, own, preferences):
        if not path.exists():
            write(path, "{}")
    windows.run("reg", "add", rf"{_LISTING}\Stepglass", "/v", "DisplayVersion", "/d", "0.0.1", "/f")
    windows.run(setup, "/S")
    require(not outdated.exists(), "what the new version lacks is gone")
    require(__version__ in registered(rf"{_LISTING}\Stepglass"), "the new version is listed")
    trial.find_faces()

    announce("Removing")
    windows.run(program / "uninstall.exe", "/S")
    _wait_until(lambda: "Stepglass" not in registered(_LISTING))  # it goes on as a copy of itself
    require("Stepglass" not in registered(_LISTING), "it is no longer listed")
    require(list(program.iterdir()) == [own], "only the user's own file is left in its folder")
    require(not shortcut.exists(), "the Start menu's entry is gone")
    require(preferences.exists(), "the preferences are still there")
    trial.require_own_files()


def _folder(windows: System, variable: str) -> Path:
    return windows.at(windows.run("cmd", "/c", f"echo %{variable}%").strip())


def _wait_until(done: Callable[[], bool], seconds: int = 120) -> None:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:
        time.sleep(1)
