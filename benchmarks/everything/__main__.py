"""Times every method through the Python API, the command line and the window, beside its peers.

Needs Linux and ../shared/data. Without a display, the window is drawn off screen.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.everything.case import AREAS, cases_of
from benchmarks.everything.report import report
from benchmarks.everything.running import WAYS, Record, Runner


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="part of “area: method”, in any case")
    add("--ways", nargs="+", choices=WAYS, default=WAYS)
    add("--json", type=Path, default=Path("build/everything.json"), help="for the raw figures")
    add("--again", action="store_true", help="keep the other methods' figures in that file")
    add("--report", action="store_true", help="only print the table of that file")
    add("--clock", choices=("seconds", "processor"), default="seconds", help="for the table")
    add("--peers", nargs="+", default=[], metavar="DIR", help="folders with more peers to import")
    add("--minutes", type=float, default=13, help="after which no more methods are begun")
    return parser.parse_args()


def measured(arguments: argparse.Namespace, folder: Path) -> Iterator[Record]:
    def is_wanted(area: str, name: str) -> bool:
        title = f"{area}: {name}".lower()
        return any(each.lower() in title for each in arguments.patterns or [""])

    deadline = time.monotonic() + 60 * arguments.minutes
    for area in AREAS:
        cases = [case for case in cases_of(area).values() if is_wanted(area, case.name)]
        with closing(Runner(area, folder, arguments.ways, arguments.peers)) as runner:
            if "window" in arguments.ways and (cases or is_wanted(area, "opening the tab")):
                yield runner.open_tab()
            for case in cases:
                if time.monotonic() < deadline:
                    yield runner.run(case)
                else:
                    yield {"area": area, "name": case.name, "failures": {"run": "out of time"}}


def measure_all(arguments: argparse.Namespace, records: dict[str, Record]) -> None:
    print("Compiling bytecode and kernels, if need be…", file=sys.stderr)
    for package in ("app", "engine", "resources"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    subprocess.run([sys.executable, "-m", "engine.cli.prepare"], check=False)
    if not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    arguments.json.parent.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(STEPGLASS_HOME=folder, LANGUAGE="en")
        for record in measured(arguments, Path(folder)):
            records[record["name"]] = record | {"load": os.getloadavg()[0]}
            arguments.json.write_text(json.dumps(records, indent=1))
            news = f"{time.monotonic() - began:4.0f} s  {record['name']}"
            print(news, *record["failures"].values(), sep="\n", file=sys.stderr)


def main() -> int:
    arguments = read_arguments()
    records = json.loads(arguments.json.read_text()) if arguments.again or arguments.report else {}
    if not arguments.report:
        measure_all(arguments, records)
    print(report(list(records.values()), arguments.clock))
    return int(any(record["failures"] for record in records.values()))


if __name__ == "__main__":
    sys.exit(main())
