"""Wraps the runtime as a setup.exe."""

import os

from artwork import save_windows_icon, save_wizard_panel
from chores import fresh, run, size_of
from engine import APPLICATION_ID, __version__
from targets import COMMANDS, FILES, ISOLATED, PYTHON, WINDOWS


def wrap() -> None:
    save_windows_icon(WINDOWS.runtime / "stepglass.ico")
    save_wizard_panel(WINDOWS.folder / "panel.bmp")
    commands = fresh(WINDOWS.folder / "bin")
    for name, module in COMMANDS.items():
        script = f'@"%~dp0..\\runtime\\python.exe" {ISOLATED} {module} %*\r\n'
        (commands / f"{name}.cmd").write_bytes(script.encode())
    facts = {
        "VERSION": __version__,
        "APPLICATION_ID": APPLICATION_ID,
        "ARGUMENTS": f"{ISOLATED} {COMMANDS['stepglass']}",
        "PYTHON_LIBRARY": f"python{PYTHON.replace('.', '')}.dll",
        "KILOBYTES": size_of(WINDOWS.runtime) // 1024,
        "SOURCE": WINDOWS.folder,
        "OUTPUT": WINDOWS.downloads[0],
    }
    if thumbprint := os.environ.get("STEPGLASS_SIGNING_IDENTITY"):
        facts["THUMBPRINT"] = thumbprint
        facts["TIME_SERVER"] = os.environ["STEPGLASS_TIME_SERVER"]
    defines = (f"-D{name}={value}" for name, value in facts.items())
    run("makensis", "-WX", "-INPUTCHARSET", "UTF8", *defines, FILES / "setup.nsi")
