"""Brings the Russian catalogues up to date with the source, and compiles them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "resources" / "translations" / "ru"
COMPILED = FOLDER / "LC_MESSAGES" / "stepglass.mo"

TEMPLATES = {"msg": 1, "tr": 1, "counted": 2}  # how many each function takes

# A string belongs to the first part that uses it.
PARTS = {
    "figures": ("app/figures",),
    "help": ("app/help",),
    "quiz": ("quiz",),
    "lectures": ("app/lectures",),
    "frame": ("app/main", "app/shell", "app/widgets", "engine/core"),
    "detector": ("workbenches/detector", "engine/vision", "engine/images"),
    "tokens": ("/tokens/",),
    "trees": ("/trees/",),
    "neighbours": ("/neighbours/", "engine/distances"),
    "labs": ("/labs/",),
    "command-line": ("engine/cli",),
    "tables": ("",),
}
HEADER = {
    "Language": "ru",
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;",
}

Key = tuple[str, str]  # the template, and its plural or ""


@dataclass(frozen=True)
class Use:
    path: str
    call: ast.Call

    @property
    def templates(self) -> list[ast.expr]:
        return self.call.args[: TEMPLATES[ast.unparse(self.call.func)]]

    @property
    def key(self) -> Key:
        one, many, *_ = *(ast.literal_eval(each) for each in self.templates), ""
        return one, many

    @property
    def part(self) -> str:
        return next(name for name, marks in PARTS.items() if any(m in self.path for m in marks))


def uses() -> Iterator[Use]:
    for path in sorted([*ROOT.glob("app/**/*.py"), *ROOT.glob("engine/**/*.py")]):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        calls = [
            node
            for node in nodes
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEMPLATES
        ]
        for call in sorted(calls, key=lambda call: call.lineno):
            yield Use(path.relative_to(ROOT).as_posix(), call)


def first_uses() -> dict[Key, Use]:
    found: dict[Key, Use] = {}
    for use in sorted(uses(), key=lambda use: list(PARTS).index(use.part)):
        found.setdefault(use.key, use)
    return found


def entries() -> list[polib.POEntry]:
    return [entry for path in sorted(FOLDER.glob("*.po")) for entry in polib.pofile(str(path))]


def translations() -> dict[Key, polib.POEntry]:
    return {(each.msgid, each.msgid_plural): each for each in entries() if each.translated()}


def catalogue(contents: list[polib.POEntry]) -> polib.POFile:
    result = polib.POFile(wrapwidth=0)
    result.metadata = HEADER
    result.extend(contents)
    return result


def compiled() -> bytes:
    return catalogue(list(translations().values())).to_binary()


def update() -> None:
    known = translations()
    parts: dict[str, list[polib.POEntry]] = {name: [] for name in PARTS}
    for (one, many), use in first_uses().items():
        blank = polib.POEntry(
            msgid=one, msgid_plural=many, msgstr_plural=dict.fromkeys(range(3 * bool(many)), "")
        )
        entry = known.get((one, many), blank)
        entry.occurrences = [(use.path, "")]
        parts[use.part].append(entry)
    for name, own in parts.items():
        catalogue(own).save(str(FOLDER / f"{name}.po"), newline="\n")
        if missing := sum(not each.translated() for each in own):
            print(f"{name}.po: {missing} to translate")
    COMPILED.write_bytes(compiled())


if __name__ == "__main__":
    update()
