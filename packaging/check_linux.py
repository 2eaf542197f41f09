"""Installs, uses, upgrades and removes the .deb in a clean Debian; then runs the archive."""

from pathlib import Path

from chores import announce, fresh, remove, run, write
from engine import __version__
from systems import Debian
from targets import LINUX
from trial import Trial, require

_DROPPED = "opt/stepglass/runtime/share"  # a folder that the make-believe next version lacks
_BUNDLED = ("libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1")


def check() -> None:
    deb, archive = LINUX.downloads
    debian = Debian()
    install = ("apt-get", "install", "--yes", "--no-install-recommends")
    announce("Installing the .deb, with no more than it depends on")
    debian.administer(*install, deb)
    trial = Trial("check-linux", debian, ["stepglass"], ["stepglass-cli"])
    trial.use()

    debian.administer(*install, "desktop-file-utils", "shared-mime-info", "libglib2.0-bin")
    debian.run("desktop-file-validate", "/usr/share/applications/stepglass.desktop")
    kind = debian.run("gio", "info", next(trial.documents.glob("*.stepglass")))
    require("application/x-stepglass" in kind, "the desktop knows a workspace")
    opener = debian.run("gio", "mime", "application/x-stepglass")
    require("stepglass.desktop" in opener, "and opens it with Stepglass")

    announce("Upgrading")
    debian.administer(*install, _next_version(deb))
    require(not debian.at(_DROPPED).exists(), "what the new version lacks is gone")
    trial.find_faces()

    announce("Removing")
    debian.administer("apt-get", "remove", "--yes", "stepglass")
    left = [path for top in ("opt", "usr") for path in debian.at(top).rglob("*stepglass*")]
    require(not left, f"nothing of the program is left {left or ''}")
    trial.require_own_files()

    announce("Unpacking the portable archive, where the libraries that it brings are missing")
    debian.administer("apt-get", "remove", "--yes", *_BUNDLED)
    folder = fresh(debian.home / "Флешка 1")
    run("tar", "--extract", "--file", archive, "--directory", folder)
    commands = [folder / "stepglass" / name for name in ("stepglass", "stepglass-cli")]
    Trial("check-portable", debian, commands[:1], commands[1:]).use()


def _next_version(deb: Path) -> Path:
    tree, newer = LINUX.folder / "next", LINUX.folder / "next.deb"
    remove([tree])
    run("dpkg-deb", "--raw-extract", deb, tree)
    control = tree / "DEBIAN" / "control"
    write(control, control.read_text("utf-8").replace(__version__, f"{__version__}+1"))
    remove([tree / _DROPPED])
    run("dpkg-deb", "-Znone", "--build", tree, newer)
    return newer
