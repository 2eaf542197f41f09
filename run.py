"""Sets Stepglass up in `.venv` beside this file, then opens it or tests it.

python3 run.py [FILE...]       open the window
python3 run.py test [ARG...]   run the tests
python3 run.py package SYSTEM  make the installers for windows, linux or macos
python3 run.py check SYSTEM    install them, try them and remove them
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {
    "test": ["-m", "pytest"],
    "package": ["packaging/build.py"],
    "check": ["packaging/check.py"],
}

# What Qt's wheel expects of the system, and the Debian or Ubuntu package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


FONTS = {":lang=zh-cn": "fonts-droid-fallback", ":charset=1f408": "fonts-noto-color-emoji"}


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def lacks_font(pattern: str) -> bool:
    if shutil.which("fc-list") is None:
        return False
    return not subprocess.run(["fc-list", pattern], capture_output=True, check=False).stdout


def install_system_packages() -> None:
    missing = [package for library, package in QT_LIBRARIES.items() if not has_library(library)]
    if not any(Path("/usr/share/fonts").glob("*/*")):
        missing.append("fonts-dejavu-core")
    if find_spec("ensurepip") is None:
        missing.append("python{}.{}-venv".format(*sys.version_info))
    if missing or not os.geteuid():  # not worth a password of their own
        missing += [package for wanted, package in FONTS.items() if lacks_font(wanted)]
    if not missing:
        return
    if shutil.which("apt-get") is None:
        print("If the window does not open, install your system's", ", ".join(missing))
        return
    print("Installing what the window needs:", ", ".join(missing), flush=True)
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    subprocess.run([*apt, "update", "-qq"], check=False)  # one dead source must not stop the rest
    subprocess.run([*apt, "install", "-qqy", "--no-install-recommends", *missing], check=True)


def install_python_packages(for_tests: bool) -> None:
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    for_app_done, for_tests_done = (VENV / f"ready-{use}-{project}" for use in ("app", "tests"))
    if (for_tests_done if for_tests else for_app_done).exists():
        return
    print("Setting Stepglass up. This takes a minute or two, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    for arguments in (
        ["-m", "pip", "install", "--quiet", "--editable", ".[dev]" if for_tests else "."],
        ["-m", "compileall", "-q", "app", "engine", "resources"],
        ["-m", "engine.cli.prepare"],
    ):
        subprocess.run([PYTHON, *arguments], cwd=ROOT, check=True)
    for_app_done.touch()
    if for_tests:
        for_tests_done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Stepglass needs Python 3.11 or newer.")
    task = TASKS.get(arguments[0]) if arguments else None
    try:
        if sys.platform == "linux":
            install_system_packages()
        install_python_packages(for_tests=task is not None)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"Setting up failed: {error}")
    if task is not None:
        return subprocess.call([PYTHON, *task, *arguments[1:]], cwd=ROOT)
    # -P keeps a folder named "app" or "engine" in the current directory from being imported.
    return subprocess.call([PYTHON, "-P", "-m", "app", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
