"""The methods of `Puzzle` as functions of a board. One time limit covers setting up and asking."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _boards, _native
from ._call import calling
from ._explain import Explanation
from ._options import (
    BoardLike,
    CountOptions,
    ExplainOptions,
    Limits,
    ListingOptions,
    ProfileOptions,
    PuzzleOptions,
    TilesOptions,
    take,
)
from ._profile import Profile, Rule
from ._puzzle import Puzzle
from ._results import Heatmap, Pieces, Tiling

if TYPE_CHECKING:
    from typing_extensions import Unpack


def count(board: BoardLike, **options: Unpack[CountOptions]) -> Any:
    """The number of tilings. See `Puzzle.count`.

    >>> tc.count("hexagon:3", tiles="lozenge")
    980
    """
    return Puzzle._bare(board).count(**options)


def solve(board: BoardLike, **options: Unpack[PuzzleOptions]) -> Tiling | None:
    """Some tiling, or None if there is none."""
    return Puzzle._bare(board).solve(**options)


def tilings(board: BoardLike, **options: Unpack[ListingOptions]) -> Iterator[Tiling]:
    """Every tiling, found as it is asked for."""
    return Puzzle._bare(board).tilings(**options)


def sample(
    board: BoardLike, seed: SupportsIndex | None = None, **options: Unpack[PuzzleOptions]
) -> Tiling | None:
    """A tiling drawn exactly uniformly, or by weight. None if there is none."""
    return Puzzle._bare(board).sample(seed, **options)


def heatmap(board: BoardLike, **options: Unpack[PuzzleOptions]) -> Heatmap:
    """Each tile's exact probability of being laid."""
    return Puzzle._bare(board).heatmap(**options)


def explain(board: BoardLike, **options: Unpack[ExplainOptions]) -> Explanation:
    """A tiling, or the simplest reason that there is none."""
    return Puzzle._bare(board).explain(**options)


def export(board: BoardLike, format: str = "cnf", **options: Unpack[PuzzleOptions]) -> str:
    """The puzzle as `cnf`, `opb`, `dlx` or `json`."""
    return Puzzle._bare(board).export(format, **options)


def profile(
    board: BoardLike, rules: Mapping[str, Rule] | None = None, **options: Unpack[ProfileOptions]
) -> Profile:
    """Search under many pruning strategies. See `Puzzle.profile`."""
    return Puzzle._bare(board).profile(rules, **options)


def tiles(tiles: Any, board: str | None = None, **options: Unpack[TilesOptions]) -> Pieces:
    """A set of tiles as it will be used.

    >>> print(tc.tiles("domino"))
    domino: 2 cells, 2 poses
    ...
    """
    rest = dict(options)
    with calling(take(rest, Limits)) as call:
        keywords = _boards.Board().spell({**rest, "tiles": tiles, "board": board})
        return Pieces(_native.pieces(call, keywords))
