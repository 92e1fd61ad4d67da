"""Writes the DLX files on which tilecount is raced against dlx-rs and xcover."""

import itertools
import random
import subprocess
from pathlib import Path

POLYFORMS = {
    "pentominoes-6x10": ["6x10", "--tiles", "pentominoes=1"],
    "pentominoes-2x3x10": ["2x3x10", "--tiles", "pentominoes=1"],
    "soma": ["3x3x3", "--tiles", "soma"],
    "hexiamonds": ["parallelogram:6x6", "--tiles", "hexiamonds=1"],
    "tetrominoes-6x6": ["6x6", "--tiles", "tetrominoes"],
}

NAMES = ["queens-12", "queens-13", "langford-11", "langford-12", *POLYFORMS]


def queens(n: int) -> str:
    """Every row and column once, and every diagonal at most once."""
    lines = [f"{line}{i}" for i in range(n) for line in "rc"]
    diagonals = [f"{line}{i}" for i in range(2 * n - 1) for line in "ab"]
    squares = itertools.product(range(n), repeat=2)
    options = [f"r{r} c{c} a{r + c} b{r - c + n - 1}" for r, c in squares]
    return "\n".join([" ".join([*lines, "|", *diagonals]), *options]) + "\n"


def langford(n: int) -> str:
    """The two copies of each number k from 1 to n have k places between them."""
    items = [f"k{k}" for k in range(1, n + 1)] + [f"s{place}" for place in range(2 * n)]
    options = [
        f"k{k} s{place} s{place + k + 1}" for k in range(1, n + 1) for place in range(2 * n - k - 1)
    ]
    return "\n".join([" ".join(items), *options]) + "\n"


def exported(tilecount: list[str], puzzle: list[str], folder: Path) -> str:
    command = [*tilecount, "export", *puzzle, "--format", "dlx", "--quiet"]
    return subprocess.run(command, check=True, cwd=folder, capture_output=True, text=True).stdout


def shuffled(text: str, dice: random.Random) -> str:
    """The same cover, with nothing left in the order of its items and options."""

    def mixed(words: list[str]) -> list[str]:
        return dice.sample(words, len(words))

    items, *options = text.splitlines()
    head = " | ".join(" ".join(mixed(part.split())) for part in items.split(" | "))
    return "\n".join([head, *(" ".join(mixed(option.split())) for option in mixed(options))]) + "\n"


def write(tilecount: list[str], folder: Path) -> None:
    for name in NAMES:
        if name in POLYFORMS:
            text = exported(tilecount, POLYFORMS[name], folder)
        else:
            kind, size = name.split("-")
            text = (queens if kind == "queens" else langford)(int(size))
        (folder / f"{name}.dlx").write_text(text)
