"""The package keeps up with the command line, and its examples run."""

import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
import tilecount as tc
from tilecount import _options

#: For each command, its function and the keywords that it takes.
COMMANDS = {
    "count": (tc.count, _options.CountOptions),
    "reach": (tc.reach, _options.ReachOptions),
    "sweep": (tc.sweep, _options.SweepOptions),
    "profile": (tc.profile, _options.ProfileOptions),
    "solve": (tc.tilings, _options.ListingOptions),
    "heatmap": (tc.heatmap, _options.PuzzleOptions),
    "explain": (tc.explain, _options.ExplainOptions),
    "check": (tc.check, _options.Limits),
    "export": (tc.export, _options.PuzzleOptions),
    "tour": (tc.tour, _options.TourOptions),
    "tiles": (tc.tiles, _options.TilesOptions),
    "merge": (tc.merge, _options.Limits),
}
#: These look after the project's results and the user's shell.
PROGRAM_ONLY = {"experiment", "completions", "help"}
#: An MPI job is started by `mpirun`, and the wheel is built without it.
PROGRAM_FLAGS = {"help", "quiet", "mpi"}
#: The flags that choose what is printed or saved, and the methods that do so here.
METHODS = {
    "format": tc.Count.json,
    "svg": tc.Tiling.svg,
    "plot": tc.Sweep.svg,
    "certificate": tc.Explanation.certificate,
    "proof": tc.Explanation.proof,
    "all": tc.Puzzle.tilings,
    "random": tc.Puzzle.sample,
    "seed": tc.Puzzle.sample,
}


def program(*arguments: str) -> str:
    command = [sys.executable, "-m", "tilecount", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_every_command_has_a_function() -> None:
    listed = program("--help").split("Commands:\n")[1].split("\n\n")[0]
    assert {line.split()[0] for line in listed.splitlines()} == COMMANDS.keys() | PROGRAM_ONLY


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_has_a_keyword(command: str) -> None:
    function, options = COMMANDS[command]
    flags = re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", program(command, "--help"), re.MULTILINE)
    keywords = {name.rstrip("_") for name in options.__optional_keys__}
    keywords |= inspect.signature(function).parameters.keys() | METHODS.keys() | PROGRAM_FLAGS
    assert "timeout" in flags
    assert {flag.replace("-", "_") for flag in flags} <= keywords


@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - {"check", "merge"}))
def test_every_keyword_reaches_the_library(command: str) -> None:
    """No option takes this list, so one that is ignored or unknown shows."""
    function, options = COMMANDS[command]
    for name in options.__optional_keys__ - {"factor", "estimate"}:
        with pytest.raises((TypeError, ValueError)) as caught:
            function("L3" if command == "tiles" else "2x2", **{name: ["?", "?"]})
        assert "unexpected keyword" not in str(caught.value), name


@pytest.mark.parametrize("name", ["", *(one.name for one in pkgutil.iter_modules(tc.__path__))])
def test_the_docstrings_examples_run(name: str) -> None:
    module: Any = importlib.import_module(f"tilecount.{name}".rstrip("."))
    assert doctest.testmod(module, extraglobs={"tc": tc}, optionflags=doctest.ELLIPSIS).failed == 0


def test_the_manuals_examples_run() -> None:
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert failed == 0 and attempted > 10
