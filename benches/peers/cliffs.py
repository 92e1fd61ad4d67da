"""Compares `auto` with every forced engine and order, and with the baseline, on varied problems."""

import math
import random
from collections.abc import Callable
from pathlib import Path

from timing import duration, interleaved, run_once

ORDERS = ["rows", "columns", "layers", "diagonals", "antidiagonals", "arms", "arms-diagonal"]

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


def compare(ours: list[str], baseline: str, folder: Path, runs: int) -> bool:
    """Prints a table, and says whether all counts agreed."""
    draw_boards(folder)
    forced = [["--engine", "determinant"], ["--engine", "dfs"]]
    forced += [["--engine", e, "--order", order] for e in ("frontier", "dfs") for order in ORDERS]
    agreed = True
    print("| Board | Tiles | `auto` | Best forced | Flags | Baseline | Within 2× or 50 ms |")
    print("|---|---|---|---|---|---|---|")
    for board, tiles in PROBLEMS:
        auto = [*ours, "count", board, "--tiles", tiles]
        first = run_once(auto, folder, 60)
        # A run that takes much longer than `auto` cannot change the verdict.
        limit = min(first.seconds, 60) * 1.5 + 0.03
        tried = [run_once(auto + flags, folder, limit) for flags in forced]
        flags = min(zip(tried, forced, strict=True), key=lambda pair: pair[0].seconds)[1]
        commands = [auto, auto + flags, [baseline, board, tiles]]
        chosen, best, plain = interleaved(commands, folder, runs, 2 * limit)
        agreed &= len({timing.output for timing in [*tried, chosen, plain]} - {None}) == 1
        holds = chosen.seconds <= max(2 * best.seconds, best.seconds + 0.05)
        cells = [board, tiles, duration(chosen.seconds), duration(best.seconds)]
        cells += [" ".join(flags[1::2]), duration(plain.seconds), "yes" if holds else "**no**"]
        print("|", " | ".join(cells), "|", flush=True)
    return agreed
