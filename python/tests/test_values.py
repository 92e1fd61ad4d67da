"""Python's own values go in and come out."""

import pickle
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import networkx
import numpy
import pandas
import pytest
import tilecount as tc

RING = ["####", "#..#", "#..#", "####"]
RING_CELLS = [(r, c) for r, row in enumerate(RING) for c, mark in enumerate(row) if mark == "#"]
RING_MASK = numpy.array([[mark == "#" for mark in row] for row in RING])


class Index:
    """An integer as Sage has them: no subclass of int."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


def fibonacci(n: int) -> int:
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


@pytest.mark.parametrize(
    "board",
    [
        "\n".join(RING),
        "/".join(RING),
        RING,
        RING_CELLS,
        set(RING_CELLS),
        iter(RING_CELLS),
        [(Index(r - 7), numpy.int8(c + 3)) for r, c in RING_CELLS],
        RING_MASK,
        RING_MASK.astype(int),
        RING_MASK.astype(float),
        RING_MASK.astype(int).tolist(),
        numpy.argwhere(RING_MASK),
        networkx.cycle_graph(12),
    ],
)
def test_every_form_of_a_board_gives_one_count(board: Any) -> None:
    puzzle = tc.Puzzle(board)
    assert puzzle.count() == 2
    assert len(puzzle.solve()) == 6


def test_a_path_is_a_file_even_if_it_looks_like_a_name(tmp_path: Path, monkeypatch: Any) -> None:
    monkeypatch.chdir(tmp_path)
    Path("8x8").write_text("\n".join(RING))
    assert tc.count(Path("8x8")) == tc.count(tmp_path / "8x8") == 2


def test_rows_that_could_be_cells_or_a_mask_are_refused() -> None:
    rows = [[1, 1, 1], [1, 1, 0], [0, 1, 1]]
    with pytest.raises(ValueError, match="cells or a mask"):
        tc.count(rows)
    assert tc.count(numpy.array(rows, dtype=bool), tiles="monomino", by="monomino")[7] == 1
    assert tc.count(numpy.ones((2, 2, 2), dtype=int)) == 9


def test_cells_keep_the_names_that_the_user_gave_them() -> None:
    cells = [(-5, 10), (-5, 11), (-5, 12)]
    assert tc.solve(cells, remove=(-5, 10)).tiles == (("domino", ((-5, 11), (-5, 12))),)
    graph = networkx.path_graph([(0, 1), "a b", 3])
    assert tc.solve(graph, remove=[3]).tiles == (("edge", ((0, 1), "a b")),)


@pytest.mark.parametrize("shift", [0, 1, -1, 2])
def test_a_triangle_points_up_where_row_and_column_have_an_even_sum(shift: int) -> None:
    cells = [(r, c + shift) for r in range(2) for c in range(3)]
    assert tc.count(cells, grid="triangular") == (0 if shift % 2 else 2)


def test_hexagons_are_staggered() -> None:
    assert tc.count([(0, 1), (1, 0), (1, 2)], grid="hexagonal", tiles="stone") == 1
    with pytest.raises(ValueError, match="between two hexagons"):
        tc.count([(0, 0), (0, 1)], grid="hexagonal")


def test_a_graph_keeps_its_weights_and_its_lone_vertices() -> None:
    graph = networkx.cycle_graph(4)
    graph.edges[0, 1]["weight"] = Fraction(1, 3)
    assert tc.count(graph) == Fraction(4, 3)
    graph.add_nodes_from("ab")
    assert tc.count(graph) == 0
    assert tc.count(networkx.grid_2d_graph(6, 6)) == 6728


@pytest.mark.parametrize(
    "tiles",
    [
        "L3",
        "##\n#.",
        [(0, 0), (0, 1), (1, 0)],
        [{(0, 0), (0, 1), (1, 0)}],
        numpy.array([[True, True], [True, False]]),
        {"L3": 8, "monomino": 0},
        {((0, 0), (0, 1), (1, 0)): range(9)},
    ],
)
def test_every_form_of_a_tile_gives_one_count(tiles: Any) -> None:
    assert tc.count("4x6", tiles=tiles) == 18


def test_counts_pass_the_limit_on_decimal_text() -> None:
    assert sys.get_int_max_str_digits() < 5000
    assert tc.count("2x30000") == fibonacci(30001)
    assert tc.count("2x30000", mod=10**5000) == fibonacci(30001) % 10**5000


def test_options_take_numbers_of_any_kind() -> None:
    assert tc.count("8x8", mod=Index(1000), threads=numpy.int64(1)) == 816
    assert tc.count("2x2", weight={"domino@horizontal": Fraction(1, 2)}) == Fraction(5, 4)
    assert tc.count("2x2", weight={"domino@horizontal": 0.5}) == Fraction(5, 4)
    assert tc.count("2x2", tiles="monomino,domino", total={"domino": range(1, 3)}) == 6
    assert tc.count("5x6", fault_free=True) == 6


def test_rows_reach_pandas_without_rounding() -> None:
    lengths = [1, 80, 92, 200, 2000]
    sweep = tc.sweep("2x{n}", n=lengths)
    assert list(sweep.to_pandas()["count"]) == [fibonacci(n + 1) for n in lengths]
    for last in range(1, len(lengths) + 1):
        counts = pandas.DataFrame(sweep.rows[:last])["count"]
        assert [int(count) for count in counts] == [fibonacci(n + 1) for n in lengths[:last]]


@pytest.mark.parametrize(
    "make",
    [
        lambda: tc.Puzzle(RING_CELLS, tiles="L3,domino"),
        lambda: tc.Puzzle("4x4").report(by="domino@horizontal"),
        lambda: tc.solve("4x4"),
        lambda: tc.solve(networkx.cycle_graph(4)),
        lambda: tc.heatmap("2x3"),
        lambda: tc.explain("mutilated:4"),
        lambda: tc.explain("2x2"),
        lambda: tc.reach("2x2"),
        lambda: tc.tour("3x3", show=True),
        lambda: tc.sweep("2x{n}", n=range(1, 12), gf=True),
        lambda: tc.profile("4x4", repeat=1),
        lambda: tc.tiles("L3"),
    ],
)
def test_results_survive_pickling(make: Any) -> None:
    result = make()
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    assert str(copy) == str(result) != ""
    assert copy._repr_svg_() == result._repr_svg_()
    assert copy == result or isinstance(result, tc.Puzzle | tc.Pieces)


def test_a_pickled_explanation_keeps_its_certificate() -> None:
    why = pickle.loads(pickle.dumps(tc.explain("mutilated:4")))
    assert tc.check(why.certificate())["verdict"] == "untileable"


def test_a_users_text_stays_text_in_a_notebook(tmp_path: Path) -> None:
    file = tmp_path / "hostile.edges"
    file.write_text("<script> b\nb c\n")
    for result in (tc.Puzzle(file), tc.explain(file)):
        shown = getattr(result, "_repr_mimebundle_", result._repr_svg_)()
        assert "<script>" not in str(shown) and "svg" in str(shown)
