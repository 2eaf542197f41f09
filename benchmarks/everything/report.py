"""The raw figures as one Markdown table, with what misses its target in bold and listed below."""

from collections.abc import Iterable

from benchmarks.everything.running import Record

LEAST_RATIO, LONGEST_STALL, LONGEST_CANCEL, MOST_GROWTH = 2, 0.1, 0.2, 15

_HEADINGS = (
    "Method",
    "Input",
    "API, ms",
    "Against the fastest peer",
    "Command, s",
    "Window, s",
    "Memory, MB",
    "Stall, ms",
    "Cancel, ms",
)
_WAYS = "api", "command", "window"
_NOTHING = "–"


def report(records: list[Record], clock: str) -> str:
    """`clock` is "seconds" or "processor"."""
    rows = [Row(record, clock) for record in records]
    table = [_HEADINGS, ["---"] * len(_HEADINGS), *(row.cells for row in rows)]
    lines = [f"| {' | '.join(cells)} |" for cells in table]
    misses = [f"- {row.name}: {'; '.join(row.misses)}" for row in rows if row.misses]
    return "\n".join([*lines, "", "Misses:" if misses else "No misses.", "", *misses]).strip()


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 9.95 else f"{number:.{1 if number >= 0.995 else 2}f}"


def _count(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1e6:g}M" if number >= 1e6 else f"{number / 1e3:g}k"


def _by_size(texts: Iterable[str]) -> str:
    return " / ".join(texts)


class Row:
    def __init__(self, record: Record, clock: str) -> None:
        self._record, self._clock, self.name = record, clock, record["name"]
        failures = record["failures"].items()
        self.misses = [f"{way} failed ({why.splitlines()[-1]})" for way, why in failures]
        sizes = f"{_by_size(map(_count, record.get('sizes', ())))} {record.get('unit', '')}"
        self.cells = [
            self.name,
            sizes.strip(),
            self._times("api", 1000),
            self._against_peers(),
            self._times("command"),
            self._times("window"),
            self._memory(),
            self._stall(),
            self._cancel(),
        ]

    def _marked(self, text: str, is_miss: bool, miss: str) -> str:
        if is_miss:
            self.misses.append(miss)
        return f"**{text}**" if is_miss else text

    def _runs(self, way: str) -> list[Record]:
        opening = self._record.get("opening")
        return [opening] if opening and way == "window" else self._record.get(way, [])

    def _times(self, way: str, scale: int = 1) -> str:
        times = [run[self._clock] for run in self._runs(way)]
        texts = [_short(scale * each) for each in times]
        if len(times) == 3:
            growth, most = times[2] / times[1], MOST_GROWTH * 10 ** self._record["quadratic"]
            miss = f"{way} takes {growth:.0f}× the time for 10× the input"
            texts[2] = self._marked(texts[2], growth > most, miss)
        return _by_size(texts + ["**failed**"] * (way in self._record["failures"]))

    def _against_peers(self) -> str:
        if library := self._record.get("calls"):
            return f"calls {library}"
        peers, texts, names = self._record.get("peers", {}), [], []
        for place, ours in enumerate(self._runs("api")):
            ran = {name: runs[place] for name, runs in peers.items() if place < len(runs)}
            ran = {name: run for name, run in ran.items() if self._clock in run}
            if not ran:
                break
            names.append(name := min(ran, key=lambda each: ran[each][self._clock]))
            ratio, is_bound = ran[name][self._clock] / ours[self._clock], "timed_out" in ran[name]
            text = f"{'>' * is_bound}{_short(ratio)}×"
            miss = f"{text} {name} at {_count(self._record['sizes'][place])}"
            texts.append(self._marked(text, ratio < LEAST_RATIO and not is_bound, miss))
        parts = [f"{_by_size(texts)} {', '.join(dict.fromkeys(names))}"] if texts else []
        if texts and self._record["one_thread"]:
            parts.append("one thread")
        parts += [f"{name} not run" for name, runs in peers.items() if not runs]
        return "; ".join(parts)

    def _memory(self) -> str:
        peaks = [max((run["megabytes"] for run in self._runs(way)), default=None) for way in _WAYS]
        return _by_size(_NOTHING if each is None else f"{each:,}" for each in peaks)

    def _stall(self) -> str:
        runs = {"opening": self._record.get("opening"), "the sample": self._record.get("turning")}
        sizes = map(_count, self._record.get("sizes", ()))
        runs |= zip(sizes, self._record.get("window", ()), strict=False)
        stalls = [(run["stall"], run["stall_working"], at) for at, run in runs.items() if run]
        if not stalls:
            return ""
        stall, working, at = max(stalls)
        miss = f"a stall of {1000 * stall:.0f} ms ({1000 * working:.0f} working) at {at}"
        return self._marked(f"{1000 * stall:.0f}", stall > LONGEST_STALL, miss)

    def _cancel(self) -> str:
        if "cancel" not in self._record:
            return ""
        clicked = self._record["cancel"]  # None if the job was over before the click
        seconds = clicked or self._record["window"][-1]["silence"]
        text = f"{'' if clicked else '≈'}{1000 * seconds:.0f}"
        return self._marked(text, seconds > LONGEST_CANCEL, f"Cancel takes {text} ms")
