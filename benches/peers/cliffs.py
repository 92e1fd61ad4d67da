"""Looks for problems that cost far more than they need to.

`auto` is compared with every forced engine and order and with the baseline, and a board with the
DLX file that it exports.
"""

import math
import random
from collections.abc import Callable
from pathlib import Path

import exact_covers
from timing import duration, interleaved, run_once

ORDERS = ["rows", "columns", "layers", "diagonals", "antidiagonals", "arms", "arms-diagonal"]
ORDERS += ["rows-reversed", "diagonals-reversed", "antidiagonals-reversed"]
ORDERS += ["breadth-first", "from-side", "spectral", "minimum-frontier"]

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


def read_back(suite: list[Problem], ours: list[str], folder: Path, runs: int) -> bool:
    """Prints a table, and says whether all counts agreed."""
    agreed, dice = True, random.Random(1)
    print("| Board | Tiles | As a board | As a shuffled DLX file | Within 3× or 50 ms |")
    print("|---|---|---|---|---|")
    for board, tiles in suite:
        text = exact_covers.exported(ours, [board, "--tiles", tiles], folder)
        (folder / "back.dlx").write_text(exact_covers.shuffled(text, dice))
        commands = [[*ours, "count", board, "--tiles", tiles], [*ours, "count", "back.dlx"]]
        limit = 5 * min(run_once(commands[0], folder, 12).seconds, 12) + 1
        direct, back = interleaved(commands, folder, runs, limit)
        agreed &= len({direct.output, back.output} - {None}) <= 1
        holds = back.output and back.seconds <= max(3 * direct.seconds, direct.seconds + 0.05)
        cells = [board, tiles, duration(direct.seconds), duration(back.seconds)]
        print("|", " | ".join([*cells, "yes" if holds else "**no**"]), "|", flush=True)
    return agreed


def compare(
    suite: list[Problem], ours: list[str], baseline: list[str], folder: Path, runs: int
) -> bool:
    """Prints a table, and says whether all counts agreed."""
    forced = [["--engine", "determinant"], ["--engine", "dfs"]]
    forced += [["--engine", e, "--order", order] for e in ("frontier", "dfs") for order in ORDERS]
    agreed = True
    print("| Board | Tiles | `auto` | Best forced | Flags | Baseline | Within 2× or 50 ms |")
    print("|---|---|---|---|---|---|---|")
    for board, tiles in suite:
        auto = [*ours, "count", board, "--tiles", tiles]
        first = run_once(auto, folder, 60)
        # A run that takes much longer than `auto` cannot change the verdict.
        limit = min(first.seconds, 60) * 1.5 + 0.03
        tried = [run_once(auto + flags, folder, limit) for flags in forced]
        flags = min(zip(tried, forced, strict=True), key=lambda pair: pair[0].seconds)[1]
        commands = [auto, auto + flags, [*baseline, board, tiles]]
        chosen, best, plain = interleaved(commands, folder, runs, 2 * limit)
        agreed &= len({timing.output for timing in [*tried, chosen, plain]} - {None}) <= 1
        holds = chosen.output and chosen.seconds <= max(2 * best.seconds, best.seconds + 0.05)
        cells = [board, tiles, duration(chosen.seconds), duration(best.seconds)]
        cells += [" ".join(flags[1::2]), duration(plain.seconds), "yes" if holds else "**no**"]
        print("|", " | ".join(cells), "|", flush=True)
    return agreed
