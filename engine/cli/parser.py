"""An argument parser whose own words are translated too."""

import argparse

from engine import __version__
from engine.core.messages import Message, msg, tr

_ARGPARSE_SAYS = {
    each.template: each
    for each in (
        msg("usage: "),
        msg("positional arguments"),
        msg("options"),
        msg("show this help message and exit"),
        msg("%(prog)s: error: %(message)s\n"),
        msg("argument %(argument_name)s: %(message)s"),
        msg("the following arguments are required: %s"),
        msg("unrecognized arguments: %s"),
        msg("ambiguous option: %(option)s could match %(matches)s"),
        msg("ignored explicit argument %r"),
        msg("expected one argument"),
        msg("expected at least one argument"),
        msg("invalid %(type)s value: %(value)r"),
        msg("invalid choice: %(value)r (choose from %(choices)s)"),
    )
}


def new_parser(program: str, description: Message) -> argparse.ArgumentParser:
    """With --help and --version."""
    # argparse would look in the process's default gettext domain, by rules other than ours.
    vars(argparse)["_"] = _translated
    parser = argparse.ArgumentParser(prog=program, description=str(description))
    parser.add_argument(
        "--version",
        action="version",
        version=f"Stepglass {__version__}",
        help=tr("show the version and exit"),
    )
    return parser


def _translated(text: str | None) -> str | None:
    return str(_ARGPARSE_SAYS[text]) if text in _ARGPARSE_SAYS else text
