"""Python for any of the systems, from conda-forge."""

import json
import shutil
from pathlib import Path

from chores import remove, run
from targets import BUILD, LINUX, OLDEST_MACOS, PINS, WINDOWS, Target

# Python's package asks for these, but nothing in Stepglass loads them.
_UNUSED = {
    *("ca-certificates", "pip", "setuptools", "wheel", "packaging", "ld_impl_linux-64", "zstd"),
    *("tk", "ncurses", "readline", "libsqlite", "libnsl", "libxcrypt"),
    *("libgcc", "libgcc-ng", "libgomp", "_openmp_mutex", "vc"),
    *("libxcb", "xorg-libxau", "xorg-libxdmcp", "pthread-stubs"),
}
# Qt needs these, and many desktops lack them. Without them the portable archive would not start.
_X11_HELPERS = ("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm")


def unpack_python(target: Target, prefix: Path) -> list[Path]:
    """Gives the folders of the packages that went in."""
    packages = _download(target)
    for package in packages:
        # Not `micromamba create`: it rewrites paths in binaries, which breaks macOS signatures.
        shutil.copytree(package, prefix, symlinks=True, dirs_exist_ok=True)
        remove([prefix / "info"])
    if target is WINDOWS:
        for library in prefix.glob("Library/bin/*.dll"):
            library.replace(prefix / library.name)
    return packages


def _download(target: Target) -> list[Path]:
    cache = BUILD / "conda"
    plan = run(
        *("micromamba", "create", "--download-only", "--json", "--name", "stepglass"),
        *("--platform", target.conda_platform, "--override-channels", "--channel", "conda-forge"),
        f"python={PINS['python']}",
        *(_X11_HELPERS if target is LINUX else ()),
        env={
            "MAMBA_ROOT_PREFIX": str(cache),
            "CONDA_PKGS_DIRS": str(cache),
            "CONDA_OVERRIDE_OSX": OLDEST_MACOS,
        },
    )
    unpacked = {}
    for record in cache.rglob("repodata_record.json"):
        unpacked[json.loads(record.read_bytes())["sha256"]] = record.parent.parent
    wanted = json.loads(plan)["actions"]["LINK"]
    return [unpacked[package["sha256"]] for package in wanted if package["name"] not in _UNUSED]
