"""Removes what Stepglass never loads: tests, headers, tools, and most of Qt."""

import re
from pathlib import Path

from chores import remove
from targets import ROOT, Target

_OF_PYTHON = (
    *("include", "libs", "man", "ssl", "etc", "compiler_compat", "Library", "Scripts", "Tools"),
    *("share/man", "share/doc", "lib/pkgconfig", "lib/cmake", "lib/*.a", "lib/libxcb*"),
    *("lib/libpython*", "*.pdb", "DLLs/_test*", "DLLs/_tkinter*", "DLLs/_sqlite*"),
    *("share/info", "lib/python3.1"),  # the link is for tools that read 3.12 as 3.1
)
_OF_ITS_LIBRARY = (
    *("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "venv", "lib2to3", "pydoc_data"),
    *("sqlite3", "curses", "config-*", "lib-dynload/_test*", "lib-dynload/_tkinter*"),
    *("lib-dynload/_sqlite*", "lib-dynload/_curses*", "lib-dynload/readline*"),
    *("lib-dynload/nis.*", "lib-dynload/_crypt.*", "**/__pycache__"),
)
_OF_THE_WHEELS = (
    *("bin", ".lock", "*/**/tests", "pyqtgraph/examples", "numpy/_core/include"),
    *("**/*.pyx", "**/*.pxd", "**/*.lib", "**/*.a", "**/*.h", "**/*.c", "**/*.cpp", "**/*.pyi"),
    "*.dist-info/direct_url.json",  # it names the folder of the build
    "*.dist-info/uv_*.json",
)

_QT_FOR_PYQTGRAPH = {"QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest"}
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)|imageformats/(?!.*pdf)|iconengines/"
    r"|platforminputcontexts/(?!.*keyboard)|platformthemes/|wayland-(decoration|shell)"
)
_QT_KEPT_AS_IT_IS = (
    *("*.py", "support", "*pyside6.abi3*.dll", "libpyside6.abi3*"),
    *("**/translations/qtbase_*", "Qt/lib/libxcb*"),
)
_LIBRARY_NAME = re.compile(rb"\b[\w+-][\w.+-]{2,50}\.(?:dll|so\.\d+|framework)\b")


def prune(target: Target) -> None:
    for folder, patterns in (
        (target.runtime, _OF_PYTHON),
        (target.runtime / target.library, _OF_ITS_LIBRARY),
        (target.packages, _OF_THE_WHEELS),
    ):
        remove(path for pattern in patterns for path in folder.glob(pattern))
    remove(set(target.runtime.glob("bin/*")) - {target.runtime / target.python})
    prune_qt(target.packages / "PySide6", qt_modules_of(ROOT / "app") | _QT_FOR_PYQTGRAPH)


def qt_modules_of(package: Path) -> set[str]:
    sources = "".join(path.read_text("utf-8") for path in package.rglob("*.py"))
    return set(re.findall(r"PySide6\.(Qt\w+)", sources))


def prune_qt(pyside: Path, modules: set[str]) -> None:
    """Keeps these modules, the desktop's plugins, and every library that they are linked to."""
    files = [path for path in pyside.rglob("*") if path.is_file()]
    used = {path for name in modules for path in pyside.glob(f"{name}.*")}
    used |= {path for path in files if _QT_PLUGINS.search(path.relative_to(pyside).as_posix())}
    libraries = [*pyside.glob("*.dll"), *pyside.glob("Qt/lib/*")]
    kept = _with_linked(used, {path.name.lower(): path for path in libraries})
    kept |= {path for pattern in _QT_KEPT_AS_IT_IS for path in pyside.glob(pattern)}
    remove(path for path in files if kept.isdisjoint([path, *path.parents]))
    for folder in sorted(pyside.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _with_linked(used: set[Path], libraries: dict[str, Path]) -> set[Path]:
    """On each of the systems, a binary holds the names of its libraries as plain text."""
    kept, unread = set(used), list(used)
    while unread:
        path = unread.pop()
        for file in filter(Path.is_file, [path, *path.rglob("*")]):  # a framework is a folder
            names = {name.decode().lower() for name in _LIBRARY_NAME.findall(file.read_bytes())}
            found = {libraries[name] for name in names & libraries.keys()} - kept
            kept |= found
            unread += found
    return kept
