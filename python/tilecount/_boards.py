"""Boards and tiles from Python's values."""

import operator
import os
import re
import textwrap
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import _native
from ._values import integer, is_collection, spell, word

Cell = tuple[int, ...]
Edge = tuple[str, str, Fraction | None]

CELL_KEYWORDS = ("remove", "optional", "from_", "to")
MOST_LISTED_CELLS = 1 << 24
LARGEST_COORDINATE = (1 << 31) - 1


@dataclass(frozen=True)
class Board:
    """A board as plain data, so that it can be pickled, and its cells named as the user did."""

    name: str = ""
    text: str | None = None
    cells: list[Cell] | None = None
    #: The cell of the user's that the library calls 0, 0.
    corner: Cell = (0, 0, 0)
    labels: dict[Hashable, str] | None = None
    edges: list[Edge] | None = None

    def open(self, call: _native.Call, keywords: dict[str, bool | list[str]]) -> _native.Board:
        """The board in the library, read as the keywords of a puzzle say."""
        if self.labels is not None:
            return _native.Board.of_graph(list(self.labels.values()), self.edges or [])
        if self.cells is not None:
            return _native.Board.of_cells(self.cells, keywords)
        return _native.Board.open(call, self.text, keywords)

    def spell(self, options: Mapping[str, Any]) -> dict[str, bool | list[str]]:
        """Keywords for the compiled module, with any cells and tiles in its terms."""
        named = dict(options)
        for name in CELL_KEYWORDS:
            if named.get(name) is not None:
                named[name] = self.places(name, named[name])
        if named.get("tiles") is not None:
            named["tiles"] = tile_list(named["tiles"], named.get("grid"))
        return spell(named)

    def places(self, name: str, value: Any) -> list[str]:
        if self.labels is not None:
            if isinstance(value, Hashable) and value in self.labels:
                return [self.labels[value]]
            if isinstance(value, str):
                return [value]
            nodes = list(value) if is_collection(value) else [value]
            for node in nodes:
                if node not in self.labels:
                    raise ValueError(f"{name}: the graph has no node {node!r}")
            return [self.labels[node] for node in nodes]
        if not is_collection(value):
            return [word(name, value)]
        items = list(value)
        if items and all(integer(item) is not None for item in items):
            items = [items]
        return [item if isinstance(item, str) else self.position(name, item) for item in items]

    def position(self, name: str, value: object) -> str:
        axes = zip(cell(name, value), self.corner, strict=False)
        return ",".join(str(axis - least) for axis, least in axes)

    def restore(self, position: Iterable[int]) -> Cell:
        """The user's name for one of the library's positions."""
        return tuple(map(operator.add, position, self.corner))


def board(value: Any, name: str = "board") -> Board:
    """Take a name, a picture, a path, cells, a mask or a graph."""
    if isinstance(value, Board):
        return value
    if isinstance(value, os.PathLike):
        # A path is never a board's name.
        return Board(name=os.path.join(os.curdir, os.fsdecode(value)))
    if isinstance(value, str):
        if "\n" in value:
            return Board(text=value)
        if re.fullmatch(r"[#./]*#[#./]*", value):
            return Board(text=value.replace("/", "\n"))
        return Board(name=value)
    if hasattr(value, "is_directed") and hasattr(value, "nodes"):
        return graph(value)
    if not is_collection(value):
        raise TypeError(
            f"{name} takes a name, a picture, a path, cells, a mask or a graph,"
            f" not a value of type {type(value).__name__}"
        )
    rows = listed(name, value)
    if rows and all(isinstance(row, str) for row in rows):
        return Board(text="\n".join(rows))
    cells = masked(name, rows)
    if cells is None:
        cells = [cell(name, row) for row in rows]
    least = [min(axis) for axis in zip(*cells, strict=False)]
    return Board(cells=cells, corner=(*least, 0, 0, 0)[:3])


