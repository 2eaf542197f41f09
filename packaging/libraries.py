"""Stepglass and the wheels that it needs, for any of the systems."""

import re
import sys
from importlib.metadata import distributions

from chores import run, write
from targets import HERE, LINUX, OLDEST_MACOS, PINS, PYTHON, ROOT, Target

# The first only downloads models. The second crashes on processors without AVX2.
_LEFT_OUT = ("huggingface-hub", "polars-runtime-32")
_ADDED = ("polars-runtime-compat",)


def install_libraries(target: Target) -> None:
    left_out = target.folder / "left-out.txt"
    write(left_out, "\n".join(_LEFT_OUT))
    run(
        *(sys.executable, "-m", "uv", "pip", "install", ROOT, *_ADDED),
        *("--target", target.packages, "--python", sys.executable),
        *("--python-version", PYTHON, "--python-platform", target.wheel_platform),
        *("--constraints", HERE / "pins.txt", "--excludes", left_out),
        *("--reinstall-package", "stepglass", "--link-mode", "copy"),
        env={"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
    _require_pins(target)
    if target is LINUX:  # Qt looks for libraries only beside its own
        for helper in list(target.runtime.glob("lib/libxcb-*.so.?")):
            (target.packages / "PySide6/Qt/lib" / helper.name).write_bytes(helper.read_bytes())


def _require_pins(target: Target) -> None:
    installed = {
        re.sub(r"[-_.]+", "-", each.name).lower(): each.version
        for each in distributions(path=[str(target.packages)])
    }
    if loose := sorted(installed.keys() - {"stepglass", *PINS}):
        lines = "\n".join(f"{name}=={installed[name]}" for name in loose)
        sys.exit(f"Add these lines to packaging/pins.txt:\n{lines}")
