"""Unpacks, uses, replaces and removes the app. On another system it can only be looked at."""

import os
import plistlib
import re
from pathlib import Path

from chores import announce, fresh, remove, run
from for_macos import binaries_in
from systems import System
from targets import MACOS
from trial import Trial, require


def check() -> None:
    mac = System()
    app = fresh(mac.home / "Программы 1") / "Stepglass.app"
    _unpack(app)
    _inspect(app / "Contents")
    if not MACOS.is_native:
        announce("This is not a Mac, so the app was not run")
        return
    commands = app / "Contents" / "MacOS"
    trial = Trial("check-macos", mac, [commands / "stepglass"], [commands / "stepglass-cli"])
    trial.use()
    run("codesign", "--verify", "--strict", app)  # using it must not have broken its seal
    announce("Upgrading and removing, as the Finder does")
    _unpack(app)
    trial.find_faces()
    remove([app])
    trial.require_own_files()


def _unpack(app: Path) -> None:
    remove([app])
    if MACOS.is_native:
        run("ditto", "-x", "-k", MACOS.downloads[0], app.parent)
    else:
        run("unzip", "-q", MACOS.downloads[0], "-d", app.parent)


def _inspect(contents: Path) -> None:
    facts = plistlib.loads((contents / "Info.plist").read_bytes())
    for name in (facts["CFBundleExecutable"], "python"):
        require(os.access(contents / "MacOS" / name, os.X_OK), f"“{name}” may be run")
    require((contents / "Resources" / facts["CFBundleIconFile"]).exists(), "the icon is there")
    present = {path.name for path in contents.rglob("*") if path.exists()}
    binaries = binaries_in(contents)
    missing = {(path.name, name) for path in binaries for name in _linked(path) - present}
    require(not missing, f"{len(binaries)} binaries have their libraries {missing or ''}")


def _linked(binary: Path) -> set[str]:
    """The libraries that it expects within the app. They are named near its start."""
    with binary.open("rb") as stream:
        start = stream.read(1 << 16)
    paths = re.findall(rb"@(?:rpath|loader_path)/[\w./+-]+(?:\.dylib|/Qt\w+)\0", start)
    return {Path(path.rstrip(b"\0").decode()).name for path in paths}
