"""The `stepglass` command."""

import argparse
import os
import sys
from pathlib import Path

from engine import __version__
from engine.core.messages import tr


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="stepglass", description=tr("Machine learning, one visible step at a time.")
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help=tr("files or a folder to open")
    )
    parser.add_argument(
        "--self-test",
        type=Path,
        metavar="DIR",
        help=tr("open and step every page, or only FILE; save their pictures in DIR, and exit"),
    )
    parser.add_argument("--version", action="version", version=f"Stepglass {__version__}")
    arguments = parser.parse_args()

    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        if arguments.self_test is None:
            parser.exit(
                1, tr("There is no display for a window. stepglass-cli works without one.") + "\n"
            )
        os.environ["QT_QPA_PLATFORM"] = "offscreen"

    from app.shell.application import create_application

    application = create_application()
    if arguments.self_test is not None:
        from app.shell.self_test import run_self_test

        return run_self_test(arguments.self_test, arguments.files)

    from app.shell.window import MainWindow

    window = MainWindow()
    window.show()
    window.begin(arguments.files)
    application.asked_to_open.connect(window.open_paths)
    return application.exec()


_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
