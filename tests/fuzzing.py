"""Damages sound files at random, and shows that oversized ones are refused cheaply."""

import os
import random
import re
import subprocess
import sys

from tests.samples import ROOT

_ODD_NUMBERS = (b"0", b"-1", b"1e999", b"nan", b"2147483648", b"99999999999999999999", b"")


def rounds(usual):
    """STEPGLASS_FUZZ=5000 asks for a long run."""
    return int(os.environ.get("STEPGLASS_FUZZ", usual))


def damaged(sound, count, seed=0):
    """Copies of the bytes, each with one to three faults."""
    rng = random.Random(seed)
    for _ in range(count):
        content = sound
        for _ in range(rng.randint(1, 3)):
            content = _one_fault(content, rng)
        yield content


def _one_fault(content, rng):
    start = rng.randrange(len(content) + 1)
    stop = start + rng.choice([1, 1, 4, 40, 400])
    number = re.compile(rb"-?\d+(\.\d+)?").search(content, start)
    match rng.randrange(7):
        case 0:
            return content[:start]
        case 1:
            return content[:start] + content[stop:]
        case 2:
            return content[:stop] + content[start:]
        case 3 | 4 if number:
            return content[: number.start()] + rng.choice(_ODD_NUMBERS) + content[number.end() :]
        case _:
            return content[:start] + rng.randbytes(len(content[start:stop][:8])) + content[stop:]


_CAPPED = """
import resource, sys, time
from engine.core.errors import StepglassError
{imports}
def held():
    return int(open("/proc/self/status").read().split("VmData:")[1].split()[0]) * 1024
cap = held() + {megabytes} * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    began = time.process_time()
    try:
        {call}
    except StepglassError as error:
        assert time.process_time() - began < {seconds}, path
        print(" ".join(str(error).split()))
    else:
        sys.exit(path + " was accepted")
"""


def refused_under_cap(imports, call, paths, megabytes=500, seconds=2):
    """Runs `call` on each `path` in one process whose memory is capped. Gives the messages."""
    script = _CAPPED.format(imports=imports, call=call, megabytes=megabytes, seconds=seconds)
    command = [sys.executable, "-c", script, *map(str, paths)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
