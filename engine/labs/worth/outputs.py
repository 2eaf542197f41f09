"""The checklist with its figures as one HTML page, and the profit curves as tables."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from engine.core.messages import msg, numeral
from engine.labs.worth.checklist import STATES, Point, summary_of
from engine.labs.worth.churn_lesson import SHARES, WAYS, ChurnLesson
from engine.labs.worth.drawing import money, money_with_spread, profit_chart, threshold_of
from engine.labs.worth.figure import figure_of, text_of
from engine.labs.worth.ledger import THRESHOLDS, Ledger
from engine.tables.modelling.target import Floats

_HEAD = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 sans-serif; color: #1a1f29; max-width: 50em; margin: 2em auto; padding: 1em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .4em .6em; border-bottom: 1px solid #ddd }
td { overflow-wrap: break-word; max-width: 22em }
figure { margin: 1.5em 0; break-inside: avoid }
figcaption span { margin-right: 1.2em; color: #565f6e }
</style>"""


def page_of(points: Sequence[Point], ledger: Ledger, source: object) -> str:
    """Every word goes through `text_of`, so nothing typed or read from a file becomes markup."""
    title, prices, question = msg("Is the model worth using?"), ledger.prices, ledger.question
    agreed = [(each.name, each.answer or "–", each.caption, STATES[each.state]) for each in points]
    profits: list[Sequence[object]] = [
        (
            each.name,
            numeral(threshold_of(each), ".2f"),
            money_with_spread(each.profits),
            ledger.verdict(each),
        )
        for each in ledger.scenarios.values()
    ]
    profits += [
        (msg("Act on all"), "–", money_with_spread(ledger.everyone), msg("needs no model")),
        (msg("Act on none"), "–", 0, msg("needs no model")),
    ]
    facts = [
        (msg("Data"), source),
        (msg("A true case"), f"{question.outcome} = {question.yes}"),
        (msg("Score") if question.score else msg("Inputs"), ", ".join(question.inputs) or "–"),
        (msg("Columns that arrive late"), ", ".join(question.late) or "–"),
        (msg("Gain (g)"), numeral(prices.gain, ",.10g")),
        (msg("Cost (c)"), numeral(prices.cost, ",.10g")),
        (msg("Upkeep per 1,000 cases"), money(prices.upkeep)),
    ]
    method = msg(
        "Thresholds are chosen on two thirds of the rows, and profits measured on the rest. "
        "Each figure is the mean ± the standard deviation over 5 such splits."
    )
    parts = [
        f"{_HEAD}{_tag('title', title)}</head><body>",
        _tag("h1", title),
        _tag("p", summary_of(points, ledger)),
        _tag("h2", msg("Before the project starts")),
        _table((msg("Point"), msg("Answer"), msg("Held-out figure"), msg("State")), agreed),
        _tag("h2", msg("Profit per 1,000 cases")),
        _table((msg("Case"), msg("Threshold"), msg("Profit"), msg("Verdict")), profits),
        figure_of(profit_chart(ledger, len(ledger.scenarios))),
        _tag("h2", msg("What the figures rest on")),
        _table((), facts),
        *(_tag("p", each) for each in (method, *question.table.notes)),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _tag(name: str, words: object) -> str:
    return f"<{name}>{text_of(words)}</{name}>"


def _table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(_tag("th", each) for each in header)]
    lines += ["".join(_tag("td", each) for each in row) for row in rows]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines if line) + "</table>"


def threshold_table(ledger: Ledger) -> pl.DataFrame:
    curves = ((each.name, each.curves) for each in ledger.scenarios.values())
    return _curves("threshold", THRESHOLDS, curves)


def coupon_table(lesson: ChurnLesson) -> pl.DataFrame:
    curves = zip((name for name, _ in WAYS), lesson.curves, strict=True)
    return _curves("share", SHARES, curves).with_columns(simulated=lesson.is_simulated)


def _curves(name: str, across: Floats, curves: Iterable[tuple[object, Floats]]) -> pl.DataFrame:
    return pl.concat(
        pl.DataFrame(
            {
                "case": [str(case)] * len(across),
                name: across,
                "profit": runs.mean(axis=0).round(6),
                "spread": np.std(runs, axis=0, ddof=1).round(6),
            }
        )
        for case, runs in curves
    )
