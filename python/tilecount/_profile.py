"""Pruning profiles."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _native
from ._results import Result, Tiles, Tiling


class SearchState(NamedTuple):
    """What a pruning rule sees."""

    #: The cells or nodes that no tile covers yet.
    uncovered: frozenset[Any]
    #: For each piece whose number is limited, how many more copies may be laid.
    pieces_left: dict[str, range]
    #: The number of tiles laid.
    depth: int


Rule = Callable[[SearchState], object]


class Unsound(NamedTuple):
    """Why a rule is unsound: it cut the search after laying `cut`, and `tiling` goes on from there."""

    cut: Tiling | None
    tiling: Tiling | None


@dataclass(frozen=True, repr=False)
class Profile(Result):
    """What each pruning strategy cuts, and what it costs."""

    #: A dictionary for each strategy that finished, ready for `pandas.DataFrame`.
    rows: list[dict[str, Any]]
    #: The strategies that passed a limit.
    missing: list[dict[str, Any]]
    #: The flags of the quickest built-in strategy.
    best: str | None
    #: Those of your rules that changed the count, by name.
    unsound: dict[str, Unsound]
    _report: _native.Report = field(compare=False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._captioned(str(self))


def measure(call: _native.Call, tiles: Tiles, rules: Mapping[str, Rule], keywords: Any) -> Profile:
    if not isinstance(rules, Mapping) or not all(map(callable, rules.values())):
        raise TypeError("rules takes a dictionary from names to functions")
    adapted = [(str(name), adapt(rule, tiles)) for name, rule in rules.items()]
    counts, best, found, report = _native.profile(call, tiles.puzzle, adapted, keywords)
    unsound = {
        name: Unsound(*(None if one is None else Tiling(one, tiles) for one in pair))
        for name, *pair in found
    }
    rows, missing = [], []
    for row, count in zip(json.loads(report.json(call) or "")["strategies"], counts, strict=True):
        if count is None:
            missing.append(row)
        else:
            rows.append(row.pop("stats") | row | {"count": count})
    return Profile(rows, missing, best, unsound, report)


def adapt(rule: Rule, tiles: Tiles) -> Callable[..., object]:
    def cuts(depth: int, cells: list[list[int]], items: list[str], left: list[Any]) -> object:
        uncovered: frozenset[Hashable] = frozenset(tiles.named(cells, items))
        pieces = {piece: range(least, most + 1) for piece, least, most in left}
        return rule(SearchState(uncovered, pieces, depth))

    return cuts
