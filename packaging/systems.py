"""Where a built program is run: on this computer, in a clean Debian, or under Wine in that."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from chores import Word, announce, remove, run
from targets import BUILD, DIST, FILES, WINDOWS, Target

_SUITE = "trixie"  # Debian 13: the Wine of Debian 12 runs neither Qt 6 nor numba
_USER = "student"
_WINE = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase=n,b",
}


class System:
    """This computer."""

    home = BUILD / "home"  # a folder that its user may fill

    def run(self, *command: Word, env: Mapping[str, str] | None = None) -> str:
        """As an ordinary user. A `Path` among the words is spelled as the system knows it."""
        return run(*command, env=env)

    def administer(self, *command: Word) -> str:
        return run(*(["sudo"] if os.geteuid() else []), *command)

    def at(self, path: str) -> Path:
        """Where this script finds one of the system's own files."""
        return Path(path)

    def spell(self, path: Path) -> str:
        return str(path)


class Debian(System):
    """A minimal Debian with nothing else in it. Its user has no network."""

    def __init__(self, name: str = "debian") -> None:
        if os.geteuid():
            sys.exit("This step makes a Debian chroot, so it must be run as root.")
        self.root = BUILD / name
        self.home = self.root / "home" / _USER
        base = BUILD / "debian-base"
        if not (base / "ready").exists():
            announce("Fetching a minimal Debian")
            remove([base])
            run("debootstrap", "--variant=minbase", _SUITE, base)
            (base / "ready").touch()
        remove([self.root])
        run("cp", "--archive", base, self.root)
        self.administer("useradd", "--create-home", _USER)
        self.administer("apt-get", "update")

    def run(self, *command: Word, env: Mapping[str, str] | None = None) -> str:
        settings = {"HOME": f"/home/{_USER}", "DISPLAY": os.environ["DISPLAY"], **(env or {})}
        run("chown", "--recursive", "--reference", self.home, self.home)  # this script adds files
        as_user = ["setpriv", "--reuid", _USER, "--regid", _USER, "--clear-groups"]
        as_user += ["--pdeathsig", "keep"]  # or a program that hangs would outlive its check
        return self._enter(["--net"], settings, *as_user, *command)

    def administer(self, *command: Word) -> str:
        return self._enter([], {"DEBIAN_FRONTEND": "noninteractive"}, *command)

    def at(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def spell(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return f"/{path.relative_to(self.root)}"
        return f"/mnt/{path.relative_to(DIST.parent)}"

    def _enter(self, apart: list[str], settings: Mapping[str, str], *command: Word) -> str:
        return run(
            *("unshare", "--mount", "--pid", "--fork", "--kill-child", *apart),
            *("sh", FILES / "enter-debian.sh", self.root, BUILD, DIST),
            *("env", "-i", "PATH=/usr/bin:/usr/sbin", "LANG=C.UTF-8"),
            *(f"{name}={value}" for name, value in settings.items()),
            *(Debian.spell(self, word) if isinstance(word, Path) else word for word in command),
        )


class Wine(Debian):
    """A new Windows account, as far as Wine can play one."""

    def __init__(self) -> None:
        super().__init__("wine")
        announce("Installing Wine")
        packages = ("wine", "wine64", "fonts-wine", "fonts-dejavu-core", "fonts-liberation")
        self.administer("apt-get", "install", "--yes", "--no-install-recommends", *packages)
        self.run("wineboot", "--init")

    def run(self, *command: Word, env: Mapping[str, str] | None = None) -> str:
        words = (self.spell(word) if isinstance(word, Path) else word for word in command)
        # Wine's server writes the registry as it ends. Python cannot use the pipes of a shell.
        script = 'wine "$@" 2>&1 </dev/null; code=$?; wineserver --wait; exit $code'
        return super().run("sh", "-c", script, "sh", *words, env={**_WINE, **(env or {})})

    def at(self, path: str) -> Path:
        return self._drive / path.removeprefix("C:\\").replace("\\", "/")

    def spell(self, path: Path) -> str:
        if path.is_relative_to(self._drive):
            return f"C:/{path.relative_to(self._drive)}".replace("/", "\\")
        return f"Z:{super().spell(path)}".replace("/", "\\")

    @property
    def _drive(self) -> Path:
        return self.home / ".wine" / "drive_c"


def system_that_runs(target: Target) -> System | None:
    if target.is_native:
        return System()
    return Wine() if target is WINDOWS and sys.platform == "linux" else None


@contextmanager
def virtual_screen() -> Iterator[None]:
    """On Linux, so that a build or a check needs no desktop and disturbs none."""
    if sys.platform != "linux":
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        assert screen.stdout is not None
        os.environ["DISPLAY"] = f":{int(screen.stdout.readline())}"
        os.environ.pop("WAYLAND_DISPLAY", None)
        try:
            yield
        finally:
            screen.terminate()
