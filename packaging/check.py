"""Tries the downloads in `dist` as a user would: `python3 run.py check windows|linux|macos`."""

import argparse
import sys
from importlib import import_module

from systems import virtual_screen
from targets import TARGETS
from trial import require


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py check")
    parser.add_argument("system", choices=TARGETS)
    target = TARGETS[parser.parse_args().system]
    for download in target.downloads:
        if not download.exists():
            sys.exit(f"There is no {download.name}. Run `run.py package {target.name}` first.")
        megabytes = download.stat().st_size / 1e6
        require(megabytes < target.most_megabytes, f"{download.name} takes {megabytes:.0f} MB")
    with virtual_screen():
        import_module(f"check_{target.name}").check()


if __name__ == "__main__":
    main()
