"""Counts with other packages.

`python_peers.py TASK N` uses Graphillion or python-flint on an n by n board, and
`python_peers.py xcover FILE` solves a DLX file that has no bounds or colours.
"""

import importlib
import sys
from pathlib import Path

Square = tuple[int, int]


def edges(n: int) -> list[tuple[Square, Square]]:
    """Every pair of adjacent squares."""
    squares = [(row, column) for row in range(n) for column in range(n)]
    across = [((r, c), (r, c + 1)) for r, c in squares if c + 1 < n]
    down = [((r, c), (r + 1, c)) for r, c in squares if r + 1 < n]
    return sorted(across + down)


def by_graphillion(task: str, n: int) -> int:
    graphillion = importlib.import_module("graphillion")
    # The better order of the edges for each task. With the default, 16 by 16 exhausts 24 GB.
    graphillion.Universe.set_universe(edges(n), traversal="as-is" if task == "tours" else "bfs")
    sets = graphillion.GraphSet
    if task == "tours":
        return int(sets.paths((0, 0), (n - 1, n - 1), is_hamilton=True).len())
    return int((sets.perfect_matchings() if task == "dominoes" else sets.matchings()).len())


def by_determinant(n: int) -> int:
    """Kasteleyn's matrix from the black squares to the white ones, for even n."""
    matrix = importlib.import_module("flint").fmpz_mat(n * n // 2, n * n // 2)
    for first, second in edges(n):
        black, white = (first, second) if sum(first) % 2 == 0 else (second, first)
        sign = -1 if first[1] == second[1] and first[1] % 2 == 1 else 1
        matrix[(black[0] * n + black[1]) // 2, (white[0] * n + white[1]) // 2] = sign
    return abs(int(matrix.det()))


def by_xcover(file: Path) -> int:
    items, *options = file.read_text().splitlines()
    primary, _, secondary = items.partition("|")
    solutions = importlib.import_module("xcover").covers(
        [option.split() for option in options], primary.split(), secondary.split()
    )
    return sum(1 for _ in solutions)


if __name__ == "__main__":
    name, argument = sys.argv[1:]
    if name == "xcover":
        print(by_xcover(Path(argument)))
    elif name == "determinant":
        print(by_determinant(int(argument)))
    else:
        print(by_graphillion(name, int(argument)))
