"""The table and the text that the lab opens on."""

from engine.core.messages import msg, numeral, tr
from engine.labs.beam.models import sentences_of
from engine.labs.spelling import translations

PROMPT = msg("the")

# The keeper is named most often but does many things; the lamp nearly always does the same.
# A translation keeps the sentences in order, and starts with PROMPT those that do so here.
_STORY = msg(
    "The keeper climbs the stairs at dusk. The lamp burns all night. The keeper cleans the "
    "glass. The boats come home at dusk. The keeper counts the boats. The lamp burns all night. "
    "The keeper watches the sea. A storm comes from the west. The keeper writes in the log. The "
    "lamp burns all night. The boats wait for the tide. The keeper sleeps until noon. A gull "
    "sits on the rail. The keeper mends the nets. The lamp burns all night. The boats come home "
    "with the tide. The keeper rings the bell in the fog. A storm keeps the boats in. The "
    "keeper rows to the shore. The lamp shines on the sea. A gull follows the boats. The keeper "
    "paints the rail. The lamp burns all night. The boats leave at dawn. The keeper waits for "
    "the boats. A storm comes from the north. The keeper reads until dawn. The lamp burns all "
    "night. A gull sits on the roof. The boats come home at dusk. At dusk the keeper lights the "
    "lamp. At dawn the boats leave the shore. In the fog the bell rings. At dusk the boats come "
    "home. In the fog the boats wait for the bell. At dawn the keeper sleeps. The keeper feeds "
    "a gull. The lamp burns all night. A storm breaks the glass. The keeper hums."
)


def table() -> list[tuple[str, str, str]]:
    chances = {tr("start"): (0.6, 0.4), "a": (0.5, 0.5), "b": (0.9, 0.1)}
    return [
        (after, symbol, numeral(chance))
        for after, own in chances.items()
        for symbol, chance in zip("ab", own, strict=True)
    ]


def story(prompt: str) -> str:
    """In the prompt's language, so that a workspace means the same wherever it is opened."""

    def words_of(text: str) -> set[str]:
        return {word for sentence in sentences_of(text) for word in sentence}

    versions = str(_STORY), *translations(_STORY.template)
    return max(versions, key=lambda each: len(words_of(each) & words_of(prompt)))
