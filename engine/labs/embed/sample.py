"""Made-up films and viewers. Genre is loud in a film's vector; the styles are quiet, yet matter."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from engine.core.messages import msg, tr
from engine.labs.embed.vectors import unit_length
from engine.labs.spelling import once_a_language

_GENRES = (
    msg("Comedy"),
    msg("Romance"),
    msg("Drama"),
    msg("Thriller"),
    msg("Sci-fi"),
    msg("Cartoon"),
)
_FILMS, _VIEWERS, _WATCHED, _STYLES = 300, 120, 25, 6


@once_a_language
def films_and_viewings() -> tuple[pl.DataFrame, pl.DataFrame]:
    random, genres = np.random.default_rng(6), np.arange(_FILMS) % len(_GENRES)
    angles = 2 * np.pi * genres / len(_GENRES) + random.normal(0, 0.2, _FILMS)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    styles = random.normal(size=(_FILMS, _STYLES))
    # Turned at random, as the columns of a real embedding have no meaning of their own.
    turn = np.linalg.qr(random.normal(size=(_STYLES + 2, _STYLES + 2)))[0]
    vectors = np.hstack([ring, 0.25 * styles]) @ turn
    films = [(_GENRES[genre], film // len(_GENRES) + 1) for film, genre in enumerate(genres)]
    # The IDs decide the order of the items, and so the random draws: they are never translated.
    names = [f"{genre.template} {number}" for genre, number in films]
    titles = [f"{genre} {number}" for genre, number in films]
    columns = {f"v{place + 1}": column for place, column in enumerate(vectors.T)}

    rows = []
    for viewer in range(_VIEWERS):
        name = f"{tr('Viewer')} {viewer + 1:03}"
        taste, drift = random.uniform(0, 2 * np.pi), random.normal(0, 1.6)
        appeal = 2.4 * styles @ unit_length(random.normal(size=_STYLES))
        luck = random.gumbel(size=(_WATCHED, _FILMS))
        for place, day in enumerate(np.sort(random.integers(365, size=_WATCHED)).tolist()):
            now = 2.5 * np.cos(angles - taste - drift * day / 365)
            film = int(np.argmax(appeal + now + luck[place]))
            appeal[film] = -np.inf
            rows.append((name, names[film], date(2024, 1, 1) + timedelta(day)))
    viewings = pl.DataFrame(rows, ["Viewer", "Film", "Date"], orient="row")
    return pl.DataFrame({"Film": names, "Title": titles, **columns}), viewings
