"""Opens CSV files of a million rows by 20 columns, beside bare `polars.read_csv`.

Run as `python -m benchmarks.read_table [ROWS]`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from engine.tables import read_table

REPEATS = 3
# VmHWM, unlike getrusage, does not inherit the peak of the parent process.
PEAK = (
    "import sys; from engine.tables import read_table; read_table(sys.argv[1]); "
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)


def tables(rows):
    random = np.random.default_rng(0)
    decimals = pl.DataFrame({f"x{n}": random.normal(50, 20, rows).round(4) for n in range(20)})
    yield "decimals", decimals, "", {}
    yield "decimal commas", decimals, "", {"separator": ";", "decimal_comma": True}
    towns = pl.Series(["Leeds", "York", "Bath", "Milton Keynes"])
    mixed = decimals[:, :12].with_columns(
        *(pl.Series(f"n{n}", random.integers(0, 10_000, rows)) for n in range(5)),
        *(towns.gather(random.integers(0, 4, rows)).alias(f"town{n}") for n in range(2)),
        day=pl.Series(random.integers(10_000, 20_000, rows)).cast(pl.Date),
    )
    yield "numbers, words and dates", mixed, "", {}
    money = pl.Series([f"${amount:,.2f}" for amount in random.normal(5000, 2000, 100_000)])
    amounts = {f"x{n}": money.gather(random.integers(0, len(money), rows)) for n in range(20)}
    yield "currency signs and thousands, which polars leaves as text", pl.DataFrame(amounts), "", {}
    yield "decimals, with a stray word at the end", decimals, "1," * 19 + "oops\n", {}


def seconds(read):
    wall, cpu = time.perf_counter(), time.process_time()
    read()
    return time.perf_counter() - wall, time.process_time() - cpu


def compare(name, path, peer_path, dialect):
    runs = [
        (*seconds(lambda: read_table(path)), *seconds(lambda: pl.read_csv(peer_path, **dialect)))
        for _ in range(REPEATS)
    ]
    ours, our_cpu, peer, peer_cpu = np.min(runs, axis=0)
    line = f"{name}: {ours:.2f} s, polars {peer:.2f} s, {ours / peer:.2f}× "
    line += f"({our_cpu / peer_cpu:.2f}× in CPU time)"
    if sys.platform == "linux":
        peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
        line += f", peak {peak / 1024:.0f} MB"
    print(line, flush=True)


def main():
    rows = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        clean, path = Path(folder, "clean.csv"), Path(folder, "table.csv")
        for name, frame, ending, dialect in tables(rows):
            frame.write_csv(clean, **dialect)  # for polars, which refuses the stray word
            path.write_bytes(clean.read_bytes() + ending.encode())
            compare(name, path, clean, dialect)


if __name__ == "__main__":
    main()
