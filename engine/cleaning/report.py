"""One HTML file that tells how a table was read, what was done to it, and every change."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl

from engine.cleaning.actions import FillGaps, TreatOutliers
from engine.cleaning.report_charts import before_and_after
from engine.cleaning.sheet import Outcome, Sheet, count_cells
from engine.core.files import replacing
from engine.core.messages import counted, numeral, tr
from engine.core.progress import Progress
from engine.imputation.cells import Rows

_MOST_CHARTS = 60
_MOST_REASONS = 500  # a step; each is worked out on its own
_ROWS_A_PIECE = 20_000
_MOST_TABLE_ROWS = 2000  # a browser crawls through longer tables, but not through plain lines


def write_report(sheet: Sheet, path: Path, progress: Progress) -> None:
    with replacing(path) as stream:
        for part in _page(sheet, progress):
            progress.check()
            stream.write(part.encode(errors="replace"))


def _tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name.split()[0]}>"


def _list(lines: Iterable[object]) -> str:
    return "<ul>" + "".join(_tag("li", line) for line in lines) + "</ul>\n"


def _page(sheet: Sheet, progress: Progress) -> Iterator[str]:
    title, table = tr("Cleaning report: {name}", name=sheet.source.name), sheet.table
    style = (files("resources") / "report.css").read_text(encoding="utf-8")
    yield '<!doctype html>\n<meta charset="utf-8">\n'
    yield '<meta name="viewport" content="width=device-width">'
    yield f"{_tag('title', title)}<style>{style}</style>\n{_tag('h1', title)}"
    yield _figures(sheet)
    yield _tag("h2", tr("How the file was read"))
    open_questions = (
        tr(
            "Open question: {question} Taken: {reading}",
            question=each.message,
            reading=each.readings[0].preview,
        )
        for each in table.questions
    )
    told = [each.message for each in table.assumptions] + [each.message for each in table.set_aside]
    yield _list([*told, *open_questions, *table.other_problems])
    yield _tag("h2", tr("Before and after"))
    yield from _charts(sheet, progress)
    yield _tag("h2", tr("Steps and changes"))
    if not sheet.outcomes:
        yield _tag("p", tr("Nothing was changed."))
    progress.begin(
        counted(
            "Listing the changes of {n:,} step",
            "Listing the changes of {n:,} steps",
            len(sheet.outcomes),
        )
    )
    for done, outcome in enumerate(sheet.outcomes):
        progress.advance(done, len(sheet.outcomes))
        yield from _step(sheet.after(done), outcome, sheet.after(done + 1))
    if strays := count_cells(sheet.open_strays):
        yield _tag("h2", tr("Stray words that are left"))
        pieces = (
            _changes(sheet, sheet, name, piece, None)[:3]
            for name, rows in sheet.open_strays.items()
            for piece in _pieces(rows)
        )
        yield from _listing([tr("Row"), tr("Column"), tr("Text")], pieces, strays)


def _figures(sheet: Sheet) -> str:
    changed = sum(np.count_nonzero(sheet.changes(name)) for name in sheet.changed_names)
    figures = {
        tr("Rows read"): sheet.height,
        tr("Rows dropped"): int(sheet.dropped.sum()),
        tr("Cells changed"): changed,
        tr("Gaps before"): sum(sheet.after(0).gap_counts.values()),
        tr("Gaps left"): sum(sheet.gap_counts.values()),
        tr("Stray words left"): count_cells(sheet.open_strays),
    }
    cards = (
        f"<div>{_tag('b', numeral(int(count), ','))}{escape(what)}</div>"
        for what, count in figures.items()
    )
    return f'<section class="figures">{"".join(cards)}</section>\n'


def _charts(sheet: Sheet, progress: Progress) -> Iterator[str]:
    changed, live = sheet.changed_names, sheet.live
    others = [each.name for each in live if each.dtype.is_numeric() and each.name not in changed]
    yield '<section class="charts">'
    for name in (*changed, *others)[:_MOST_CHARTS]:
        progress.check()
        yield before_and_after(sheet.table.frame[name], live[name])
    yield "</section>\n"


def _step(before: Sheet, outcome: Outcome, after: Sheet) -> Iterator[str]:
    action = outcome.action
    yield _tag("h3", f"{len(after.outcomes)}. {outcome.title}: {outcome.summary}")
    lines: list[object] = [tr("Skipped: {why}", why=each) for each in outcome.skipped]
    if isinstance(action, TreatOutliers | FillGaps):
        lines.append(tr("Method: {method}", method=action.rule.title))
        lines += [
            tr("{name}: {value}", name=label, value=_setting(value))
            for label, value in action.rule.described_settings()
        ]
    if isinstance(action, TreatOutliers) and action.rule.cutoff is not None:
        lines.append(tr("Cut-off: {cutoff:.4g}", cutoff=action.rule.cutoff))
    yield _list([*lines, *outcome.notes, *outcome.method_notes])
    changed = {name: cells.rows for name, cells in outcome.cells.items()}
    for cells in (changed, outcome.kept):
        if count := count_cells(cells):
            explained = outcome.explain is not None and count <= _MOST_REASONS
            heads = [tr("Row"), tr("Column"), tr("Before"), tr("After"), *[tr("Why")] * explained]
            pieces = (
                _changes(before, after, name, piece, outcome if explained else None)
                for name, rows in cells.items()
                for piece in _pieces(rows)
            )
            yield from _listing(heads, pieces, count)
    if len(outcome.dropped):
        pieces = (_whole_rows(before, piece) for piece in _pieces(outcome.dropped))
        yield from _listing([tr("Row"), *before.names], pieces, len(outcome.dropped))


def _setting(value: object) -> object:
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    return value


def _pieces(rows: Rows) -> Iterator[Rows]:
    return (rows[start : start + _ROWS_A_PIECE] for start in range(0, len(rows), _ROWS_A_PIECE))


def _changes(
    before: Sheet, after: Sheet, name: str, rows: Rows, outcome: Outcome | None
) -> list[pl.Series]:
    columns = [
        before.table.rows.gather(rows),
        pl.repeat(name, len(rows), eager=True),
        before.written(name, rows),
        after.written(name, rows),
    ]
    if outcome is not None and outcome.explain is not None:
        columns.append(pl.Series([str(outcome.explain(int(row), name).reason) for row in rows]))
    return columns


def _whole_rows(sheet: Sheet, rows: Rows) -> list[pl.Series]:
    return [sheet.table.rows.gather(rows), *(sheet.written(name, rows) for name in sheet.names)]


def _listing(heads: list[str], pieces: Iterable[list[pl.Series]], count: int) -> Iterator[str]:
    if count <= _MOST_TABLE_ROWS:
        yield '<div class="wide"><table><tr>' + "".join(_tag("th", each) for each in heads) + "\n"
        yield from (_lines(piece, "<tr><td>", "<td>") for piece in pieces)
        yield "</table></div>\n"
        return
    for piece in pieces:
        rows = piece[0]
        summary = tr(
            "{count:,} lines, for rows {first:,} to {last:,}",
            count=len(rows),
            first=rows[0],
            last=rows[-1],
        )
        lines = escape("\t".join(heads)) + "\n" + _lines(piece, "", "\t")
        yield f"<details>{_tag('summary', summary)}<pre>{lines}</pre></details>\n"


def _lines(columns: list[pl.Series], start: str, between: str) -> str:
    frame = pl.DataFrame({str(place): each.cast(pl.String) for place, each in enumerate(columns)})
    cells = pl.all().fill_null("").str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])
    lines = pl.concat_str(pl.lit(start), pl.concat_str(cells, separator=between), pl.lit("\n"))
    return str(frame.select(lines.str.join()).item())
