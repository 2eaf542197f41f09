"""The `.stepglass` file: a zip of versioned JSON and the inputs. See docs/workspace-format.md."""

import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypeAlias

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source, sources_in, stream_hash, stream_size

SUFFIX = ".stepglass"
FORMAT_VERSION = 1
EMBED_BYTES = 64 * 2**20  # of files in all; the rest are named by path and hash
MAX_JSON_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 2**30

_INDEX = "workspace.json"
# \\host\share\, \\?\UNC\host or \??\UNC\host
_SHARE = re.compile(r"[\\/][\\/?](?:[^\\/]*[\\/]?){1,3}")
_TOO_LARGE = msg(
    "Nothing was saved: one file holds at most 1 GB of inputs and 64 MB of settings. Leave out the "
    "largest input."
)

State: TypeAlias = dict[str, Any]
"""Anything that JSON can hold, with `Source` objects anywhere inside."""


def save_workspace(path: Path, state: State, progress: Progress | None = None) -> int:
    """Returns how many inputs are named by their path and not held in the file."""
    return _save(path, state, False, progress or Progress())


def save_whole(path: Path, state: State, progress: Progress | None = None) -> None:
    """With all its inputs inside, or not at all."""
    _save(path, state, True, progress or Progress())


def _save(path: Path, state: State, whole: bool, progress: Progress) -> int:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        packer = _Packer(archive, whole, progress)
        index = {"format": "stepglass", "version": FORMAT_VERSION, "state": state}
        text = json.dumps(index, default=packer.pack, indent=1, allow_nan=False)
        archive.writestr(_INDEX, text, zipfile.ZIP_DEFLATED)
        if _is_too_large(archive):  # it would never open again
            raise StepglassError(_TOO_LARGE)
    return packer.linked


def load_workspace(path: Path, is_own: bool = False) -> State:
    """Only the user's own autosave may hold both a lesson and the paths of files."""

    def refuse(fault: Message) -> StepglassError:
        return StepglassError(
            msg("“{name}” cannot be opened: {fault}", name=path.name, fault=fault)
        )

    damaged = msg("it is damaged, or is not a Stepglass workspace.")
    with as_source(path).open() as stream:
        try:
            archive = zipfile.ZipFile(stream)
            if _is_too_large(archive):
                raise refuse(
                    msg("it unpacks to more than the limit of 1 GB, or 64 MB of settings.")
                )
            unpacker = _Unpacker(archive)
            index = json.loads(_read(archive, _INDEX), object_hook=unpacker.unpack)
            if index["format"] != "stepglass" or not isinstance(index["state"], dict):
                raise refuse(damaged)
            if index["version"] > FORMAT_VERSION:
                raise refuse(msg("it was saved by a newer Stepglass. Update Stepglass to open it."))
            if "lesson" in index["state"] and unpacker.has_links and not is_own:
                raise refuse(msg("a lesson must hold its inputs, and this one names other files."))
        except StepglassError:
            raise
        except _DAMAGE as error:
            raise refuse(damaged) from error
    return index["state"]


def network_shares(state: State) -> list[str]:
    """Where the inputs lie that Windows would ask another computer for."""
    starts = (_SHARE.match(str(each.path)) for each in sources_in(state) if each.path)
    return sorted({each[0] for each in starts if each})


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(KeyError, TypeError, ValueError),
)


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    return unpacked > MAX_UNPACKED_BYTES or archive.getinfo(_INDEX).file_size > MAX_JSON_BYTES


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    entry = archive.getinfo(member)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(member)  # the other methods cannot be told where to stop unpacking
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)


class _Packer:
    def __init__(self, archive: zipfile.ZipFile, whole: bool, progress: Progress) -> None:
        self.linked = 0
        self._archive, self._whole, self._progress = archive, whole, progress
        self._room = MAX_UNPACKED_BYTES if whole else EMBED_BYTES
        self._packed: dict[Source, State] = {}

    def pack(self, source: object) -> State:
        if not isinstance(source, Source):
            raise TypeError(f"a workspace cannot hold {type(source).__name__}")
        self._progress.check()
        if source not in self._packed:
            self._packed[source] = {"$input": source.name, **self._store(source)}
        return self._packed[source]

    def _store(self, source: Source) -> State:
        try:
            with source.open() as stream:
                size = stream_size(stream)
                if self._whole and size > self._room:
                    raise StepglassError(_TOO_LARGE)
                content = stream.read() if source.path is None or size <= self._room else None
                known_hash = stream_hash(stream) if content is None else None
        except StepglassError:
            if self._whole:
                raise
            # A file that has gone missing must not keep the rest of the work from being saved.
            content, known_hash = None, source.expected_hash or ""
        if content is None:
            self.linked += 1
            return {"path": str(source.path), "hash": known_hash}
        self._room -= size
        member = f"inputs/{len(self._packed)}"
        self._archive.writestr(member, content)
        return {"member": member}


class _Unpacker:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.has_links = False
        self._archive = archive
        self._contents: dict[str, bytes] = {}

    def unpack(self, entry: State) -> State | Source:
        if "$input" not in entry:
            return entry
        # Exports are named after their inputs, so a name must not lead into another folder.
        name = str(entry["$input"]).replace("\\", "/").rpartition("/")[2].replace("\0", "")
        if "member" not in entry:
            self.has_links = True
            return Source(name, Path(entry["path"]), str(entry["hash"]))
        if entry["member"] not in self._contents:
            self._contents[entry["member"]] = _read(self._archive, entry["member"])
        return Source(name, self._contents[entry["member"]])
