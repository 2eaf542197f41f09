"""The table and the text that the lab opens on."""

TABLE = (
    ("start", "a", "0.6"),
    ("start", "b", "0.4"),
    ("a", "a", "0.5"),
    ("a", "b", "0.5"),
    ("b", "a", "0.9"),
    ("b", "b", "0.1"),
)

PROMPT = "the"

# The keeper is named most often but does many things; the lamp nearly always does the same.
TEXT = """
The keeper climbs the stairs at dusk. The lamp burns all night. The keeper cleans the glass.
The boats come home at dusk. The keeper counts the boats. The lamp burns all night.
The keeper watches the sea. A storm comes from the west. The keeper writes in the log.
The lamp burns all night. The boats wait for the tide. The keeper sleeps until noon.
A gull sits on the rail. The keeper mends the nets. The lamp burns all night.
The boats come home with the tide. The keeper rings the bell in the fog. A storm keeps the boats in.
The keeper rows to the shore. The lamp shines on the sea. A gull follows the boats.
The keeper paints the rail. The lamp burns all night. The boats leave at dawn.
The keeper waits for the boats. A storm comes from the north. The keeper reads until dawn.
The lamp burns all night. A gull sits on the roof. The boats come home at dusk.
At dusk the keeper lights the lamp. At dawn the boats leave the shore. In the fog the bell rings.
At dusk the boats come home. In the fog the boats wait for the bell. At dawn the keeper sleeps.
The keeper feeds a gull. The lamp burns all night. A storm breaks the glass. The keeper hums.
"""
