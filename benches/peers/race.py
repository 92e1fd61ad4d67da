#!/usr/bin/env python3
"""Times tilecount beside other solvers, or beside another build of itself.

Prints the tables of docs/performance.md, and fails if any two counts differ.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import cliffs
import exact_covers
import reference
from timing import interleaved, print_head, print_row, speed_up

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass(frozen=True)
class Race:
    ours: str
    peer: str
    theirs: str


TWELVE = "--tiles pentominoes=1 --distinct"
RACES = [
    Race("count 16x16 --engine frontier", "Graphillion", "dominoes 16"),
    Race("count 16x16 --tiles monomino,domino", "Graphillion", "matchings 16"),
    Race("count 16x16 --engine dfs", "Graphillion", "dominoes 16"),
    Race("tour 13x13 --from 0,0 --to 12,12", "Graphillion", "tours 13"),
    Race("count 48x48", "python-flint", "determinant 48"),
    Race("count 8x8 --tiles tetrominoes --engine dfs", "baseline", "8x8 tetrominoes"),
    Race(f"count 6x10 {TWELVE}", "dlx-rs", "6 10 1"),
    Race(f"count 3x4x5 {TWELVE}", "dlx-rs", "3 4 5"),
    Race("count mutilated:12 --engine dfs --prune none", "CaDiCaL", "-q mutilated.cnf"),
    Race("count 12x40 --tiles tetrominoes", "one thread", ""),
    Race(f"count 3x4x5 {TWELVE}", "one thread", ""),
    Race("count 20x20 --engine dfs", "one thread", ""),
]
for file in (f"{name}.dlx" for name in exact_covers.NAMES):
    RACES += [Race(f"count {file}", peer, file) for peer in ("dlx-rs", "xcover")]


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT, stdout=sys.stderr)


def build(scratch: Path, *what: str | Path) -> Path:
    """Builds as `cargo install` would, and gives the folder of the programs."""
    call("cargo", "build", "--release", "--locked", "--target-dir", scratch, *what)
    return scratch / "release"


def baseline(scratch: Path) -> list[str]:
    return [str(build(scratch, "--example", "baseline") / "examples/baseline")]


def install(scratch: Path, tilecount: Path) -> dict[str, list[str]]:
    """Gives the command of each program."""
    dlx = build(scratch, "--manifest-path", HERE / "dlx/Cargo.toml") / "dlx-peer"
    call(sys.executable, "-m", "venv", scratch / "venv")
    packages = ["graphillion==2.1", "python-flint==0.9.*", "xcover==0.2.*"]
    call(scratch / "venv/bin/pip", "install", "-q", *packages)
    python = [str(scratch / "venv/bin/python"), str(HERE / "python_peers.py")]
    programs = {
        "tilecount": [str(tilecount)],
        "baseline": baseline(scratch),
        "dlx-rs": [str(dlx)],
        "Graphillion": python,
        "python-flint": python,
        "xcover": [*python, "xcover"],
        "CaDiCaL": [shutil.which("cadical") or unpack_cadical(scratch)],
    }
    with (scratch / "mutilated.cnf").open("w") as formula:
        export = ["export", "mutilated:12", "--format", "cnf", "--quiet"]
        subprocess.run(programs["tilecount"] + export, check=True, stdout=formula)
    exact_covers.write(programs["tilecount"], scratch)
    # Its first run compiles its solver and keeps the result.
    call(*programs["xcover"], scratch / "soma.dlx")
    return programs


def unpack_cadical(scratch: Path) -> str:
    subprocess.run(["apt-get", "download", "cadical"], check=True, cwd=scratch, stdout=sys.stderr)
    call("dpkg", "--extract", max(scratch.glob("cadical_*.deb")), scratch / "cadical")
    return str(scratch / "cadical/usr/bin/cadical")


def number(output: str | None) -> int | None:
    first = output.splitlines()[0] if output else None
    return 0 if first in ("unreachable", "s UNSATISFIABLE") else int(first) if first else None


def race_peers(tilecount: Path, scratch: Path, options: argparse.Namespace) -> bool:
    """Prints a table, and says whether all counts agreed."""
    programs, agreed = install(scratch, tilecount), True
    ours = [str(tilecount), "--threads", options.threads]
    print_head("`tilecount`", "Time", "MiB", "Against", "Time", "MiB", "Ratio")
    for race in RACES:
        programs["one thread"] = [str(tilecount), "--threads", "1", *shlex.split(race.ours)]
        if not re.search(options.only, f"{race.ours} {race.peer}"):
            continue
        commands = [ours + shlex.split(race.ours), programs[race.peer] + shlex.split(race.theirs)]
        we, they = interleaved(commands, scratch, options.runs, [options.limit] * 2)
        cells = [f"`{race.ours}`", we.time, we.memory, race.peer, they.time, they.memory]
        print_row(*cells, speed_up(we, they))
        if we.output is None or number(we.output) != number(they.output):
            print(f"counts differ: {we.output} and {they.output}", file=sys.stderr)
            agreed = False
    return agreed


def our_commands() -> list[str]:
    """Those of the races on boards, once each, on as many threads as they are raced with."""
    commands = [race.ours for race in RACES if not race.ours.endswith(".dlx")]
    commands += [f"{race.ours} --threads 1" for race in RACES if race.peer == "one thread"]
    return list(dict.fromkeys(commands))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--against", metavar="REF", help="race this commit, or this built program")
    mode.add_argument("--cliffs", action="store_true", help="test the choices of `auto`")
    mode.add_argument("--read-back", action="store_true", help="time exported DLX files")
    parser.add_argument("--seed", type=int, help="for those two: draw the problems from this seed")
    parser.add_argument("--unit", type=float, help="for --against: U in seconds, if it is known")
    parser.add_argument("--program", type=Path, help="a built tilecount to time, not this tree")
    parser.add_argument("--scratch", type=Path, default=ROOT / "target/peers")
    parser.add_argument("--runs", type=int, default=3, help="rounds to take the median of")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--limit", type=float, default=150, help="seconds for one run")
    parser.add_argument("--only", default="", help="a regular expression that picks rows")
    return parser.parse_args()


def main(options: argparse.Namespace) -> bool:
    """Whether all counts agreed."""
    scratch, runs = options.scratch.resolve(), options.runs
    scratch.mkdir(parents=True, exist_ok=True)
    tilecount = (options.program or build(scratch, "--bin", "tilecount") / "tilecount").resolve()
    if options.against:
        both = (tilecount, reference.program(options.against, ROOT, scratch))
        match = reference.Match(both, scratch, options.threads, runs, options.limit, options.unit)
        return match.play(our_commands(), options.only)
    if not (options.cliffs or options.read_back):
        return race_peers(tilecount, scratch, options)
    ours = [str(tilecount), "--threads", options.threads]
    problems = cliffs.problems(options.seed, scratch)
    problems = [problem for problem in problems if re.search(options.only, " ".join(problem))]
    if options.read_back:
        return cliffs.read_back(problems, ours, scratch, runs)
    return cliffs.compare(problems, ours, baseline(scratch), scratch, runs)


if __name__ == "__main__":
    sys.exit(not main(arguments()))
