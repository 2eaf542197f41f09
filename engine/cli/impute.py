"""`stepglass-cli impute`."""

import argparse
from typing import Any

import polars as pl

from engine.cli.flags import add_flags, read_method_flags
from engine.cli.table import add_table_arguments, print_frame, read_table_argument
from engine.cli.table import tell as tell
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.messages import counted, msg, numeral, tr
from engine.core.progress import Progress
from engine.imputation import METHODS, Imputation, impute, rank_methods
from engine.imputation.imputation import DEFAULT_METHOD
from engine.imputation.parameters import FillParameters
from engine.imputation.rules import RULES

_BEST = "best"
_ROWS_NAMED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "--method",
        choices=[*METHODS, _BEST],
        metavar=tr("NAME"),
        help=tr(
            "one of {methods}; or best, which tries the methods on hidden cells and takes the "
            "winner. Default: {default}.",
            methods=", ".join(METHODS),
            default=DEFAULT_METHOD,
        ),
    )
    parser.add_argument(
        "--rule",
        action="append",
        metavar=tr("COLUMN=RULE"),
        help=tr("fill one column by its own rule, as in age=median or city=constant:unknown"),
    )
    parser.add_argument(
        "--column",
        action="append",
        metavar=tr("NAME"),
        help=tr("fill and learn from only the columns named in this way"),
    )
    add_flags(parser, *METHODS.values())


def run(arguments: argparse.Namespace) -> int:
    method = arguments.method or ("by_column" if arguments.rule else DEFAULT_METHOD)
    parameters = read_method_flags(arguments, method, {**METHODS, _BEST: FillParameters()})
    settings = {**dict(parameters), "columns": arguments.column}
    if arguments.rule:
        if method != "by_column":
            raise StepglassError(msg("Give either --rule or --method, not both."))
        settings |= _read_rules(arguments.rule)
    for name in sorted(parameters.unused() & vars(arguments).keys()):
        tell(tr("--{name} has no effect with this model.", name=name))
    frame = read_table_argument(arguments).frame
    with shown_progress() as progress:
        if method == _BEST:
            result = _fill_with_the_best(frame, settings, progress)
        else:
            result = impute(frame, method, progress=progress, **settings)
    _report(result)
    print_frame(result.frame, arguments.json)
    return 0


def _read_rules(words: list[str]) -> dict[str, dict[str, str]]:
    rules, values = {}, {}
    for word in words:
        name, has_constant, value = word.partition("=constant:")
        if has_constant:
            rules[name], values[name] = "constant", value
            continue
        name, has_rule, rule = word.rpartition("=")
        if not has_rule or rule not in RULES:
            raise StepglassError(
                msg(
                    "“{word}” is not COLUMN=RULE, where the rule is one of {rules}.",
                    word=word,
                    rules=", ".join(RULES),
                )
            )
        rules[name] = rule
    return {"rules": rules, "values": values}


def _fill_with_the_best(
    frame: pl.DataFrame, settings: dict[str, Any], progress: Progress
) -> Imputation:
    ranking = rank_methods(
        frame, progress=progress, columns=settings["columns"], seed=settings["seed"]
    )
    tell(tr("Error on {cells:,} hidden cells, the best first:", cells=ranking.hidden))
    for score in ranking.scores:
        tell(f"  {numeral(score.error, '.3f')}  {score.candidate.label}")
    for note in ranking.notes:
        tell(str(note))
    return ranking.best.apply(frame, progress=progress, **settings)


def _report(result: Imputation) -> None:
    if not result.filled and not result.unfilled:
        tell(tr("The table has no gaps."))
    for name, rows in result.filled.items():
        line = counted(
            "Filled {n} gap in “{name}”.", "Filled {n:,} gaps in “{name}”.", len(rows), name=name
        )
        tell(str(line))
    for each in result.unfilled:
        named = ", ".join(str(row + 1) for row in each.rows[:_ROWS_NAMED])
        line = counted(
            "Left {n} gap in “{name}” (row {rows}). {reason}",
            "Left {n:,} gaps in “{name}” (rows {rows}). {reason}",
            len(each.rows),
            name=each.column,
            rows=named + "…" * (len(each.rows) > _ROWS_NAMED),
            reason=each.reason,
        )
        tell(str(line))
    for note in result.notes:
        tell(str(note))
