"""How a text file separates and quotes its cells."""

import re
from pathlib import PurePath

import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.tables.dates import looks_like_date
from engine.tables.findings import Findings
from engine.tables.numbers import looks_like_number, read_numbers
from engine.tables.parameters import ReadParameters

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "none": ""}
_QUOTES = {"double": '"', "single": "'", "none": ""}
_SPOKEN = {
    "comma": msg("comma"),
    "semicolon": msg("semicolon"),
    "tab": msg("tab"),
    "bar": msg("vertical bar"),
    "space": msg("space"),
    "double": msg("double"),
    "single": msg("single"),
    "none": msg("none"),
}
_SAMPLE_LETTERS = 4_000
_LONGEST_SAMPLE = 30_000
_FEWEST_LINES = 40
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')


def judge_dialect(
    text: str, name: str, parameters: ReadParameters, findings: Findings
) -> tuple[str, str, str]:
    """The separator, the quote and the escape character. Each is empty if there is none."""
    from clevercsv import Detector  # late: workbooks and Parquet do without it

    hint = _EXCEL_HINT.match(text)
    given = _given_separator(parameters.separator) if parameters.separator else hint and hint[1]
    sample = _sample(text)
    is_pasted = not PurePath(name).suffix
    if given is None and is_pasted and _is_tabbed(sample):
        given = "\t"
    found = Detector().detect(sample, _candidates(sample, name) if given is None else [given])
    if found is None and given is None:
        raise StepglassError(
            msg(
                "It is not clear what separates the cells of “{name}”. Choose a separator.",
                name=name,
            )
        )
    separator = given
    if separator is None:
        separator = _unless_one_column(found.delimiter, sample, is_pasted, findings)
    quote = str(found.quotechar or "") if found else '"'
    if parameters.quote:
        quote = _QUOTES[parameters.quote]
    elif quote not in _QUOTES.values() or not (quote or re.search(r'(?m)(^|[,;\t|])"', sample)):
        quote = '"'  # the first quoted cell may come after the sample
    word = _word_for(separator)
    findings.assume("separator", word, msg("Separator: {name}.", name=_SPOKEN.get(word, word)))
    word = next(word for word, mark in _QUOTES.items() if mark == quote)
    findings.assume("quote", word, msg("Quotes: {name}.", name=_SPOKEN[word]))
    return separator, quote, "\\" if found and found.escapechar == "\\" else ""


def _candidates(sample: str, name: str) -> list[str]:
    """Spaces count only beside numbers, in a file that is not named for another separator."""
    lines = sample.splitlines()
    beside_numbers = sum(bool(re.search(r"\S +[-+.]?\d|\d +\S", line)) for line in lines)
    named = PurePath(name).suffix.lower() in (".csv", ".tsv", ".tab")
    return [",", ";", "\t", "|"] + [" "] * (2 * beside_numbers >= len(lines) and not named)


def _is_tabbed(sample: str) -> bool:
    """Spreadsheets and browsers copy cells with tabs between them, whatever commas they hold."""
    lines = [line for line in sample.splitlines() if line.strip()]
    return 2 * sum(bool(re.search("(?<![,;])\t", line)) for line in lines) > len(lines)


def _unless_one_column(separator: str, sample: str, is_pasted: bool, findings: Findings) -> str:
    """Under a single name, or pasted, 1,5 or 3 Apr 2020 is likelier one value than several."""
    lines = [line.strip() for line in sample.splitlines() if line.strip()]
    split = [line for line in lines if separator in line]
    if separator not in (",", " ") or not split:
        return separator
    has_one_name = separator not in lines[0]
    if is_pasted and separator == " " and not has_one_name and not re.search(r"\d", lines[0]):
        split = split[1:] or split  # a name of several words
    is_prose = is_pasted and has_one_name and _are_phrases(split, separator)
    if not is_prose and not ((has_one_name or is_pasted) and _are_values(split)):
        return separator
    findings.ask(
        "separator",
        msg("Is “{line}” one cell or several?", line=split[0]),
        {"none": split[0], _word_for(separator): " | ".join(split[0].split(separator))},
    )
    return ""


def _are_values(lines: list[str]) -> bool:
    dates = {line for line in lines if looks_like_date(line) and re.search(r"[^\d .]", line)}
    others = pl.Series([line for line in lines if line not in dates], dtype=pl.String)
    return bool(read_numbers(others, stored_with_point=False).readable().all())


def _are_phrases(lines: list[str], separator: str) -> bool:
    """Like "Smith, John" or "Room 12", and unlike the names and rows under a title."""
    if separator == ",":
        return not any(re.search(r",(?! [^\W\d])", line) for line in lines)
    numbers = [sum(map(looks_like_number, line.split())) for line in lines]
    return numbers[0] == max(numbers) == 1


def _word_for(separator: str) -> str:
    return next((word for word, mark in _SEPARATORS.items() if mark == separator), separator)


def _given_separator(word: str) -> str:
    separator = {**_SEPARATORS, "\\t": "\t"}.get(word, word)
    if len(separator) > 1 or separator in ('"', "'", "\n", "\r", "\\"):
        raise StepglassError(
            msg(
                "The separator must be one character or one of {words}, not “{word}”.",
                words=", ".join(_SEPARATORS),
                word=word,
            )
        )
    return separator


def _sample(text: str) -> str:
    """Whole lines without comments, which follow no dialect."""
    lines = text[:_LONGEST_SAMPLE].splitlines(keepends=True)
    lines = [line for line in lines if not line.startswith("#")] or lines
    letters = quotes = 0
    for count, line in enumerate(lines, 1):
        letters, quotes = letters + len(line), quotes + line.count('"')
        if letters > _SAMPLE_LETTERS and count >= _FEWEST_LINES and quotes % 2 == 0:
            return "".join(lines[:count])
    return "".join(lines[:-1] if len(text) > _LONGEST_SAMPLE and len(lines) > 1 else lines)
