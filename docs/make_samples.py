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


def as_csv(**columns) -> str:
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


def sales() -> str:
    """They grow and drift, so the days around one say more than those before it can."""
    random, days = np.random.default_rng(3), np.arange(280)
    level = 120 + 0.9 * days + random.normal(0, 5, len(days)).cumsum()
    return as_csv(
        Day=days + 101, Sales=(level + random.normal(0, 7, len(days))).round().astype(int)
    )


def flats() -> str:
    """Each building has a price level of its own, which its place gives away."""
    random, building = np.random.default_rng(5), np.arange(360) // 12
    east, north, level = random.uniform(0, 10, (3, 30))[:, building]
    area = random.normal(62, 6, 360)
    price = area * (3 + 0.12 * east + 0.25 * level) + random.normal(0, 6, 360)
    return as_csv(
        Building=[f"House {each + 1}" for each in building],
        East=(east + random.normal(0, 0.07, 360)).round(2),
        North=(north + random.normal(0, 0.07, 360)).round(2),
        Area=area.round().astype(int),
        Price=price.round().astype(int),
    )


def rare() -> str:
    random = np.random.default_rng(2)
    is_faulty = random.permutation(1000) < 10
    heat, shake = random.normal(1.3 * is_faulty, 1, (2, 1000))
    return as_csv(
        Heat=(60 + 5 * heat).round(1),
        Shake=(4 + 0.8 * shake).round(2),
        Result=np.where(is_faulty, "faulty", "sound"),
    )


def typos() -> str:
    """Each word eight times, with a letter or two dropped, doubled, changed or swapped."""
    random = np.random.default_rng(1)
    words = (  # noqa: SIM905
        "neighbour distance weight measure nearest average balance cluster validate predict "
        "sample simple example ample column volume search reach research beach"
    ).split()

    def slip(word: str) -> str:
        at, letter = random.integers(1, len(word) - 1), random.choice(list("aeiourst"))
        pair = word[at : at + 2]
        slips = pair[1], pair[0] + pair, letter + pair[1], pair[::-1]
        return word[:at] + slips[random.integers(4)] + word[at + 2 :]

    meant = np.repeat(words, 8).tolist()
    typed = [slip(slip(word)) if random.random() < 0.5 else slip(word) for word in meant]
    return as_csv(Typed=typed, Meant=meant)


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
        *((f"{make.__name__}.csv", make()) for make in (sales, flats, rare, typos)),
        ("far-point.csv", five_points_and(100, 6)),
        ("off-the-line.csv", five_points_and(1, 5)),
    ):
        (SAMPLES / name).write_bytes(text.encode())
