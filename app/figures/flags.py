"""The flags of `stepglass --render`."""

import argparse

from app.figures.settings import Series, Style
from app.lectures.catalogue import BUILT_IN
from engine.cli.flags import add_flags
from engine.core.messages import tr


def add_render_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("what to render"))
    group.add_argument(
        "--lesson",
        choices=BUILT_IN,
        metavar=tr("NAME"),
        help=tr("a built-in lesson: {names}", names=", ".join(BUILT_IN)),
    )
    group.add_argument(
        "--scene", type=int, metavar="N", help=tr("one scene of the lesson, counted from 1")
    )
    group.add_argument(
        "--page",
        metavar=tr("TAB[/PAGE]"),
        help=tr("a page, such as trees/prune; without FILE it shows its sample"),
    )
    group.add_argument(
        "--step", type=int, metavar="N", help=tr("the step of a single figure, counted from 1")
    )
    add_flags(parser, Style(), Series())
