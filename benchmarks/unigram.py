"""Unigram against sentencepiece and `tokenizers`, at equal threads and default settings."""

import argparse
import io
import json
import tempfile
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path

import sentencepiece
import tokenizers

from benchmarks.face_set import DATA
from benchmarks.generated_text import generated_text
from benchmarks.timing import seconds
from engine.core.progress import Progress
from engine.core.threads import set_thread_count, thread_count
from engine.tokens import Tokenizer, train
from engine.tokens.files import save_tokenizer

VOCAB_SIZE = 8000
HELD_OUT = 0.1


def their_training(
    lines: list[str], size: int = VOCAB_SIZE
) -> sentencepiece.SentencePieceProcessor:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type="unigram",
        vocab_size=size,
        character_coverage=1.0,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        max_sentence_length=1 << 20,
        bos_id=-1,
        eos_id=-1,
        num_threads=thread_count(),
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def exported(tokenizer: Tokenizer) -> str:
    with tempfile.TemporaryDirectory() as folder:
        save_tokenizer(tokenizer, path := Path(folder) / "tokenizer.json")
        return path.read_text(encoding="utf-8")


def set_up_as_t5(trained: sentencepiece.SentencePieceProcessor) -> str:
    """The library has a fast path for words that start with ▁."""
    vocab = [(trained.id_to_piece(id), trained.get_score(id)) for id in range(VOCAB_SIZE)]
    document = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": vocab, "byte_fallback": False},
    }
    return json.dumps(document)


def their_encoding_seconds(document: str, text: str) -> float:
    """The faster of the whole text and a batch of lines. Neither side makes a Python list."""
    lines = text.split("\n")

    def afresh(encode: Callable[[tokenizers.CompiledTokenizer], object]) -> float:
        """Or its cache would hold the novel's words from the round before."""
        library = tokenizers.Tokenizer.from_str(document).compile()
        return seconds(lambda: encode(library))

    ways = (lambda library: library.encode(text), lambda library: library.encode_batch(lines))
    return min(afresh(way) for way in ways * 3)


def compare(name: str, text: str) -> None:
    """Line ends count for neither side: both are given the unseen text one line at a time."""
    lines = text.split("\n")
    cut = round(len(lines) * (1 - HELD_OUT))
    seen, unseen = "\n".join(lines[:cut]), lines[cut:]
    ours, theirs = train(seen, "unigram").tokenizer, their_training(lines[:cut])
    tokens = sum(len(ours.ids(line)) for line in unseen) / sum(map(len, theirs.encode(unseen)))
    training = seconds(lambda: train(seen, "unigram"), 3)
    their_seconds = seconds(lambda: their_training(lines[:cut]))
    encoding = seconds(lambda: ours.ids(text), 6)
    with_ours, as_t5 = (
        their_encoding_seconds(document, text) / encoding
        for document in (exported(ours), set_up_as_t5(theirs))
    )
    print(
        f"{name:28} training {training:.2f} s, {their_seconds / training:4.1f}×   "
        f"unseen tokens {tokens - 1:+6.1%}   "
        f"encoding {encoding * 1000:3.0f} ms, "
        f"{with_ours:.1f}× with our file, {as_t5:.1f}× set up as T5"
    )


class Watch(Progress):
    """Cancel is answered at the next check, so the longest wait between two is the worst case."""

    longest_wait = 0.0
    _last: float | None = None

    def check(self) -> None:
        now = time.perf_counter()
        self.longest_wait, self._last = max(self.longest_wait, now - (self._last or now)), now


def resident_bytes(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition(f"{field}:")[2].split()[0])


def compare_on_an_opening(name: str, text: str) -> None:
    """A short text and a small vocabulary, as in a class."""
    seen, unseen = text[:50_000], text[-50_000:].split("\n")
    size = len(set(seen)) + 1000
    ours, theirs = train(seen, "unigram", vocab_size=size), their_training(seen.split("\n"), size)
    tokens = sum(len(ours.tokenizer.ids(line)) for line in unseen)
    excess = tokens / sum(map(len, theirs.encode(unseen))) - 1
    print(f"{name:28} from 50,000 characters, at {size:,}: unseen tokens {excess:+.1%}")


def train_on_large(text: str) -> None:
    """In a fresh process, whose peak memory is that of this run. It counts the text. Linux only."""
    train(text[:10_000], "unigram", vocab_size=100)
    before, watch = resident_bytes("VmRSS") - len(text), Watch()
    began = time.perf_counter()
    words = len(train(text, "unigram", progress=watch).words)
    watch.check()
    print(
        f"{len(text) / 1e6:.0f} MB, {words:,} distinct words: {time.perf_counter() - began:.1f} s, "
        f"peak memory {(resident_bytes('VmHWM') - before) / len(text):.1f}× the text, "
        f"Cancel within {watch.longest_wait * 1000:.0f} ms",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--megabytes", type=int, default=50, help="of generated text; 0 for none")
    arguments = parser.parse_args()
    set_thread_count(arguments.threads)
    tokenizers.set_max_threads(thread_count())
    print(f"threads: {thread_count()}")
    for path in sorted((DATA / "text").glob("*.txt")):
        for comparison in (compare, compare_on_an_opening):
            comparison(path.stem, path.read_text(encoding="utf-8"))
    if arguments.megabytes:
        with get_context("spawn").Pool(1, set_thread_count, (thread_count(),)) as fresh:
            fresh.apply(train_on_large, (generated_text(arguments.megabytes),))


if __name__ == "__main__":
    main()
