"""A history as a file, to replay on another table. See docs/recipes.md."""

import base64
import json
import os
from pathlib import Path
from typing import Any

from engine.cleaning.actions import Actions, reference_of
from engine.cleaning.cleaner import Cleaner
from engine.cleaning.sheet import Sheet
from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import Message, msg
from engine.core.parameters import Parameters
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.tables.parameters import ReadParameters

FORMAT, FORMAT_VERSION = "stepglass-recipe", 1
MOST_BYTES = 2**27

# Where the new file shows these plainly, an answer given for the old one must not overrule it.
_ANSWERS = ("encoding", "decimal", "date_order")


class Recipe(Parameters):
    reading: ReadParameters = ReadParameters()
    actions: Actions = ()


def save_recipe(recipe: Recipe, path: Path) -> tuple[Message, ...]:
    """Returns what the user should be told about the file."""
    index = {"format": FORMAT, "version": FORMAT_VERSION, **recipe.as_state()}
    content = json.dumps(index, default=_packed, indent=1, ensure_ascii=False).encode()
    if len(content) > MOST_BYTES:
        raise StepglassError(
            msg(
                "The recipe would be larger than the limit of {limit:,} MB. Use a smaller "
                "reference table, or rules in place of hand edits.",
                limit=MOST_BYTES // 2**20,
            )
        )
    with replacing(path) as stream:
        stream.write(content)
    return (
        (msg("It holds a copy of your reference table."),)
        if any(map(reference_of, recipe.actions))
        else ()
    )


def load_recipe(path: str | os.PathLike[str] | Source) -> Recipe:
    source = as_source(path)

    def refuse(fault: Message) -> StepglassError:
        return StepglassError(
            msg("“{name}” cannot be opened: {fault}", name=source.name, fault=fault)
        )

    content = source.read(MOST_BYTES)
    try:
        index = json.loads(content, object_hook=_unpacked)
        json.dumps(index, default=repr, ensure_ascii=False).encode()  # JSON allows half a letter
        if index.pop("format") != FORMAT:
            raise ValueError(FORMAT)
        is_newer = index.pop("version") > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise refuse(msg("it is damaged, or is not a Stepglass recipe.")) from error
    if is_newer:
        raise refuse(msg("it was saved by a newer Stepglass. Update Stepglass to open it."))
    try:
        return Recipe.checked(index)
    except StepglassError as error:
        raise refuse(error.message) from error


def reading_for(
    recipe: Recipe, source: Source, given: ReadParameters, cleaner: Cleaner, progress: Progress
) -> ReadParameters:
    """What is `given`, and as much of the recipe's way of reading as holds for another file."""
    defaults = ReadParameters()
    open_to = {name for name, value in given if value == getattr(defaults, name)} - {"last_row"}
    offered = {
        name: value
        for name, value in recipe.reading
        if name in open_to and value != getattr(defaults, name)
    }
    if not offered:
        return given
    answers = {name: offered.pop(name) for name in _ANSWERS if name in offered}
    if "sheet" in offered and len(cleaner.read(source, given, progress).sheets) < 2:
        del offered["sheet"]
    reading = given.changed(**offered)
    asked = {each.parameter for each in cleaner.read(source, reading, progress).questions}
    return reading.changed(**{name: value for name, value in answers.items() if name in asked})


def replay(
    recipe: Recipe | str | os.PathLike[str],
    path: str | os.PathLike[str] | Source,
    *,
    progress: Progress | None = None,
    **reading: Any,
) -> Sheet:
    """The keyword arguments are those of `read_table`, and overrule the recipe's."""
    recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
    source, cleaner, progress = as_source(path), Cleaner(), progress or Progress()
    settled = reading_for(recipe, source, ReadParameters.checked(reading), cleaner, progress)
    return cleaner.clean(source, settled, recipe.actions, progress)


def _packed(source: Source) -> dict[str, str]:
    return {"$table": source.name, "base64": base64.b64encode(source.read(MOST_BYTES)).decode()}


def _unpacked(entry: dict[str, Any]) -> dict[str, Any] | Source:
    if entry.keys() != {"$table", "base64"}:
        return entry
    return Source(str(entry["$table"]), base64.b64decode(entry["base64"], validate=True))
