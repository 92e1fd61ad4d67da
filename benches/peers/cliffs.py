"""Looks for problems that cost far more than they need to.

`auto` is compared with every forced engine and order and with the baseline, and a board with the
DLX file that it exports.
"""

import math
import random
from collections.abc import Callable
from pathlib import Path

import exact_covers
from timing import Timing, interleaved, print_head, print_row, run_once

ORDERS = ["rows", "columns", "layers", "diagonals", "antidiagonals", "arms", "arms-diagonal"]
ORDERS += ["rows-reversed", "diagonals-reversed", "antidiagonals-reversed"]
ORDERS += ["breadth-first", "from-side", "spectral", "minimum-frontier"]

#: The time limits, in seconds, on `auto` and on each of the many forced runs.
LONGEST_AUTO = 6
LONGEST_FORCED = 1
#: A difference of this many seconds is no cliff, whatever the ratio.
SLACK = 0.05

# A board, and its tiles.
Problem = tuple[str, str]

PROBLEMS = [
    ("8x8", "domino"),
    ("22x22", "domino"),
    ("2x20000", "domino"),
    ("6x100", "tetrominoes"),
    ("100x6", "tetrominoes"),
    ("10x10", "tetrominoes"),
    ("12x12", "L3"),
    ("18x18", "monomino,domino"),
    ("aztec:9", "domino,O4"),
    ("holes.txt", "monomino,L3"),
    ("holes.txt", "monomino,domino"),
    ("ring.txt", "domino"),
    ("ring.txt", "trominoes"),
    ("ell.txt", "tetrominoes"),
    ("comb.txt", "monomino,trominoes"),
    ("islands.txt", "tetrominoes"),
    ("disc.txt", "monomino,domino"),
    ("4x4x8", "domino"),
    ("3x4x4", "L3"),
    ("4x4x20", "I4"),
    ("6x6x6", "1x2x4"),
    ("3x3x3", "soma"),
    ("torus:10x10", "domino"),
    ("cylinder:39x8", "trominoes"),
    ("moebius:10x12", "domino"),
    ("klein:6x6", "L3"),
    ("6x20", "hexominoes"),
    ("7x6", "polyominoes:7"),
    ("21x21", "1x7"),
    ("20x20", "T4"),
    ("13x13", "squares"),
    ("6x10", "pentominoes=1"),
    ("13x13", "monomino=1,L3"),
    ("6x8", "tetrominoes=0..3"),
]

# For each kind of board that is drawn from a seed, its tiles and their greatest width.
WIDTHS = {
    "box": {
        "domino": 20,
        "monomino,domino": 16,
        "trominoes": 11,
        "monomino,L3": 13,
        "tetrominoes": 9,
        "T4,L4": 9,
        "domino,O4": 16,
        "I3,I4": 10,
        "P5,Y5": 9,
        "pentominoes": 7,
        "monomino=0..4,I3": 11,
        "O4=3,L3": 11,
    },
    "solid": {"domino": 5, "L3": 3, "I3": 4, "monomino,domino": 4},
    "triangles": {"lozenge,moniamond": 14, "triamond": 10, "tetriamonds": 8, "sphinx": 9},
    "hexagons": {"dihex": 16, "stone,bone": 10, "trihexes": 8, "monohex,dihex": 14},
}


def draw_boards(folder: Path) -> None:
    dice = random.Random(1)
    boards: dict[str, tuple[int, int, Callable[[int, int], bool]]] = {
        "holes": (18, 18, lambda r, c: dice.random() > 0.08),
        "ring": (40, 40, lambda r, c: not (6 <= r < 34 and 6 <= c < 34)),
        "ell": (40, 40, lambda r, c: c < 8 or r >= 32),
        "comb": (24, 45, lambda r, c: r < 5 or c % 10 < 5),
        "islands": (17, 17, lambda r, c: r != 8 and c != 8),
        "disc": (22, 22, lambda r, c: math.hypot(r - 10.5, c - 10.5) < 10.7),
    }
    for name, (rows, columns, is_cell) in boards.items():
        lines = ["".join(".#"[is_cell(r, c)] for c in range(columns)) for r in range(rows)]
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")


