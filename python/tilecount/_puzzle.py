"""A puzzle, and the questions about it."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _boards, _native
from ._call import calling
from ._explain import Explanation
from ._options import (
    BoardLike,
    CountOptions,
    EstimateOptions,
    ExplainOptions,
    Limits,
    ListingOptions,
    ProfileOptions,
    PuzzleOptions,
    RunOptions,
    take,
)
from ._profile import Profile, Rule, measure
from ._results import Count, Drawable, Heatmap, Tile, Tiles, Tiling, number
from ._values import spell, whole, word

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A notebook does not draw a board with more ways to lay a tile than this.
MOST_DISPLAYED_PLACEMENTS = 1_000_000


class Puzzle(Drawable):
    """A board, tiles and rules.

    Keywords are named as the flags are. A method takes those of the puzzle too, which then hold
    for that call alone. Limits that are given here hold for every call.

    >>> puzzle = tc.Puzzle("3x20", tiles="pentominoes=1")
    >>> puzzle.count(), puzzle.count(distinct=True)
    (8, 2)
    >>> tc.Puzzle("2x2", weight={"domino@horizontal": 3}).count()
    10
    """

    def __init__(self, board: BoardLike, **options: Unpack[PuzzleOptions]) -> None:
        keywords: dict[str, Any] = dict(options)
        self._board = _boards.board(board)
        self._limits = take(keywords, Limits)
        self._keywords = self._board.spell(keywords)
        self._tiles: Tiles | None = None
        with calling(self._limits) as call:
            self._tiles = self._compile(call, {})

    @classmethod
    def _bare(cls, board: BoardLike) -> Puzzle:
        """A puzzle that the question will compile, under the question's own limits."""
        puzzle = cls.__new__(cls)
        puzzle._board, puzzle._limits, puzzle._keywords = _boards.board(board), {}, {}
        puzzle._tiles = None
        return puzzle

    def __getstate__(self) -> dict[str, Any]:
        limits = {name: value for name, value in self._limits.items() if not callable(value)}
        return {**vars(self), "_limits": limits, "_tiles": None}

    def _stated(self, changes: Mapping[str, Any]) -> dict[str, bool | list[str]]:
        kept = {name: value for name, value in self._keywords.items() if name not in changes}
        return kept | self._board.spell({**changes, "board": self._board.name})

    def _open(self, call: _native.Call, changes: Mapping[str, Any]) -> tuple[_native.Board, Any]:
        keywords = self._stated(changes)
        return self._board.open(call, keywords), keywords

    def _compile(self, call: _native.Call, changes: Mapping[str, Any]) -> Tiles:
        if self._tiles is not None and not changes:
            return self._tiles
        tiles = Tiles(_native.Puzzle(call, *self._open(call, changes)), self._board)
        if not changes:
            self._tiles = tiles
        return tiles

    @contextmanager
    def _asking(self, options: Mapping[str, Any]) -> Iterator[tuple[_native.Call, Tiles, Any]]:
        """A call, the puzzle that `options` make of this one, and the question's own keywords."""
        rest = dict(options)
        with calling(self._limits | take(rest, Limits)) as call:
            yield call, self._compile(call, take(rest, PuzzleOptions)), spell(rest)

    def count(self, **options: Unpack[CountOptions]) -> Any:
        """The number of tilings: an int, or a Fraction if a weight is one.

        With `by` it is a dictionary of counts. `factor=True` gives it as the text of a product,
        `shard="0/4"` the text of a part for `merge`, and `estimate=True` what `estimate` does.

        >>> tc.Puzzle("2x2", tiles="monomino,domino").count(by="domino")
        {0: 1, 1: 4, 2: 2}
        """
        rest: Any = dict(options)
        if rest.pop("estimate", False):
            return self.estimate(**rest)
        if rest.pop("ranks", None) is not None:
            raise ValueError("ranks goes only with estimate=True")
        if (shard := rest.pop("shard", None)) is not None:
            with self._asking(rest) as (call, tiles, keywords):
                return tiles.puzzle.count_shard(call, word("shard", shard), keywords)
        wants_factors = rest.pop("factor", False)
        count = self._of_long_strip(rest)
        if count is None:
            report = self.report(**rest)
            count = report.count if report.by is None or wants_factors else report.by
        if not wants_factors:
            return count
        with calling(self._limits | take(rest, Limits)) as call:
            return _native.factors(call, Fraction(count))

    def _of_long_strip(self, options: Mapping[str, Any]) -> Any:
        """The remainder for a strip that may be too long to be set up, or else None."""
        if options.get("mod") is None or not self._board.name:
            return None
        rest = dict(options)
        with calling(self._limits | take(rest, Limits)) as call:
            return _native.count_strip(call, self._stated(take(rest, PuzzleOptions)) | spell(rest))

    def report(self, **options: Unpack[RunOptions]) -> Count:
        """The count, with the optimum and how it was made.

        >>> best = tc.Puzzle("3x3", optional="all", most="tiles").report()
        >>> best.optimum, best.count
        (4, 18)
        """
        with self._asking(options) as (call, tiles, keywords):
            return Count._of(tiles.puzzle.count(call, keywords))

    def estimate(self, **options: Unpack[EstimateOptions]) -> dict[str, Any]:
        """What the count would cost, in this process or on so many MPI `ranks`.

        >>> tc.Puzzle("100x100").estimate()["engine"]
        'determinant'
        """
        rest: Any = dict(options)
        ranks = rest.pop("ranks", None)
        ranks = None if ranks is None else whole("ranks", ranks)
        with self._asking(rest) as (call, tiles, keywords):
            return dict(json.loads(tiles.puzzle.estimate(call, ranks, keywords)))

    def solve(self, **options: Unpack[PuzzleOptions]) -> Tiling | None:
        """Some tiling, or None if there is none.

        >>> print(tc.Puzzle("mutilated:8").solve())
        None
        """
        return next(self.tilings(limit=1, **options), None)

    def tilings(self, **options: Unpack[ListingOptions]) -> Iterator[Tiling]:
        """Every tiling, found as it is asked for. A time limit runs from this call.

        >>> sum(len(tiling) for tiling in tc.Puzzle("2x3").tilings())
        9
        """
        with self._asking(options) as (call, tiles, keywords):
            search = tiles.puzzle.tilings(call, keywords)

        def batches() -> Iterator[Tiling]:
            while reports := search.next_few(call):
                for report in reports:
                    yield Tiling(report, tiles)

        return batches()

    def sample(
        self, seed: SupportsIndex | None = None, **options: Unpack[PuzzleOptions]
    ) -> Tiling | None:
        """A tiling drawn exactly uniformly, or by weight. None if there is none.

        >>> puzzle = tc.Puzzle("aztec:10")
        >>> puzzle.sample(seed=1) == puzzle.sample(seed=1) != puzzle.sample(seed=2)
        True
        """
        return next(iter(self.samples(1, seed, **options)), None)

    def samples(
        self,
        limit: SupportsIndex,
        seed: SupportsIndex | None = None,
        **options: Unpack[PuzzleOptions],
    ) -> list[Tiling]:
        """`limit` independent samples, at much less cost than that many calls of `sample`."""
        seed = secrets.randbits(64) if seed is None else seed
        with self._asking(options) as (call, tiles, keywords):
            reports = tiles.puzzle.sample(
                call, whole("seed", seed), whole("limit", limit), keywords
            )
            return [Tiling(report, tiles) for report in reports]

    def heatmap(self, **options: Unpack[PuzzleOptions]) -> Heatmap:
        """Each tile's exact probability of being laid."""
        with self._asking(options) as (call, tiles, keywords):
            count, shares, report = tiles.puzzle.heatmap(call, keywords)
        probabilities: dict[Tile, Fraction] = {}
        for placement, share in enumerate(shares):
            # Parallel edges are one tile here, and no tiling has two of them.
            tile = tiles.make(placement)
            probabilities[tile] = probabilities[tile] + share if tile in probabilities else share
        return Heatmap(number(count), probabilities, report)

    def explain(self, **options: Unpack[ExplainOptions]) -> Explanation:
        """A tiling, or the simplest reason that there is none."""
        with self._asking(options) as (call, tiles, keywords):
            verdict, method, reason, found, evidence, report = tiles.puzzle.explain(call, keywords)
        tiling = None if found is None else Tiling(found, tiles)
        return Explanation(verdict, method, reason, tiling, evidence, report)

    def export(self, format: str = "cnf", **options: Unpack[PuzzleOptions]) -> str:
        """The puzzle as `cnf`, `opb`, `dlx` or `json`, with one model for each tiling.

        >>> tc.Puzzle("1x2").export("dlx").splitlines()
        ['0,0 0,1', '0,0 0,1']
        """
        with self._asking({**options, "format": format}) as (call, tiles, keywords):
            return tiles.puzzle.export(call, keywords)

    def profile(
        self, rules: Mapping[str, Rule] | None = None, **options: Unpack[ProfileOptions]
    ) -> Profile:
        """Search under many pruning strategies, and under each of your `rules`.

        A rule is given a `SearchState`, and returns True if it can have no tiling.

        >>> def odd(state):
        ...     return sum((-1) ** sum(cell) for cell in state.uncovered) != 0
        >>> tc.Puzzle("mutilated:4").profile(rules={"colours": odd}, repeat=1).unsound
        {}
        """
        with self._asking(options) as (call, tiles, keywords):
            return measure(call, tiles, rules or {}, keywords)

    def __str__(self) -> str:
        with self._asking({}) as (_, tiles, _):
            return tiles.puzzle.describe()

    def __repr__(self) -> str:
        return f"<Puzzle {'; '.join(str(self).splitlines())}>"

    def _figure(self) -> str | None:
        with self._asking({}) as (call, tiles, _):
            return tiles.puzzle.svg(call)

    def _repr_svg_(self) -> str | None:
        with self._asking({}) as (_, tiles, _):
            is_small = tiles.puzzle.placement_count() <= MOST_DISPLAYED_PLACEMENTS
        return super()._repr_svg_() if is_small else None
