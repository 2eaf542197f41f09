"""The three systems that installers are made for, and where things are kept while making them."""

import sys
from dataclasses import dataclass
from pathlib import Path

from engine import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
FILES = HERE / "files"
BUILD = ROOT / "build"
DIST = ROOT / "dist"

_LINES = (HERE / "pins.txt").read_text("utf-8").splitlines()
PINS = dict(line.split("==") for line in _LINES if not line.startswith("#"))
PYTHON = PINS["python"].rpartition(".")[0]
OLDEST_GLIBC, OLDEST_MACOS = "2.34", "14.0"

COMMANDS = {"stepglass": "app", "stepglass-cli": "engine.cli"}
# Ignore the user's own Python settings, write nothing in the installation, and print any letter.
ISOLATED = "-I -B -X utf8 -m"


@dataclass(frozen=True)
class Target:
    name: str
    sys_platform: str
    conda_platform: str
    wheel_platform: str
    processor: str  # the shipped kernels are compiled for it
    endings: tuple[str, ...]  # of the files that users download
    most_megabytes: int = 250
    python: str = f"bin/python{PYTHON}"
    library: str = f"lib/python{PYTHON}"

    @property
    def is_native(self) -> bool:
        return self.sys_platform == sys.platform

    @property
    def folder(self) -> Path:
        return BUILD / self.name

    @property
    def runtime(self) -> Path:
        """Python with Stepglass and its libraries. An installer is a wrapping around it."""
        return self.folder / "runtime"

    @property
    def packages(self) -> Path:
        return self.runtime / self.library / "site-packages"

    @property
    def downloads(self) -> list[Path]:
        return [DIST / f"stepglass-{__version__}-{ending}" for ending in self.endings]


LINUX = Target(
    "linux",
    "linux",
    "linux-64",
    f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    "x86-64-v3",
    ("linux-amd64.deb", "linux-amd64.tar.xz"),
)
WINDOWS = Target(
    "windows",
    "win32",
    "win-64",
    "x86_64-pc-windows-msvc",
    "x86-64-v3",
    ("windows-setup.exe",),
    most_megabytes=200,
    python="python.exe",
    library="Lib",
)
MACOS = Target(
    "macos",
    "darwin",
    "osx-arm64",
    "aarch64-apple-darwin",
    "apple-m1",
    ("macos-arm64.zip",),
    most_megabytes=300,  # a zip packs less tightly, but Apple's notary takes no tar
)
TARGETS = {target.name: target for target in (WINDOWS, LINUX, MACOS)}


def launchers(python: str) -> dict[str, str]:
    """Shell scripts for Linux and macOS. `python` is counted from the scripts' own folder."""
    start = f'#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/{python}" {ISOLATED}'
    return {name: f'{start} {module} "$@"\n' for name, module in COMMANDS.items()}
