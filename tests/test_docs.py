"""The manual's examples run as they are written, and its links lead somewhere.

A page's blocks run in order, in a folder of its own that holds the files which they name. A Python
block that cannot run alone begins with the comment `# A fragment`, and is only compiled.
"""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from app.figures.render import Rendering
from app.main import read_arguments
from app.shell.registry import TABS
from engine.cleaning import FillGaps, Recipe, save_recipe
from engine.cli.main import main
from engine.core.progress import Progress
from engine.core.workspace import save_workspace
from engine.labs.catalogue import LABS
from engine.tables import read_table
from tests.app.conftest import application, launch, user  # noqa: F401
from tests.samples import PORTRAIT, ROOT, STICKER, write_video

SAMPLES = ROOT / "resources/samples"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)")
FRAGMENT, MOST_FRAGMENTS = "# A fragment", 2


class Example(NamedTuple):
    page: Path
    line: int
    kind: str
    text: str


def examples_in(page):
    text = page.read_text("utf-8")
    for block in FENCED.finditer(text):
        first = text.count("\n", 0, block.start(3)) + 1
        if block[2] == "python":
            yield Example(page, first, "python", block[3])
            continue
        for number, line in enumerate(block[3].replace("\\\n", "").splitlines(), first):
            if found := re.match(
                r"\s*(?:\.venv/bin/)?(stepglass-cli|stepglass(?= .*--render))", line
            ):
                yield Example(page, number, found[1], line[found.end() :])


EXAMPLES = [each for page in PAGES for each in examples_in(page)]
RENDERS = [each for each in EXAMPLES if each.kind == "stepglass"]
SCRIPTS = [each for each in EXAMPLES if each not in RENDERS]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def copy_of(sample):
    return lambda path: shutil.copy(SAMPLES / sample, path)


def folder_of(*samples):
    return lambda path: [copy_of(each)(made(path)) for each in samples]


def made(folder):
    folder.mkdir(exist_ok=True)
    return folder


def table(sample):
    return read_table(SAMPLES / sample).frame


def people(path):
    names = {"Age": "age", "Height": "height", "Weight": "weight", "Sex": "city"}
    table("check-ups.csv").select(*names).rename(names).write_csv(path)


def crops(path):
    for angle in range(-20, 20):
        with Image.open(STICKER) as sticker:
            sticker.convert("L").rotate(angle / 4).resize((24, 24)).save(
                made(path) / f"{angle}.png"
            )


def backgrounds(path):
    with Image.open(SAMPLES / "gravel.jpg") as gravel:
        gravel.resize((96, 96)).save(path.with_name("gravel.png"))
    path.write_text("gravel.png\n")


def annotations(path):
    shutil.copy(PORTRAIT, made(path.parent))
    path.write_text(f"{PORTRAIT.name} 1 150 100 220 220\n")


def points(count):
    return lambda path: np.save(path, np.random.default_rng(count).normal(size=(count, 8)))


def lesson(path):
    scene = {"tab": "tokens", "page": "learn", "document": {}, "selection": {}, "title": "Merges"}
    save_workspace(
        path, {"tabs": {}, "lesson": {"title": "Mine", "scenes": [{**scene, "last": 1}]}}
    )


# What the reader is supposed to have. Any other name in an example is a sample's, or an output.
FILES = {
    "photo.jpg": copy_of("photo-wall.jpg"),
    "holiday/": folder_of("grace-hopper.jpg"),
    "clip.mp4": lambda path: write_video(path, frames=2),
    "faces/": crops,
    "bg.txt": backgrounds,
    "test/annotations.txt": annotations,
    "people.csv": people,
    "june.csv": copy_of("check-ups.csv"),
    "clean.csv": copy_of("check-ups.csv"),
    "monthly.recipe": lambda path: save_recipe(Recipe(actions=(FillGaps(),)), path),
    "book.xlsx": lambda path: table("sales.csv").write_excel(path, "2019"),
    "old.csv": copy_of("flats.csv"),
    "new.csv": lambda path: table("flats.csv").drop("Price").head().write_csv(path),
    "new.xlsx": lambda path: table("penguins.csv").drop("species").head().write_excel(path),
    "points.npy": points(200),
    "queries.npy": points(3),
    "novel.txt": copy_of("lighthouse.txt"),
    "texts/": folder_of("lighthouse.txt", "hugs.txt"),
    "work.stepglass": lambda path: save_workspace(path, {"tab": "tokens", "tabs": {}}),
    "my-lesson.stepglass": lesson,
}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES, tmp_path / "scratch")
    shutil.copytree(SAMPLES, folder / "resources/samples")
    monkeypatch.chdir(folder)


def supply_files(example):
    for name in re.findall(r"[\w./-]+", example.text):
        if name in FILES and not Path(name).exists():
            FILES[name](Path(name).absolute())


def run_python(example, names):
    padded = "\n" * (example.line - 1) + example.text  # so that a traceback shows the page's line
    code = compile(padded, example.page, "exec")
    if not example.text.startswith(FRAGMENT):
        exec(code, names)


def run_command(example, monkeypatch):
    words, typed = shlex.split(example.text, comments=True), b""
    if words[-2:-1] == ["<"]:
        words, typed = words[:-2], Path(words[-1]).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
    return main(words)


@pytest.mark.parametrize("page", dict.fromkeys(each.page for each in SCRIPTS), ids=name_of)
def test_scripts_and_commands_run(page, scratch, monkeypatch, capsys):
    names = {}
    for example in (each for each in SCRIPTS if each.page == page):
        supply_files(example)
        if example.kind == "python":
            run_python(example, names)
        else:
            code = run_command(example, monkeypatch)
            assert code == 0, f"line {example.line}: {capsys.readouterr().err}"


@pytest.mark.parametrize("example", RENDERS, ids=lambda each: each.text.split()[1])
def test_figures_render(example, scratch, user):  # noqa: F811
    supply_files(example)
    words = shlex.split(example.text, comments=True)
    if re.search(r"\.(gif|webm)\b", example.text):  # at full size they take seconds each
        words += ["--width", "426", "--height", "240"]
    arguments = read_arguments(words)
    Rendering(user.window, arguments, Progress()).run()
    assert arguments.render.stat().st_size


def test_every_example_is_found_and_fragments_are_rare():
    assert {each.kind for each in EXAMPLES} == {"python", "stepglass", "stepglass-cli"}
    assert sum(each.text.startswith(FRAGMENT) for each in EXAMPLES) <= MOST_FRAGMENTS
    for page in PAGES:
        assert "```" not in prose_of(page), page


def prose_of(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links_of(page):
    for link in LINK.findall(re.sub(r"`[^`]*`", "", prose_of(page))):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def test_links_resolve():
    broken = [
        f"{name_of(page)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links_of(page)}
    assert {*PAGES[1:], *(ROOT / "docs/pictures").iterdir()} - linked == set()
    assert {ROOT / f"docs/labs/{lab.name}.md" for lab in LABS} <= linked


@pytest.mark.parametrize("tab", TABS, ids=lambda tab: tab.name)
def test_each_workbench_has_a_short_illustrated_page(tab):
    prose = prose_of(ROOT / f"docs/{tab.name}.md")
    assert "![" in prose and len(prose.split()) < 1500


def test_the_manual_does_not_show_the_data_that_is_for_tests_only():
    assert [
        page for page in PAGES for target, _ in links_of(page) if ROOT not in target.parents
    ] == []
