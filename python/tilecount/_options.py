"""The keywords, which are the flags with `_` for `-`. `tilecount COMMAND --help` explains them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from fractions import Fraction
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
#: A name, a picture, a path, cells, a NumPy mask or a NetworkX graph.
BoardLike: TypeAlias = Path | Iterable[Any]
#: As the flag takes it, or a cell, or several cells or nodes.
Cells: TypeAlias = str | int | Iterable[Any]
Words: TypeAlias = str | Iterable[str]
Whole: TypeAlias = SupportsIndex | str


class Limits(TypedDict, total=False):
    timeout: float | str | timedelta | None
    max_memory: Whole | None
    threads: SupportsIndex | None
    progress: bool | Callable[[str, float], object]


class BoardOptions(Limits, total=False):
    remove: Cells | None
    where: str | None
    scale: Whole | None
    grid: Literal["square", "triangular", "hexagonal"] | None
    cell_chars: str | None
    input: str | None


class PuzzleOptions(BoardOptions, total=False):
    tiles: Path | Iterable[Any] | None
    orient: Literal["free", "one-sided", "fixed"] | None
    coloured: bool
    tatami: bool
    fault_free: bool | str | None
    given: Path | None
    optional: Cells | None
    total: Words | Mapping[str, Whole | range] | None
    most: str | None
    fewest: str | None
    weight: Words | Mapping[str, Whole | Fraction | float] | None
    weights: Path | None
    by: Words | None


class CountingOptions(PuzzleOptions, total=False):
    distinct: bool
    mod: Whole | None
    engine: str | None
    order: str | None
    prune: str | None
    colouring: Words | None
    no_memo: bool


class RunOptions(CountingOptions, total=False):
    checkpoint: Path | None
    double_check: bool
    scratch: Path | None


class EstimateOptions(CountingOptions, total=False):
    scratch: Path | None
    ranks: SupportsIndex | None


class CountOptions(RunOptions, total=False):
    ranks: SupportsIndex | None
    factor: bool
    estimate: bool
    shard: str | None


class SweepOptions(CountingOptions, total=False):
    checkpoint: Path | None
    double_check: bool
    factor: bool
    estimate: bool
    shard: str | None
    holes: SupportsIndex | None
    first: bool
    recurrence: bool
    gf: bool
    format: str | None
    read: str | None
    term: str | None
    out: Path | None


class ListingOptions(PuzzleOptions, total=False):
    distinct: bool
    limit: SupportsIndex | None


class ProfileOptions(PuzzleOptions, total=False):
    prune: Words | None
    colouring: Words | None
    order: Words | None
    thread_counts: SupportsIndex | Iterable[SupportsIndex] | None
    repeat: SupportsIndex | None


class ExplainOptions(PuzzleOptions, total=False):
    method: str | None
    colouring: Words | None


class TilesOptions(BoardOptions, total=False):
    orient: Literal["free", "one-sided", "fixed"] | None
    coloured: bool


class ReachOptions(BoardOptions, total=False):
    engine: str | None
    no_memo: bool
    literal: bool
    cells: SupportsIndex | None
    replay: Path | None


class TourOptions(BoardOptions, total=False):
    from_: Cells | None
    to: Cells | None
    closed: bool
    clues: Path | None
    show: bool


def take(options: dict[str, Any], kind: Any) -> dict[str, Any]:
    """Move the keywords of one of these kinds out of `options`."""
    return {name: options.pop(name) for name in list(options) if name in kind.__optional_keys__}