def drawn(dice: random.Random, file: Path) -> Problem:
    """A board of any kind, about as wide as its tiles allow for a count of a second or less."""
    kind = dice.choice(["box", "box", "holes", "holes", "joined", "solid", "triangles", "hexagons"])
    tiles, widest = dice.choice(list(WIDTHS.get(kind, WIDTHS["box"]).items()))
    width = dice.randint(widest * 2 // 3, widest)
    # Tiles of 2, 3 and 4 cells can all fill a multiple of 12, and those of 5 need one of 5.
    step = 5 if "5" in tiles or "pent" in tiles else 12
    length = step * dice.randint(1, 36 // step)
    rows, columns = dice.sample([width, length], 2)
    if kind == "holes":
        lines = [["#"] * columns for _ in range(rows)]
        for cell in dice.sample(range(rows * columns), step * (rows * columns // (20 * step))):
            lines[cell // columns][cell % columns] = "."
        file.write_text("".join("".join(line) + "\n" for line in lines))
        return file.name, tiles
    if kind == "joined":
        surface = dice.choice(["cylinder", "torus", "moebius", "klein"])
        return f"{surface}:{width // 2}x{length}", tiles
    if kind == "solid":
        return "x".join(map(str, dice.sample([width, 3, length], 3))), tiles
    return f"{'' if kind == 'box' else 'parallelogram:'}{rows}x{columns}", tiles


def problems(seed: int | None, folder: Path) -> list[Problem]:
    """The fixed problems, or as many drawn from `seed`. Their pictures are saved in `folder`."""
    if seed is None:
        draw_boards(folder)
        return PROBLEMS
    dice = random.Random(seed)
    return [drawn(dice, folder / f"drawn-{index}.txt") for index in range(len(PROBLEMS))]


def verdict(tested: Timing, other: Timing, factor: int) -> str:
    bound = max(factor * other.seconds, other.seconds + SLACK)
    return "yes" if tested.output is not None and tested.seconds <= bound else "**no**"


def read_back(suite: list[Problem], ours: list[str], folder: Path, runs: int) -> bool:
    """Prints a table, and says whether all counts agreed."""
    agreed, dice = True, random.Random(1)
    print_head("Board", "Tiles", "As a board", "As a shuffled DLX file", "Within 3× or 50 ms")
    for board, tiles in suite:
        commands = [[*ours, "count", board, "--tiles", tiles], [*ours, "count", "back.dlx"]]
        first = run_once(commands[0], folder, LONGEST_AUTO)
        if first.output is None:
            print_row(board, tiles, first.time, "", "")
            continue
        text = exact_covers.exported(ours, [board, "--tiles", tiles], folder)
        (folder / "back.dlx").write_text(exact_covers.shuffled(text, dice))
        direct, back = interleaved(commands, folder, runs, [4 * first.seconds + 1] * 2)
        agreed &= len({direct.output, back.output} - {None}) <= 1
        print_row(board, tiles, direct.time, back.time, verdict(back, direct, 3))
    return agreed


def compare(
    suite: list[Problem], ours: list[str], baseline: list[str], folder: Path, runs: int
) -> bool:
    """Prints a table, and says whether all counts agreed."""
    forced = [["--engine", "determinant"], ["--engine", "dfs"]]
    forced += [["--engine", e, "--order", order] for e in ("frontier", "dfs") for order in ORDERS]
    agreed = True
    print_head("Board", "Tiles", "`auto`", "Best forced", "Flags", "Baseline", "Within 2× or 50 ms")
    for board, tiles in suite:
        auto = [*ours, "count", board, "--tiles", tiles]
        first = run_once(auto, folder, LONGEST_AUTO)
        # Only a run in about half the time of `auto` can change the verdict.
        limit = min(0.6 * first.seconds + SLACK / 2, LONGEST_FORCED)
        best, flags, outputs = Timing(None, math.inf, math.nan, limit), [], {first.output}
        for candidate in forced:
            tried = run_once(auto + candidate, folder, min(limit, best.seconds))
            outputs.add(tried.output)
            if tried.seconds < best.seconds:
                best, flags = tried, candidate
        chosen, plain = first, run_once([*baseline, board, tiles], folder, 2 * limit)
        if flags and first.output is not None:
            chosen, best = interleaved([auto, auto + flags], folder, runs, [LONGEST_AUTO] * 2)
        agreed &= len((outputs | {plain.output}) - {None}) <= 1
        holds = verdict(chosen, best, 2)
        if holds == "yes" and not flags and chosen.seconds > 2 * LONGEST_FORCED:
            holds = "not known"
        print_row(board, tiles, chosen.time, best.time, " ".join(flags[1::2]), plain.time, holds)
    return agreed
