"""BPE and WordPiece against sentencepiece, rustbpe and tokenizers, at equal threads.

Ratios above 1 mean that Stepglass is faster. Run it as `python -m benchmarks.tokens`.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import rustbpe
import sentencepiece
import tokenizers

from benchmarks.face_set import DATA
from benchmarks.generated_text import generated_text
from benchmarks.timing import seconds
from engine.core.threads import set_thread_count, thread_count
from engine.tokens import train
from engine.tokens.files import save_tokenizer
from engine.tokens.preparation import prepare_all

NOVELS = DATA / "text"
GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
RUNS = {
    "characters": {"method": "bpe"},
    "bytes": {"method": "bpe", "alphabet": "bytes"},
    "wordpiece": {"method": "wordpiece"},
}

# Linux only. The peak counts the text itself, but not Python and its libraries.
_MEMORY_PROBE = """
import re, sys
from pathlib import Path
from engine.tokens import train
def kilobytes(name): return int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
train("low lower", **{settings})
before = kilobytes("VmRSS")
train(Path(sys.argv[1]).read_text("utf-8"), vocab_size=32000, **{settings})
print(1024 * (kilobytes("VmHWM") - before))
"""  # noqa: E501

# tokenizers 1.0 has no trainers, and the engine needs it, so 0.23 runs in a process of its own.
_OLD_TRAINER = """
import sys, time
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
lines = sys.stdin.buffer.read().decode().splitlines()
tokenizer = Tokenizer(models.BPE())
tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
trainer = trainers.BpeTrainer(vocab_size=int(sys.argv[1]), min_frequency=2, show_progress=False)
began = time.perf_counter()
tokenizer.train_from_iterator(lines, trainer)
print(time.perf_counter() - began)
"""


def by_sentencepiece(lines: list[str], size: int) -> None:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=io.BytesIO(),
        model_type="bpe",
        vocab_size=size,
        character_coverage=1.0,
        normalization_rule_name="identity",
        max_sentence_length=1 << 20,
        hard_vocab_limit=False,
        num_threads=thread_count(),
        minloglevel=2,
    )


def by_rustbpe(lines: list[str], size: int) -> None:
    rustbpe.Tokenizer().train_from_iterator(iter(lines), size, pattern=GPT2_WORDS)


def old_tokenizers_time(folder: Path, text: str, size: int) -> float:
    command = [sys.executable, "-c", _OLD_TRAINER, str(size)]
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    return float(subprocess.check_output(command, input=text.encode(), env=environment))


def compare_training(name: str, text: str, size: int, rounds: int, old: Path | None) -> None:
    lines = text.splitlines(keepends=True)
    ours = {
        run: seconds(partial(train, text, vocab_size=size, **settings), 2 * rounds)
        for run, settings in RUNS.items()
    }
    peers = {
        peer.__name__[3:]: seconds(partial(peer, lines, size), rounds)
        for peer in (by_sentencepiece, by_rustbpe)
    }
    if old:
        peers["tokenizers 0.23"] = old_tokenizers_time(old, text, size)
    best = min(peers.values())
    print(
        f"{name:<28}{size:>6}",
        f"characters {best / ours['characters']:.1f}x, bytes {best / ours['bytes']:.1f}x",
        f"({peers['rustbpe'] / ours['bytes']:.1f}x rustbpe);",
        f"WordPiece takes {ours['wordpiece'] / ours['characters']:.1f} of BPE's time |",
        *(f"{who} {time:.3f} s" for who, time in (ours | peers).items()),
        flush=True,
    )


def compare_encoding(name: str, text: str, rounds: int) -> None:
    """The peer loads our export. Both give a list of ids, and neither has seen the text before."""
    ratios = []
    for run, settings in RUNS.items():
        ours = train(text, **settings).tokenizer
        with tempfile.TemporaryDirectory() as folder:
            save_tokenizer(ours, path := Path(folder) / "tokenizer.json")
            their_time = min(their_encoding_time(path, text) for _ in range(rounds))
        our_time = seconds(partial(ours.encode, text), 2 * rounds)
        ratios.append(f"{run} {their_time / our_time:.1f}x ({our_time:.3f} s)")
    print(f"{name:<28}encode", ", ".join(ratios), flush=True)


def their_encoding_time(path: Path, text: str) -> float:
    theirs = tokenizers.Tokenizer.from_file(str(path)).compile()
    return seconds(lambda: list(theirs.encode(text, add_special_tokens=False).ids))


def report_memory(text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "text.txt"
        size = path.write_bytes(text.encode())
        for run, settings in RUNS.items():
            command = [sys.executable, "-c", _MEMORY_PROBE.format(settings=settings), path]
            print(f"memory, {run}: {int(subprocess.check_output(command)) / size:.1f}x the text")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["novels", "encoding", "generated", "memory"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sizes", nargs="+", type=int, default=[8000, 32_000])
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--old-tokenizers", type=Path, help="a folder that holds tokenizers 0.23")
    options = parser.parse_args()
    set_thread_count(options.threads)
    os.environ["RAYON_NUM_THREADS"] = str(thread_count())
    tokenizers.set_max_threads(thread_count())
    prepare_all()
    for path in sorted(NOVELS.glob("*.txt")):
        text = path.read_text("utf-8")
        for size in options.sizes if "novels" in options.parts else ():
            compare_training(path.stem, text, size, options.rounds, options.old_tokenizers)
        if "encoding" in options.parts:
            compare_encoding(path.stem, text, options.rounds)
    if {"generated", "memory"} & set(options.parts):
        text = generated_text()
        for size in options.sizes if "generated" in options.parts else ():
            compare_training("generated, 50 MB", text, size, 1, options.old_tokenizers)
        if "memory" in options.parts:
            report_memory(text)


if __name__ == "__main__":
    main()
