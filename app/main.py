"""The `stepglass` command."""

import argparse
import os
import sys
from pathlib import Path

from engine.cli.parser import new_parser
from engine.core.messages import msg, tr


def read_arguments(words: list[str]) -> argparse.Namespace:
    parser = new_parser("stepglass", msg("Machine learning, one visible step at a time."))
    parser.add_argument(
        "files", nargs="*", type=Path, metavar=tr("FILE"), help=tr("files or a folder to open")
    )
    parser.add_argument(
        "--self-test",
        type=Path,
        metavar=tr("DIR"),
        help=tr("open and step every page, or only FILE; save their pictures in DIR, and exit"),
    )
    parser.add_argument(
        "--render",
        type=Path,
        metavar=tr("OUT"),
        help=tr(
            "save a figure, steps or a lesson as .png, .svg, .pdf, .gif, .webm or .html, and exit"
        ),
    )
    if any(each.startswith("-") for each in words):  # they would slow a plain launch
        from app.figures.flags import add_render_flags

        add_render_flags(parser)
    arguments = parser.parse_args(words)
    if arguments.render is None:
        given = (name for name, value in vars(arguments).items() if value is not None)
        if stray := next((name for name in given if name not in ("files", "self_test")), None):
            parser.error(tr("{flag} goes with --render", flag="--" + stray.replace("_", "-")))
    return arguments


def main() -> int:
    arguments = read_arguments(sys.argv[1:])
    has_display = sys.platform != "linux" or any(map(os.environ.get, _DISPLAY_VARIABLES))
    if not has_display and arguments.self_test is None and arguments.render is None:
        sys.exit(tr("There is no display for a window. stepglass-cli works without one."))
    # Elsewhere Qt's offscreen platform has no fonts, and the usual one needs no display.
    if sys.platform == "linux" and (arguments.render is not None or not has_display):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"

    from app.shell.application import create_application

    application = create_application()
    if arguments.render is not None:
        from app.figures.render import render

        return render(arguments)
    if arguments.self_test is not None:
        from app.shell.self_test import run_self_test

        return run_self_test(arguments.self_test, arguments.files)

    from app.shell.window import MainWindow

    def send_files_to(window: MainWindow) -> None:
        application.asked_to_open.connect(window.open_paths)
        window.replaced.connect(send_files_to)

    window = MainWindow()
    window.show()
    window.begin(arguments.files)
    send_files_to(window)
    return application.exec()


_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
