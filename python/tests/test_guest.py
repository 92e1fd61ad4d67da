"""The package is a good guest in its interpreter. Margins of time are wide, and the work is endless."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
import tilecount as tc

SLOW = {
    "count": lambda **limits: tc.count("1500x1500", **limits),
    "tilings": lambda **limits: sum(1 for _ in tc.tilings("20x20", **limits)),
    "sample": lambda **limits: tc.sample("40x40", tiles="tetrominoes", **limits),
    "heatmap": lambda **limits: tc.heatmap("400x400", **limits),
    "tour": lambda **limits: tc.tour("30x30", **limits),
}
SLOW_AT_EACH_POINT = {
    "sweep": lambda: tc.sweep("{n}x{n}", n=[1500, 1502]),
    "profile": lambda: tc.profile("30x30", tiles="tetrominoes"),
}


@pytest.mark.parametrize("name", [*SLOW, *SLOW_AT_EACH_POINT])
def test_ctrl_c_raises_and_leaves_the_module_usable(name: str) -> None:
    # A shell's background jobs inherit an ignored SIGINT, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the GIL is released.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        (SLOW | SLOW_AT_EACH_POINT)[name]()
    assert time.monotonic() - started < 10
    assert tc.count("8x8") == 12988816


@pytest.mark.parametrize("name", SLOW)
def test_the_time_limit_raises(name: str) -> None:
    with pytest.raises(TimeoutError, match="timeout"):
        SLOW[name](timeout=0.1)


def test_the_memory_limit_raises() -> None:
    with pytest.raises(MemoryError, match="max_memory"):
        tc.count("300x300", tiles="pentominoes", max_memory="20M")


def test_a_puzzles_limits_hold_for_its_methods() -> None:
    puzzle = tc.Puzzle("20x20", tiles="tetrominoes", timeout="1s")
    with pytest.raises(TimeoutError):
        puzzle.count(engine="dfs")


def test_a_stopped_count_goes_on_from_its_checkpoint(tmp_path: Path, caplog: Any) -> None:
    def stop(phase: str, done: float) -> None:
        if done > 0.1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tc.count("200x200", checkpoint=tmp_path / "saved", progress=stop, threads=1)
    with caplog.at_level("INFO", "tilecount"):
        assert tc.count("200x200", checkpoint=tmp_path / "saved") % 1009 == tc.count(
            "200x200", mod=1009
        )
    assert "going on from" in caplog.text


def test_threads_share_a_puzzle() -> None:
    puzzle = tc.Puzzle("6x6")
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: puzzle.count(), range(64))) == {6728}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_work_after_the_parent_has(method: str) -> None:
    puzzle = tc.Puzzle("30x30")
    expected = puzzle.count(), puzzle.sample(seed=1)
    with multiprocessing.get_context(method).Pool(2) as pool:
        count = pool.apply_async(puzzle.count)
        tiling = pool.apply_async(puzzle.sample, (1,))
        assert (count.get(60), tiling.get(60)) == expected


def test_nothing_prints_and_an_unfinished_iterator_lets_python_exit() -> None:
    script = "import tilecount as tc; it = tc.tilings('20x20'); next(it); tc.count('3x3')"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=60, check=False
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_doubtful_reading_warns_at_the_callers_line() -> None:
    with pytest.warns(tc.TilingWarning, match="cell_chars") as caught:
        tc.count("####\n#..#\n#..#\n####\n")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "kind", "named"),
    [
        ({"tils": "L3"}, TypeError, "tils"),
        ({"distinct": "yes"}, TypeError, "distinct"),
        ({"mod": True}, TypeError, "mod"),
        ({"mod": "x"}, ValueError, "mod"),
        ({"engine": object()}, TypeError, "engine"),
        ({"most": ["a", "b"]}, TypeError, "most"),
        ({"grid": "round"}, ValueError, "grid"),
        ({"remove": (9, 9)}, ValueError, "remove"),
        ({"remove": [(0.5, 1)]}, TypeError, "remove"),
        ({"cell_chars": "#"}, ValueError, "cell_chars"),
        ({"engine": "frontier", "no_memo": True}, ValueError, "no_memo"),
        ({"timeout": -1}, ValueError, "timeout"),
        ({"max_memory": "lots"}, ValueError, "max_memory"),
        ({"threads": 0}, ValueError, "threads"),
        ({"progress": 3}, TypeError, "progress"),
        ({"tiles": []}, ValueError, "tiles"),
    ],
)
def test_bad_input_names_the_keyword(options: Any, kind: type[Exception], named: str) -> None:
    with pytest.raises(kind, match=named) as caught:
        tc.count("4x4", **options)
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    "board",
    [None, 8, b"8x8", [1, 2], [(0, 0), (0, 0)], [(0, 0), (0, 1, 2)], [(0, 0), (2**40, 0)],
     [(-(2**31) + 1, 0), (2**31 - 1, 0)], "8x", "\ud800"],
)  # fmt: skip
def test_a_bad_board_is_refused(board: Any) -> None:
    with pytest.raises((TypeError, ValueError)):
        tc.count(board)
