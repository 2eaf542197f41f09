"""Makes one system's downloads in `dist`: `python3 run.py package windows|linux|macos`."""

import argparse
import os
from importlib import import_module

from chores import announce, size_of
from recipe import make_runtime
from systems import virtual_screen
from targets import DIST, TARGETS


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py package")
    parser.add_argument("system", choices=TARGETS)
    target = TARGETS[parser.parse_args().system]
    os.umask(0o022)  # every user of a computer must be able to read what is installed
    DIST.mkdir(exist_ok=True)
    with virtual_screen():
        make_runtime(target)
    announce(f"Compressing {size_of(target.runtime) / 1e6:.0f} MB")
    import_module(f"for_{target.name}").wrap()
    for download in target.downloads:
        print(f"{download.stat().st_size / 1e6:.0f} MB  {download}")


if __name__ == "__main__":
    main()
