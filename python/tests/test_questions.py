"""The answers agree with each other, and with known values."""

import itertools
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
import tilecount as tc


def test_tilings_probabilities_and_counts_agree() -> None:
    puzzle = tc.Puzzle("4x5", tiles="L3,domino", remove=(1, 1))
    tilings = list(puzzle.tilings())
    assert len(set(tilings)) == len(tilings) == puzzle.count()
    cells = sorted(set(itertools.product(range(4), range(5))) - {(1, 1)})
    assert all(sorted(cell for tile in one for cell in tile.cells) == cells for one in tilings)
    uses = Counter(tile for tiling in tilings for tile in tiling)
    heatmap = puzzle.heatmap()
    assert dict(heatmap) == {tile: Fraction(uses[tile], len(tilings)) for tile in heatmap}
    assert set(puzzle.samples(20, seed=1)) <= set(tilings)
    assert len(list(puzzle.tilings(distinct=True))) == puzzle.count(distinct=True)


def test_iteration_is_lazy() -> None:
    assert len(set(itertools.islice(tc.tilings("30x30"), 2000))) == 2000


def test_a_methods_keywords_hold_for_that_call_alone() -> None:
    puzzle = tc.Puzzle("4x4", tatami=True)
    assert [puzzle.count(), puzzle.count(tatami=False), puzzle.count()] == [2, 36, 2]


def test_counts_split_by_several_things() -> None:
    by = tc.count("2x2", tiles="monomino,domino", by=["domino@horizontal", "domino@vertical"])
    assert by == {(0, 0): 1, (1, 0): 2, (0, 1): 2, (2, 0): 1, (0, 2): 1}


def test_factors_and_long_strips() -> None:
    assert tc.count("8x8", factor=True) == "2^4 * 17^2 * 53^2"
    # The Fibonacci numbers repeat modulo 10 after 60 terms.
    assert tc.count(f"2x{60 * 10**12 + 7}", mod=10) == tc.count("2x7") % 10 == 1


def test_shards_merge(tmp_path: Path) -> None:
    files = [tmp_path / f"{index}.part" for index in range(2)]
    for index, file in enumerate(files):
        file.write_text(tc.count("8x8", shard=f"{index}/2"))
    assert tc.merge(files).count == 12988816
    for index, file in enumerate(files):
        file.write_text(tc.sweep("2x{n}", n=range(1, 6), shard=f"{index}/2"))
    assert tc.merge(files).counts == [1, 2, 3, 5, 8]
    with pytest.raises(ValueError, match="missing"):
        tc.merge(files[:1])


def test_a_forged_certificate_is_rejected(tmp_path: Path) -> None:
    certificate = tc.explain("mutilated:4").certificate(tmp_path / "why.json")
    assert tc.check(tmp_path / "why.json")["accepted"]
    with pytest.raises(tc.CheckError):
        tc.check(certificate.replace(".###", "####"))


def test_the_run_that_reach_finds_can_be_played() -> None:
    found = tc.reach("4x4", remove="0,0 0,3")
    covered = tc.run(tc.State(4, 4), found.run).covered
    assert covered == set(itertools.product(range(4), repeat=2)) - {(0, 0), (0, 3)}


def test_a_sweep_over_a_function_agrees_with_its_template() -> None:
    def rectangle(n: int, m: int) -> Any:
        return itertools.product(range(m), range(n))

    def points(sweep: tc.Sweep) -> dict[Any, int]:
        return {(row["m"], row["n"]): row["count"] for row in sweep.rows}

    options: Any = {"m": "1..n", "n": range(1, 5), "tiles": "monomino,domino"}
    expected = points(tc.sweep("{m}x{n}", **options))
    assert points(tc.sweep(rectangle, **options)) == expected and expected[2, 3] == 22
    assert tc.sweep(lambda k: tc.Puzzle(f"2x{k}", tiles="L3"), n=[3, 6]).counts == [2, 4]


def test_a_point_past_its_limit_does_not_cost_the_others() -> None:
    with pytest.warns(tc.TilingWarning, match="n=60"):
        sweep = tc.sweep("{n}x{n}", n=[2, 60], tiles="tetrominoes", timeout=1)
    assert (sweep.counts, sweep.missing[0]["n"]) == ([1], 60)


def unbalanced(state: tc.SearchState) -> bool:
    return sum((-1) ** sum(cell) for cell in state.uncovered) != 0


def test_a_rule_in_python_is_profiled_and_judged() -> None:
    rules = {"colours": unbalanced, "rash": lambda state: state.depth == 2}
    rows = tc.profile("mutilated:6", rules={"colours": unbalanced}, repeat=1).rows
    nodes = {row["strategy"]: row["nodes"] for row in rows}
    assert nodes["colours"] < nodes["memo"]
    unsound = tc.profile("4x4", rules=rules, repeat=1).unsound
    assert list(unsound) == ["rash"]
    assert len(unsound["rash"].cut) == 2 and set(unsound["rash"].cut) < set(unsound["rash"].tiling)


def test_an_exception_in_a_users_function_reaches_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        tc.profile("4x4", rules={"broken": lambda state: 1 / 0})
    with pytest.raises(ZeroDivisionError):
        tc.sweep(lambda n: f"2x{6 // n}", n=range(3))
    assert tc.count("2x2") == 2


def test_layers_go_to_a_scratch_folder_and_an_estimate_takes_ranks(tmp_path: Path) -> None:
    puzzle = tc.Puzzle("18x18", tiles="monomino,domino")
    small: dict[str, Any] = {"mod": 1000003, "max_memory": "500K", "threads": 1}
    with pytest.raises(MemoryError):
        puzzle.count(**small)
    assert puzzle.count(scratch=tmp_path, **small) == puzzle.count() % 1000003
    assert puzzle.estimate(ranks=4)["spread"]["ranks"] == 4
    with pytest.raises(ValueError, match="ranks"):
        puzzle.count(ranks=4)
