"""Wraps the runtime as a .deb and as a portable archive."""

import runpy
import shutil
from pathlib import Path

from artwork import ICON, icon
from chores import fresh, link_tree, run, size_of, write
from engine import __version__
from targets import FILES, LINUX, OLDEST_GLIBC, ROOT, launchers


def wrap() -> None:
    deb, archive = LINUX.downloads
    portable = fresh(LINUX.folder / "portable") / "stepglass"
    link_tree(LINUX.runtime, portable / "runtime")
    for name, script in launchers(f"runtime/{LINUX.python}").items():
        write(portable / name, script, executable=True)
    run(
        *("tar", "--create", "--file", archive, "--use-compress-program", "xz --threads=0"),
        *("--owner=0", "--group=0", "--sort=name", "--directory", portable.parent, portable.name),
    )
    root = fresh(LINUX.folder / "deb")
    link_tree(portable, root / "opt" / "stepglass")
    _add_to_desktop(root / "usr")
    write(root / "DEBIAN" / "control", _control(size_of(root)))
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, deb)


def _add_to_desktop(usr: Path) -> None:
    (usr / "bin").mkdir(parents=True)
    for name in launchers(""):
        (usr / "bin" / name).symlink_to(f"/opt/stepglass/{name}")
    for source, place in {
        FILES / "stepglass.desktop": "applications/stepglass.desktop",
        FILES / "file-type.xml": "mime/packages/stepglass.xml",
        ICON: "icons/hicolor/scalable/apps/stepglass.svg",
        ROOT / "LICENSE": "doc/stepglass/copyright",
    }.items():
        (usr / "share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, usr / "share" / place)
    for side in (48, 256):
        folder = fresh(usr / f"share/icons/hicolor/{side}x{side}/apps")
        icon(side).save(folder / "stepglass.png")


def _control(size: int) -> str:
    setup = runpy.run_path(str(ROOT / "run.py"))  # it installs the same system packages
    return (
        (FILES / "control")
        .read_text("utf-8")
        .format(
            version=__version__,
            kilobytes=size // 1024,
            glibc=OLDEST_GLIBC,
            libraries=", ".join(setup["QT_LIBRARIES"].values()),
            fonts=", ".join(setup["FONTS"].values()),
        )
    )
