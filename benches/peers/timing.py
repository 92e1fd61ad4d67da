"""Times whole processes."""

import math
import os
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    """A run that was stopped or refused has no output and takes for ever."""

    output: str | None
    seconds: float
    megabytes: float


def run_once(command: list[str], folder: Path, limit: float) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        alarm = threading.Timer(limit, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        alarm.cancel()
        output.seek(0)
        # SAT solvers report "unsatisfiable" by status 20.
        if process.returncode not in (0, 20):
            return Timing(None, math.inf, math.nan)
        return Timing(output.read().strip(), seconds, usage.ru_maxrss / 1024)


def interleaved(commands: list[list[str]], folder: Path, runs: int, limit: float) -> list[Timing]:
    """The medians of `runs` rounds, in each of which every command runs once."""
    rounds = [[run_once(command, folder, limit) for command in commands] for _ in range(runs)]
    return [
        Timing(
            timings[0].output,
            statistics.median(timing.seconds for timing in timings),
            statistics.median(timing.megabytes for timing in timings),
        )
        for timings in zip(*rounds, strict=True)
    ]


def duration(seconds: float) -> str:
    if math.isinf(seconds):
        return "stopped"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
