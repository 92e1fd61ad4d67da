"""Times the package against the program and its peers: `python -I benchmark.py PROGRAM`.

It needs an optimised wheel of tilecount, graphillion 2.1 and xcover 0.2.
"""

import importlib
import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import tilecount as tc

ROUNDS = 5
SMALL_COUNTS = 200
LARGE_COUNTS = [("12x12", "tetrominoes"), ("20x20", "monomino,domino"), ("160x160", "domino")]
SIDE = 6

Work = Callable[[], int]


def race(title: str, entrants: dict[str, Work], repeats: int = 1) -> None:
    """Print each entrant's median time over rounds in which all take turns, and must agree."""
    seconds: dict[str, list[float]] = {name: [] for name in entrants}
    # An untimed round lets xcover compile itself.
    answers = {name: work() for name, work in entrants.items()}
    if len(set(answers.values())) > 1:
        sys.exit(f"{title}: the answers differ: {answers}")
    for _, (name, work) in itertools.product(range(ROUNDS), entrants.items()):
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        seconds[name].append((time.perf_counter() - start) / repeats)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        print(
            f"| {title} | {name} | {1000 * median:.3f} ms | {medians['tilecount'] / median:.2f} |"
        )


def count_race(program: str, board: str, tiles: str, repeats: int = 1) -> None:
    command = [program, "count", board, "--tiles", tiles, "--quiet"]
    entrants: dict[str, Work] = {
        "tilecount": lambda: int(tc.count(board, tiles=tiles)),
        "the program": lambda: int(subprocess.run(command, capture_output=True, check=True).stdout),
    }
    race(f"count {board} by {tiles}", entrants, repeats)


def listing_race() -> None:
    """Each entrant gives every tiling as a collection of tiles, and the tiles are counted."""
    board = f"{SIDE}x{SIDE}"
    options = sorted(list(tile.cells) for tile in tc.heatmap(board, tiles="trominoes"))
    graphillion, xcover = map(importlib.import_module, ["graphillion", "xcover"])

    def by_graphillion() -> int:
        # Placements in reading order keep the diagram small.
        sets = graphillion.setset
        sets.set_universe(list(range(len(options))))
        tilings = sets({})
        for cell in itertools.product(range(SIDE), repeat=2):
            over = {index for index, option in enumerate(options) if cell in option}
            once = sets()
            for index in over:
                once |= sets({"include": [index], "exclude": list(over - {index})})
            tilings &= once
        return sum(len(tiling) for tiling in tilings)

    entrants: dict[str, Work] = {
        "tilecount": lambda: sum(len(one.tiles) for one in tc.tilings(board, tiles="trominoes")),
        "xcover": lambda: sum(len(cover) for cover in xcover.covers(options)),
        "Graphillion": by_graphillion,
    }
    race(f"list {board} by trominoes", entrants)


def main(program: str) -> None:
    sys.set_int_max_str_digits(0)
    print("| Task | By | Time | tilecount's time as a share |\n|---|---|---|---|")
    count_race(program, "8x8", "domino", SMALL_COUNTS)
    for board, tiles in LARGE_COUNTS:
        count_race(program, board, tiles)
    listing_race()


if __name__ == "__main__":
    main(sys.argv[1])
