"""The Tokens tab, timed in the real window: `python -m benchmarks.tokens_window TEXT...`."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.window import Session, peak_megabytes, seek_about


def time_text(session: Session, path: Path) -> None:
    bench = session.window.bench
    bench.restore()
    session.run_until(session.settled)
    print(f"\n{path.name}")
    session.timed("Opening, and BPE at 8,000", lambda: session.window.open_paths([path]))
    for method, size in (("wordpiece", 8000), ("unigram", 8000), ("bpe", 32_000)):
        choice = bench.document.method.with_method(method).with_settings(vocab_size=size)
        session.timed(f"{method} at {size:,}", lambda own=choice: bench.edit(own.title, method=own))
        seek_about(session, "  seeking at 1920×1080")
    session.window.resize(1280, 720)
    seek_about(session, "  seeking at 1280×720")
    session.window.resize(1920, 1080)
    for page in ("apply", "compare"):
        session.timed(f"Page {page}", lambda own=page: bench.turn_to(own))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STEPGLASS_HOME"] = home
        session = Session()
        session.timed("Opening the tab", lambda: session.window.show_tab("tokens"))
        for name in sys.argv[1:]:
            time_text(session, Path(name))
        print(f"Peak: {peak_megabytes()} MB")
