"""Counts the tilings of any region, exactly.

>>> import tilecount as tc
>>> tc.count("8x8")
12988816
>>> tc.count([(0, 0), (0, 1), (1, 0), (1, 1)])
2
>>> tc.count("6x10", tiles="pentominoes=1", distinct=True)
2339

A board is a name, a picture, a path, cells, a NumPy mask or a NetworkX graph. Options are keywords,
named as the command line's flags are. Each question is a function of a board, and a method of
`Puzzle`.
"""

from . import _native
from ._call import CheckError, TilingWarning
from ._explain import Explanation, check
from ._profile import Profile, SearchState
from ._puzzle import Puzzle
from ._questions import count, explain, export, heatmap, profile, sample, solve, tiles, tilings
from ._results import Count, Heatmap, Pieces, Tile, Tiling
from ._sweep import Sweep, merge, sweep
from ._walks import Reach, State, Tours, reach, run, step, tour

__version__ = _native.VERSION

__all__ = [
    "CheckError",
    "Count",
    "Explanation",
    "Heatmap",
    "Pieces",
    "Profile",
    "Puzzle",
    "Reach",
    "SearchState",
    "State",
    "Sweep",
    "Tile",
    "Tiling",
    "TilingWarning",
    "Tours",
    "check",
    "count",
    "explain",
    "export",
    "heatmap",
    "merge",
    "profile",
    "reach",
    "run",
    "sample",
    "solve",
    "step",
    "sweep",
    "tiles",
    "tilings",
    "tour",
]
