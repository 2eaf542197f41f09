"""`stepglass-cli tokens train` and `stepglass-cli tokens encode`."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from engine.cli.flags import add_flags, read_method_flags
from engine.cli.table import tell
from engine.cli.terminal import shown_progress
from engine.core.errors import StepglassError
from engine.core.files import refuse_to_overwrite
from engine.core.messages import msg, tr
from engine.core.sources import Source
from engine.tokens import train
from engine.tokens.files import load_tokenizer, save_tokenizer, save_vocabulary
from engine.tokens.parameters import METHODS
from engine.tokens.texts import MOST_BYTES, gather_texts, read_texts

_IDS_AT_ONCE = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    jobs = parser.add_subparsers(required=True, metavar=tr("JOB"))
    for name, summary, add, job in (
        ("train", tr("learn a vocabulary from texts"), _add_train_arguments, _train),
        ("encode", tr("print the token ids of a text"), _add_encode_arguments, _encode),
    ):
        command = jobs.add_parser(name, help=summary, description=summary)
        add(command)
        command.add_argument(
            "--encoding",
            metavar=tr("NAME"),
            help=tr("of the texts, as in cp1251. Default: detected."),
        )
        # Without SUPPRESS, this default would undo a --json that came before the job's name.
        command.add_argument(
            "--json",
            action="store_true",
            default=argparse.SUPPRESS,
            help=tr("print the result as JSON"),
        )
        command.set_defaults(job=job)


def run(arguments: argparse.Namespace) -> int:
    arguments.job(arguments)
    return 0


def _add_train_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", type=Path, nargs="+", metavar=tr("FILE"), help=tr("text files, or folders of them")
    )
    parser.add_argument(
        "--method",
        choices=list(METHODS),
        default="bpe",
        help=tr("how to learn. Default: bpe."),
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar=tr("PATH"), help=tr("write a tokenizer.json")
    )
    parser.add_argument(
        "--vocabulary",
        type=Path,
        metavar=tr("DIR"),
        help=tr("write the vocabulary, and any merges, as new files in this folder"),
    )
    parser.add_argument(
        "--overwrite", action="store_true", help=tr("replace the tokenizer.json if it exists")
    )
    add_flags(parser, *METHODS.values())


def _add_encode_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tokenizer", type=Path, metavar=tr("TOKENIZER"), help=tr("a tokenizer.json")
    )
    parser.add_argument(
        "files",
        type=Path,
        nargs="*",
        metavar=tr("FILE"),
        help=tr("text files, or folders of them. Default: standard input."),
    )
    parser.add_argument("--text", metavar=tr("TEXT"), help=tr("encode this instead of a file"))


def _train(arguments: argparse.Namespace) -> None:
    parameters = read_method_flags(arguments, arguments.method, METHODS)
    sources, output = _gather(arguments.files), arguments.output
    if output and output.exists():
        refuse_to_overwrite(output, (source.path for source in sources))
        if not arguments.overwrite:
            raise StepglassError(
                msg("“{path}” exists. Choose another name, or add --overwrite.", path=output)
            )
    text = _read(sources, arguments.encoding)
    with shown_progress() as progress:
        learning = train(text, arguments.method, progress=progress, **dict(parameters))
    for note in learning.notes:
        tell(str(note))
    tokenizer, written = learning.tokenizer, []
    if output:
        save_tokenizer(tokenizer, output)
        written.append(output)
    if arguments.vocabulary:
        written += save_vocabulary(tokenizer, arguments.vocabulary)
    for path in written:
        tell(tr("Wrote “{path}”.", path=path))
    if not written:
        tell(tr("Nothing was saved. To keep the tokenizer, add -o tokenizer.json."))
    rate = float(learning.tokens_per_word[-1])
    if arguments.json:
        result = {
            "method": arguments.method,
            "settings": dict(parameters),
            "vocab_size": tokenizer.size,
            "steps": len(learning) - 1,
            "tokens_per_word": rate,
            "notes": list(map(str, learning.notes)),
            "written": list(map(str, written)),
        }
        print(json.dumps(result, ensure_ascii=False))
    else:
        print(tr("Vocabulary: {size:,}. Tokens per word: {x:.2f}.", size=tokenizer.size, x=rate))


def _encode(arguments: argparse.Namespace) -> None:
    if arguments.files and arguments.text is not None:
        raise StepglassError(msg("Give either files or --text, not both."))
    tokenizer, text = load_tokenizer(arguments.tokenizer), arguments.text
    if text is None:
        text = _read(_gather(arguments.files) or [_standard_input()], arguments.encoding)
    with shown_progress() as progress:
        progress.begin(msg("Encoding"))
        ids = tokenizer.ids(text, progress)
    unknowns = int(np.isin(ids, tokenizer.model.unknown_ids).sum())
    if arguments.json:
        tokens = tokenizer.model.vocabulary.all_shown(ids)
        result = {"ids": ids.tolist(), "tokens": tokens, "unknowns": unknowns}
        print(json.dumps(result, ensure_ascii=False))
        return
    if unknowns:
        tell(tr("Unknown tokens: {n:,} of {all:,}.", n=unknowns, all=len(ids)))
    for start in range(0, len(ids), _IDS_AT_ONCE):  # a string for each of millions fills the memory
        print(" " * bool(start) + " ".join(map(str, ids[start:][:_IDS_AT_ONCE].tolist())), end="")
    print()


def _gather(paths: list[Path]) -> list[Source]:
    with shown_progress() as progress:
        sources, notes = gather_texts(paths, progress)
    if paths and not sources:
        raise StepglassError(notes[0])
    for note in notes:
        tell(str(note))
    return sources


def _standard_input() -> Source:
    if sys.stdin.isatty():
        raise StepglassError(msg("There is no text. Name a file, add --text, or pipe text in."))
    return Source(tr("standard input"), sys.stdin.buffer.read(MOST_BYTES + 1))


def _read(sources: list[Source], encoding: str | None) -> str:
    with shown_progress() as progress:
        texts = read_texts(sources, encoding, progress)
    for note in texts.notes:
        tell(str(note))
    return texts.text
