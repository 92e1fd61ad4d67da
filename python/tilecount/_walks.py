"""The questions that need no tiles: runs of dominoes, and tours."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _boards, _native
from ._boards import Cell
from ._call import calling
from ._options import BoardLike, BoardOptions, Limits, ReachOptions, TourOptions, take
from ._results import Result
from ._values import whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

Domino = tuple[Cell, ...]


@dataclass(frozen=True, repr=False)
class Reach(Result):
    """Whether a run of dominoes ends in exactly a board's cells."""

    reachable: bool
    run: list[Domino] | None
    #: The number of states visited, if there was a search.
    states: int | None
    most_dominoes: int | None
    _report: _native.Report = field(compare=False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._captioned("reachable" if self.reachable else str(self))


@dataclass(frozen=True, repr=False)
class Tours(Result):
    """The number of tours, or the solutions of a Numbrix puzzle."""

    #: None if there were clues.
    count: int | None
    #: The tour that `show` asked for, or up to two solutions of the clues.
    tours: list[list[Cell]]
    _report: _native.Report = field(compare=False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self._captioned(str(self).splitlines()[0])


@contextmanager
def opened(
    board: _boards.Board, options: Mapping[str, Any]
) -> Iterator[tuple[_native.Call, _native.Board, Any]]:
    rest = dict(options)
    with calling(take(rest, Limits)) as call:
        reading = board.spell(take(rest, BoardOptions))
        yield call, board.open(call, reading | {"board": [board.name]}), reading | board.spell(rest)


def reach(board: BoardLike, **options: Unpack[ReachOptions]) -> Reach:
    """Search the runs of dominoes that could end in the board, without regard to colour.

    >>> tc.reach("mutilated:8").reachable
    False
    >>> tc.reach("1x2").run
    [((0, 0), (0, 1))]
    """
    given = _boards.board(board)
    with opened(given, options) as (call, native, keywords):
        reachable, found, states, most, report = native.reach(call, keywords)
    laid = None if found is None else [tuple(map(given.restore, domino)) for domino in found]
    return Reach(reachable, laid, states, most, report)


def tour(board: BoardLike, **options: Unpack[TourOptions]) -> Tours:
    """Count the walks that visit every cell once. `from` is spelled `from_`.

    >>> tc.tour("3x3", from_=(0, 0), to=(2, 2)).count
    2
    """
    given = _boards.board(board)
    with opened(given, options) as (call, native, keywords):
        count, tours, report = native.tour(call, keywords)
    return Tours(count, [list(map(given.restore, cells)) for cells in tours], report)


@dataclass(frozen=True)
class State:
    """The covered squares of a rectangle. It starts empty, and only `step` and `run` cover more.

    >>> state = tc.step(tc.State(2, 2), ((0, 0), (0, 1)))
    >>> sorted(state.covered)
    [(0, 0), (0, 1)]
    >>> tc.step(state, ((0, 1), (1, 1)))
    Traceback (most recent call last):
    ValueError: placement 1 is illegal: 0,1 is already covered
    """

    rows: int
    columns: int
    covered: frozenset[Cell] = field(default=frozenset(), init=False)
    _laid: tuple[Domino, ...] = field(default=(), init=False, repr=False, compare=False)


def run(state: State, dominoes: Iterable[Iterable[Any]]) -> State:
    """Lay each domino in turn. An illegal one raises ValueError."""
    laid = tuple(tuple(_boards.cell("domino", square) for square in one) for one in dominoes)
    if any(len(domino) != 2 or {len(square) for square in domino} != {2} for domino in laid):
        raise TypeError("a domino is two squares, each a row and a column")
    size = whole("rows", state.rows), whole("columns", state.columns)
    after = State(*size)
    object.__setattr__(after, "covered", frozenset(_native.run(size, state._laid, laid)))
    object.__setattr__(after, "_laid", state._laid + laid)
    return after


def step(state: State, domino: Iterable[Any]) -> State:
    """Lay one domino on two adjacent squares that are not yet covered."""
    return run(state, [domino])
