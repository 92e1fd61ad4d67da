"""Counts over a family of puzzles."""

from __future__ import annotations

import importlib
import inspect
import itertools
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _boards, _native
from ._call import calling
from ._options import BoardLike, Limits, Path, PuzzleOptions, SweepOptions, take
from ._puzzle import Puzzle
from ._results import Count, Number, Result, key, number
from ._values import integer, is_collection, spell

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class Sequence:
    """The recurrence along one parameter. Where the terms are too few, its fields are None."""

    #: The generating function in lowest terms, such as `1/(1 - x - x^2)`.
    gf: str | None
    #: The factor of the previous term, of the one before, and so on.
    signature: list[Number] | None
    #: The coefficient of each power of x.
    numerator: dict[int, Number] | None
    denominator: dict[int, Number] | None
    growth: float | None
    #: Whether it is certain to hold for ever, and not just fitted to the terms.
    proved: bool
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Sweep(Result):
    """The counts of a sweep. `str` gives them in the `format` that was asked for."""

    #: A dictionary for each point that has a count, or under `by` for each of its values.
    rows: list[dict[str, Any]]
    #: The points that passed a limit. In `rows` their None would make pandas round every count.
    missing: list[dict[str, Any]]
    #: What `gf` or `recurrence` found: with two parameters, one for each value of the first.
    sequences: list[Sequence]
    _report: _native.Report = field(compare=False)

    @property
    def counts(self) -> list[Number]:
        """The count of each row."""
        return [row["count"] for row in self.rows]

    def to_pandas(self) -> Any:
        """The rows as a DataFrame whose counts are Python's, so that arithmetic cannot overflow."""
        pandas = importlib.import_module("pandas")
        frame = pandas.DataFrame([{**row, "count": None} for row in self.rows])
        return frame.assign(count=pandas.Series(self.counts, dtype=object))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._captioned("\n".join(map(str, [self, *self.sequences])))


def sweep(board: BoardLike | Callable[..., Any], /, **options: Any) -> Any:
    """Count at every value of one or two parameters, and return a `Sweep`.

    `board` is a template, in which `{n}` is an expression, or a function of the parameters that
    returns a board or a `Puzzle`. Any keyword that is not an option is a parameter: some integers,
    or a range such as `"1..n"`. `shard` gives the text of a part, and `estimate` that of a table.

    >>> strips = tc.sweep("2x{n}", n=range(12), gf=True)
    >>> strips.counts[:6], strips.sequences[0].gf
    ([1, 1, 2, 3, 5, 8], '1/(1 - x - x^2)')
    >>> tc.sweep(lambda n: [(0, c) for c in range(n)], n=[3, 4], tiles="monomino,domino").counts
    [3, 5]
    """
    limits, known = take(options, Limits), take(options, SweepOptions)
    ranges = [(name, values(name, value)) for name, value in options.items()]
    # A range that depends on the other parameter comes second.
    ranges.sort(
        key=lambda one: (
            isinstance(one[1], str) and bool(set(re.findall("[A-Za-z]+", one[1])) & set(options))
        )
    )
    given = None if callable(board) else _boards.board(board)
    with calling(limits) as call:
        if given is not None and given.name:
            return outcome(
                _native.sweep(call, None, ranges, given.spell({**known, "board": given.name}))
            )
        function = board if callable(board) else lambda *_: given
        point = at_point(function, [name for name, _ in ranges], take(known, PuzzleOptions))
        return outcome(_native.sweep(call, point, ranges, spell(known)))


def merge(parts: Iterable[Path], format: str | None = None, **limits: Unpack[Limits]) -> Any:
    """Put together the files that hold each shard's part, as a `Count` or a `Sweep`."""
    if isinstance(parts, str | os.PathLike):
        raise TypeError("parts takes a list of paths")
    with calling(dict(limits)) as call:
        return outcome(
            _native.merge(call, list(map(os.fsdecode, parts)), spell({"format": format}))
        )


def values(name: str, value: Any) -> str | list[int]:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not (is_collection(value) or integer(value) is not None):
        raise TypeError(f"{name} is no option, and a parameter takes integers or a range")
    items = list(itertools.islice(value, MOST_POINTS + 1)) if is_collection(value) else [value]
    if items and all(isinstance(item, str) for item in items):
        return ",".join(items)
    numbers = [found for found in map(integer, items) if found is not None]
    if len(numbers) < len(items):
        raise TypeError(f"the parameter {name} takes integers")
    if any(abs(found) >> 63 for found in numbers):
        raise ValueError(f"the parameter {name} has a value past 63 bits")
    return numbers


def at_point(
    function: Callable[..., Any], names: list[str], options: dict[str, Any]
) -> Callable[[list[int]], Any]:
    """From a point's values to its board and keywords. Names are matched where they can be."""
    try:
        inspect.signature(function).bind(**dict.fromkeys(names))
        by_name = True
    except (TypeError, ValueError):
        by_name = False

    def point(numbers: list[int]) -> Any:
        made = function(**dict(zip(names, numbers, strict=True))) if by_name else function(*numbers)
        puzzle = made if isinstance(made, Puzzle) else Puzzle._bare(made)
        with calling({"progress": False}) as call:
            return puzzle._open(call, options)

    return point


def outcome(found: Any) -> Any:
    if isinstance(found, str):
        return found
    if isinstance(found, tuple):
        return Count._of(found)
    rows, missing = [], []
    for row in found["rows"]:
        named = zip(found["parameters"], row["words"], row["values"], strict=True)
        point = {name: word or value for name, word, value in named}
        if row["holes"]:
            point["holes"] = tuple(tuple(hole if hole[2] else hole[:2]) for hole in row["holes"])
        if row["count"] is None:
            missing.append({**point, "status": row["status"]})
            continue
        columns = ("optimum", "factors", "cells", "engine", "seconds")
        rest = {name: row[name] for name in columns if row[name] is not None}
        parts = [{"by": key(by), "count": number(count)} for by, count in row["by"]]
        rows += [point | part | rest for part in parts or [{"count": number(row["count"])}]]
    return Sweep(rows, missing, list(map(sequence, found["sequences"])), found["report"])


def sequence(found: dict[str, Any]) -> Sequence:
    if found["signature"] is not None:
        found["signature"] = list(map(number, found["signature"]))
    for name in ("numerator", "denominator"):
        if found[name] is not None:
            found[name] = {power: number(factor) for power, factor in found[name]}
    return Sequence(**found)
