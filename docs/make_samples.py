"""Writes the generated samples: `python -m docs.make_samples`."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

SAMPLES = Path(__file__).resolve().parents[1] / "resources/samples"
PEOPLE = 200


def check_ups() -> str:
    """Invented measurements, with the faults that a real sheet has."""
    random = np.random.default_rng(11)
    male = random.random(PEOPLE) < 0.48
    age = random.integers(19, 80, PEOPLE)
    height = random.normal(165 + 12 * male, 6.2)
    weight = 0.88 * (height - 100) + 0.13 * age + 5 + random.normal(0, 5.5, PEOPLE)
    waist = 0.72 * weight + 0.12 * age + 27 + random.normal(0, 3, PEOPLE)
    pressure = 0.5 * age + 0.3 * weight + 79 + random.normal(0, 6, PEOPLE)
    columns = {
        "Card": [f"{412 + 3 * each:05}" for each in range(PEOPLE)],
        "Sex": ["male" if each else "female" for each in male],
        "Age": [str(each) for each in age],
        "Height": [f"{each:.0f}" for each in height],
        "Weight": [f"{each:.1f}" for each in weight],
        "Waist": [f"{each:.0f}" for each in waist],
        "Pressure": [f"{each:.0f}" for each in pressure],
        "Visit": [f"{date(2026, 3, 2) + timedelta(each // 7):%d.%m.%Y}" for each in range(PEOPLE)],
    }
    odds = np.exp(
        (age - 80) / 12
    )  # the old skip the tape measure: gaps that another column predicts
    for name, marker, rows in (
        ("Waist", "n/a", random.choice(PEOPLE, 26, replace=False, p=odds / odds.sum())),
        ("Pressure", "", random.choice(PEOPLE, 12, replace=False)),
        ("Weight", "", random.choice(PEOPLE, 6, replace=False)),
        ("Sex", "?", random.choice(PEOPLE, 3, replace=False)),
    ):
        for row in rows:
            columns[name][row] = marker
    columns["Height"][2], columns["Weight"][6], columns["Pressure"][4] = "1750", "7.2", "refused"
    columns["Weight"][40], columns["Waist"][40] = "93.5", "68"  # each is usual, but not both
    lines = [
        "Health check-ups in March (invented data)",
        "",
        ",".join(columns),
        *(",".join(row) for row in zip(*columns.values(), strict=True)),
        "",
        "Note: height and waist in cm; weight in kg",
    ]
    return "\n".join(lines) + "\n"


def five_points_and(x: int, y: int) -> str:
    return "x,y\n" + "".join(f"{each},{each}\n" for each in range(1, 6)) + f"{x},{y}\n"


def sticker() -> Image.Image:
    """A smiling face, drawn large and then shrunk, which smooths its edges."""
    picture, ink = Image.new("RGBA", (640, 640)), "#3b2a12"
    pen = ImageDraw.Draw(picture)
    pen.ellipse((0, 0, 639, 639), "#ffd43b", ink, 18)
    for left in (180, 380):
        pen.ellipse((left, 165, left + 80, 295), ink)
    pen.arc((130, 150, 510, 515), 22, 158, ink, 40)
    return picture.resize((160, 160), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    sticker().save(SAMPLES / "sticker.png")
    for name, text in (
        ("check-ups.csv", check_ups()),
        ("far-point.csv", five_points_and(100, 6)),
        ("off-the-line.csv", five_points_and(1, 5)),
    ):
        (SAMPLES / name).write_bytes(text.encode())
