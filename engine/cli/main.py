"""Picks the subcommand, and turns failures into a line on standard error and an exit code."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from engine.cli.parser import new_parser
from engine.core.errors import StepglassError
from engine.core.messages import msg, tr

# Each module has `add_arguments(parser)` and `run(arguments) -> int`, and loads only when chosen.
COMMANDS = {
    "detect": ("engine.cli.detect", msg("find faces or other objects in pictures and videos")),
    "train-cascade": ("engine.cli.train_cascade", msg("train a cascade to find your own object")),
    "evaluate-cascade": ("engine.cli.evaluate_cascade", msg("judge a cascade on annotated photos")),
    "table": ("engine.cli.table", msg("print a table as it was understood")),
    "outliers": ("engine.cli.outliers", msg("list the odd rows of a table, and why they are odd")),
    "impute": ("engine.cli.impute", msg("print a table with its gaps filled")),
    "replay": ("engine.cli.replay", msg("clean a table by a saved recipe")),
    "tokens": ("engine.cli.tokens", msg("train a tokenizer, or encode a text with one")),
    "neighbours": ("engine.cli.neighbours", msg("predict from the nearest rows, or find them")),
    "tree": ("engine.cli.tree", msg("grow and prune a decision tree, and print its rules")),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would not take every name
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = new_parser("stepglass-cli", msg("Stepglass without its window."))
    commands = parser.add_subparsers(required=True, metavar=tr("COMMAND"))
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=str(summary), description=str(summary))
        if words[:1] == [name]:
            module = import_module(module_name)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help=tr("print the result as JSON"))
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        return int(arguments.run(arguments))
    except StepglassError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        sys.stdout = None
        return 141
