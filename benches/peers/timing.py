"""Times whole processes."""

import math
import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

#: Short commands take more rounds than were asked for, until they have had this many seconds.
STEADY_SECONDS = 1.0
MOST_ROUNDS = 25


@dataclass(frozen=True)
class Timing:
    """A run that was stopped or refused has no output and takes for ever."""

    output: str | None
    seconds: float
    megabytes: float
    #: The time limit, if that is what ended it.
    stopped_after: float | None = None

    @property
    def time(self) -> str:
        if self.stopped_after is not None:
            return f"over {duration(self.stopped_after)}"
        return "refused" if self.output is None else duration(self.seconds)

    @property
    def memory(self) -> str:
        return "" if self.output is None else f"{self.megabytes:.0f}"


def run_once(command: list[str], folder: Path, limit: float) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        # `Popen.kill` may reap the process, which would leave `wait4` nothing to wait for.
        alarm = threading.Timer(limit, os.kill, [process.pid, signal.SIGKILL])
        alarm.start()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        alarm.cancel()
        alarm.join()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        # SAT solvers report "unsatisfiable" by status 20.
        if process.returncode not in (0, 20):
            return Timing(None, math.inf, math.nan, limit if seconds >= limit else None)
        return Timing(output.read().strip(), seconds, usage.ru_maxrss / 1024)


def interleaved(
    commands: list[list[str]], folder: Path, runs: int, limits: Sequence[float]
) -> list[Timing]:
    """The medians of at least `runs` rounds, in each of which every command runs once.

    Each command has its own time limit. One that fails in the first round is not run again.
    """
    steady = time.perf_counter() + (STEADY_SECONDS if runs > 1 else 0)
    taken: list[list[Timing]] = [[] for _ in commands]
    for done in range(max(runs, MOST_ROUNDS)):
        if done >= runs and time.perf_counter() > steady:
            break
        for command, limit, timings in zip(commands, limits, taken, strict=True):
            if not timings or timings[0].output is not None:
                timings.append(run_once(command, folder, limit))
    return [median(timings) for timings in taken]


def median(timings: list[Timing]) -> Timing:
    """The run in the middle by time."""
    seconds = statistics.median_low(timing.seconds for timing in timings)
    return next(timing for timing in timings if timing.seconds == seconds)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def speed_up(ours: Timing, theirs: Timing) -> str:
    """How many times as long as ours their run took."""
    if ours.output is None or theirs.output is None and theirs.stopped_after is None:
        return ""
    ratio = (theirs.stopped_after or theirs.seconds) / ours.seconds
    digits = 2 if ratio < 2 else 1 if ratio < 20 else 0
    return f"{'over ' if theirs.stopped_after else ''}{ratio:.{digits}f}×"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*columns: str) -> None:
    print_row(*columns)
    print("|" + "---|" * len(columns))
