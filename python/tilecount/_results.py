"""What the questions give back. Each result prints, draws itself in a notebook, and pickles."""

from __future__ import annotations

import base64
import copyreg
import html
import json
import os
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from . import _native
from ._boards import Board
from ._call import calling

Number = int | Fraction
#: Past this many characters a figure would choke a notebook, which is given the text.
LARGEST_DISPLAY = 5_000_000


class Written:
    """A report that has been pickled, and so written out in every form."""

    def __init__(self, *forms: str | None) -> None:
        self.forms = forms

    def text(self, call: _native.Call) -> str | None:
        return self.forms[0]

    def json(self, call: _native.Call) -> str | None:
        return self.forms[1]

    def svg(self, call: _native.Call) -> str | None:
        return self.forms[2]


def write_out(report: _native.Report) -> tuple[Callable[..., Any], tuple[str | None, ...]]:
    with calling({}) as call:
        return Written, (report.text(call), report.json(call), report.svg(call))


copyreg.pickle(_native.Report, write_out)


class Drawable:
    """Something that may have a figure."""

    __slots__ = ()

    def _figure(self) -> str | None:
        raise NotImplementedError

    def svg(self, path: str | os.PathLike[str] | None = None) -> str:
        """The figure as SVG, which is also saved if there is a `path`."""
        figure = self._figure()
        if figure is None:
            raise ValueError(f"this {type(self).__name__} has no figure")
        return saved(figure, path)

    def _repr_svg_(self) -> str | None:
        figure = self._figure()
        return figure if figure and len(figure) <= LARGEST_DISPLAY else None


class Result(Drawable):
    """`str` gives the text that the command prints, and `json` its JSON."""

    __slots__ = ()
    _report: _native.Report

    def __str__(self) -> str:
        with calling({}) as call:
            return self._report.text(call) or ""

    def __repr__(self) -> str:
        return str(self)

    def json(self) -> Any:
        """What `--format json` prints, parsed. Its counts are strings."""
        with calling({}) as call:
            return json.loads(self._report.json(call) or "null")

    def _figure(self) -> str | None:
        with calling({}) as call:
            return self._report.svg(call)

    def _captioned(self, words: str) -> dict[str, str]:
        """For a notebook: the words, and under them the figure."""
        # Jupyter's own style would misalign tables, and break lines inside words.
        style = "font-family: monospace; white-space: pre-wrap; word-break: normal"
        markup = f'<pre style="{style}">{html.escape(words)}</pre>'
        if figure := self._repr_svg_():
            # Notebooks that are not trusted drop inline SVG, but keep an image.
            encoded = base64.b64encode(figure.encode()).decode()
            markup += f'<img alt="figure" src="data:image/svg+xml;base64,{encoded}">'
        return {"text/html": markup}


class Tile(NamedTuple):
    """A piece in its place. The cells of a graph are its nodes, and those of a DLX file its items."""

    piece: str
    cells: tuple[Hashable, ...]


class Tiles:
    """A compiled puzzle, and the tile of each placement, made when it is first needed."""

    def __init__(self, puzzle: _native.Puzzle, board: Board) -> None:
        self.puzzle, self.board = puzzle, board
        self.nodes = {label: node for node, label in (board.labels or {}).items()}

    @cached_property
    def known(self) -> list[Tile | None]:
        return [None] * self.puzzle.placement_count()

    def make(self, placement: int) -> Tile:
        piece, cells, items = self.puzzle.tile(placement)
        tile = self.known[placement] = Tile(piece, self.named(cells, items))
        return tile

    def named(self, cells: list[list[int]], items: list[str]) -> tuple[Hashable, ...]:
        """The library's cells or items, as the user named them."""
        return *map(self.board.restore, cells), *(self.nodes.get(item, item) for item in items)


class Tiling(Result, Sequence[Tile]):
    """One way to tile a puzzle: a sequence of tiles.

    >>> tiling = tc.solve("1x4")
    >>> print(tiling)
    A A B B
    >>> tiling[0]
    Tile(piece='domino', cells=((0, 0), (0, 1)))
    """

    __slots__ = ("_report", "tiles")

    def __init__(self, report: _native.Report, tiles: Tiles) -> None:
        self._report = report
        self.tiles = report.tiles(tiles.known, tiles.make)

    def __len__(self) -> int:
        return len(self.tiles)

    def __getitem__(self, index: Any) -> Any:
        return self.tiles[index]

    def __iter__(self) -> Iterator[Tile]:
        return iter(self.tiles)

    def __bool__(self) -> bool:
        """Even the tiling with no tiles is true, unlike the None for no tiling."""
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tiling) and set(self.tiles) == set(other.tiles)

    def __hash__(self) -> int:
        return hash(frozenset(self.tiles))


@dataclass(frozen=True, repr=False)
class Count(Result):
    """A count and what goes with it. `json()` also has the engine, the order and its statistics."""

    count: Number
    #: The most or the fewest, if that was asked for and there is a tiling.
    optimum: int | None
    #: The count for each value of `by`, or for each tuple of values.
    by: dict[Any, Number] | None
    _report: _native.Report = field(compare=False)

    @classmethod
    def _of(cls, parts: Any) -> Count:
        count, optimum, lines, report = parts
        by = None if lines is None else {key(values): number(part) for values, part in lines}
        return cls(number(count), optimum, by, report)


@dataclass(frozen=True, repr=False)
class Heatmap(Result, Mapping[Tile, Fraction]):
    """A mapping from each tile that could be laid to its exact probability.

    >>> heat = tc.heatmap("2x3")
    >>> heat.count, heat["domino", ((0, 0), (1, 0))]
    (3, Fraction(2, 3))
    """

    count: Number
    probabilities: dict[Tile, Fraction]
    _report: _native.Report = field(compare=False)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each tile, ready for `pandas.DataFrame`."""
        return [{**tile._asdict(), "probability": chance} for tile, chance in self.items()]

    def __getitem__(self, tile: tuple[str, tuple[Hashable, ...]]) -> Fraction:
        return self.probabilities[Tile(*tile)]

    def __iter__(self) -> Iterator[Tile]:
        return iter(self.probabilities)

    def __len__(self) -> int:
        return len(self.probabilities)


@dataclass(frozen=True, repr=False)
class Pieces(Result):
    """A set of tiles. `json()` has each piece's name, size, limits and poses."""

    _report: _native.Report


def saved(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        Path(path).write_text(text.removesuffix("\n") + "\n", encoding="utf-8")
    return text


def number(value: Fraction) -> Number:
    return value.numerator if value.denominator == 1 else value


def key(values: list[int | list[str]]) -> Any:
    """One value stands for itself, and a set of pieces is a tuple of their names."""
    frozen = tuple(tuple(value) if isinstance(value, list) else value for value in values)
    return frozen[0] if len(frozen) == 1 else frozen
