"""Runs a lab as the window would: every step, some clicks, and every export."""

import numpy as np

from engine.core.progress import Progress
from engine.core.sources import Source
from engine.labs.lab import Given
from engine.labs.panels import Chart


def lesson_of(lab, files=None, choices=None, **settings):
    sources = {
        key: Source(name, content if isinstance(content, bytes) else content.encode())
        for key, (name, content) in (files or {}).items()
    }
    return lab.run(Given(sources, choices or {}), lab.settings.changed(**settings), Progress())


def walk(lesson, folder):
    """Gives the last caption."""
    captions = []
    for step in range(len(lesson)):
        view = lesson.view(step, (None, 1, 10**6)[step % 3])
        captions.append(str(view.caption))
        words = " ".join(map(str, (view.caption, *view.formula, *view.notes)))
        assert "nan" not in words.split()
        assert view.formula and max(view.lines) < len(lesson.pseudocode)
        for chart in (each for each in (view.main, *view.charts) if isinstance(each, Chart)):
            left, right, bottom, top = chart.extent
            assert np.isfinite(chart.extent).all() and left < right and bottom < top
    assert len(set(captions)) == len(captions)
    assert lesson.outputs
    for output in lesson.outputs:
        output.write(folder / output.file_name)
        assert (folder / output.file_name).stat().st_size
    return captions[-1]
