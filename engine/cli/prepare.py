"""Compiles every subject's kernels ahead of their first use: `python -m engine.cli.prepare`."""

from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules

import engine


def prepare_every_subject() -> None:
    for package in iter_modules(engine.__path__):
        if package.ispkg and find_spec(name := f"engine.{package.name}.preparation"):
            import_module(name).prepare_all()


if __name__ == "__main__":
    prepare_every_subject()
