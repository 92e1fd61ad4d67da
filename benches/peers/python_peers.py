"""Counts on an n by n board with Graphillion or python-flint: `python_peers.py TASK N`."""

import importlib
import sys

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


if __name__ == "__main__":
    name, side = sys.argv[1], int(sys.argv[2])
    print(by_determinant(side) if name == "determinant" else by_graphillion(name, side))