def listed(name: str, values: Any) -> list[Any]:
    if hasattr(values, "tolist"):
        return list(values.tolist())
    rows = []
    for row in values:
        rows.append(row)
        if len(rows) > MOST_LISTED_CELLS:
            raise ValueError(f"{name} is past the limit of {MOST_LISTED_CELLS} cells")
    return rows


def cell(name: str, value: Any) -> Cell:
    axes = [integer(axis) for axis in value] if is_collection(value) else []
    whole = tuple(axis for axis in axes if axis is not None)
    if len(whole) != len(axes) or len(whole) not in (2, 3):
        raise TypeError(f"{name}: a cell is two or three integers, not {value!r}")
    if max(map(abs, whole)) > LARGEST_COORDINATE:
        raise ValueError(f"{name}: the cell {whole} is too far out")
    return whole


def masked(name: str, rows: list[Any]) -> list[Cell] | None:
    """The cells that `rows` mark, if they are a mask. Tuples of integers are cells themselves."""
    if not rows or not all(isinstance(row, list | tuple) for row in rows):
        return None
    entries: dict[Cell, Any] = {}
    for r, row in enumerate(rows):
        for c, entry in enumerate(row):
            if isinstance(entry, list):
                entries.update(((r, c, layer), item) for layer, item in enumerate(entry))
            elif entry in (0, 1):
                entries[r, c] = entry
            else:
                return None
    if any(entry not in (0, 1) for entry in entries.values()):
        return None
    could_be_cells = {len(row) for row in rows} in ({2}, {3}) and all(
        integer(entry) is not None and not isinstance(entry, bool) and len(at) == 2
        for at, entry in entries.items()
    )
    if could_be_cells and isinstance(rows[0], tuple):
        return None
    if could_be_cells and len(set(map(tuple, rows))) == len(rows):
        raise ValueError(
            f"{name}: these rows could be cells or a mask; give cells as tuples, or a mask as bools"
        )
    return [at for at, entry in entries.items() if entry]


def graph(value: Any) -> Board:
    """A NetworkX graph, with the `weight` of any edge that has one."""
    if value.is_directed():
        raise ValueError("board: the graph must be undirected")
    labels = {node: re.sub(r"\W+", "_", str(node)).strip("_") for node in value.nodes}
    if len(set(labels.values()) - {"", "all"}) < len(labels):
        labels = {node: str(index) for index, node in enumerate(value.nodes)}
    edges = [
        (labels[u], labels[v], None if weight is None else Fraction(word("weight", weight)))
        for u, v, weight in value.edges(data="weight")
    ]
    return Board(labels=labels, edges=edges)


def tile_list(value: Any, grid: str | None) -> str:
    """Take one tile, several, or a dictionary from each to its number of copies."""
    if isinstance(value, Mapping):
        return ",".join(
            tile(one, grid) + ("" if copies is None else f"={word('tiles', copies)}")
            for one, copies in value.items()
        )
    if not is_collection(value) or hasattr(value, "ndim"):
        return tile(value, grid)
    items = listed("tiles", value)
    if not items:
        raise ValueError("tiles: there is no tile")
    if is_collection(items[0]) and not any(
        is_collection(entry) or isinstance(entry, str) for entry in items[0]
    ):
        return tile(items, grid)
    return ",".join(tile(item, grid) for item in items)


def tile(value: Any, grid: str | None) -> str:
    if isinstance(value, os.PathLike):
        return f"@{os.fsdecode(value)}"
    if isinstance(value, str):
        if "\n" not in value:
            return value
        rows = textwrap.dedent(value).strip("\n").splitlines()
        return "/".join(row.rstrip().replace(" ", ".") for row in rows)
    shape = board(value, "tiles")
    if shape.text is not None:
        return tile(shape.text + "\n", grid)
    if shape.cells is None:
        raise TypeError("tiles cannot take a graph")
    return _native.Board.of_cells(shape.cells, spell({"grid": grid})).as_tile()
