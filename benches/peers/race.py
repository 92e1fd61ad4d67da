#!/usr/bin/env python3
"""Installs other solvers into a scratch folder and times them beside tilecount.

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
from timing import duration, interleaved

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass(frozen=True)
class Race:
    ours: str
    peer: str
    theirs: str


TWELVE = "--tiles pentominoes=1 --distinct"
RACES = [
    Race("count 12x12 --tiles tetrominoes", "yardstick", "tetrominoes 12 12 rows"),
    Race("count 14x14 --tiles tetrominoes", "yardstick", "tetrominoes 14 14 rows"),
    Race("count 15x15 --tiles trominoes", "yardstick", "trominoes 15 15 diagonals"),
    Race("count 10x10 --tiles pentominoes", "yardstick", "pentominoes 10 10 rows"),
    Race("count 26x26 --engine frontier", "yardstick", "domino 26 26 diagonals"),
    Race("reach mutilated:100", "yardstick", "domino 100 100 diagonals mutilated"),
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


def install(scratch: Path, yardstick: Path | None) -> dict[str, list[str]]:
    """Builds tilecount as `cargo install` would, and gives the command of each program."""
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(scratch)]
    call(*build, "--bin", "tilecount", "--example", "baseline")
    call(*build, "--manifest-path", HERE / "dlx/Cargo.toml")
    call(sys.executable, "-m", "venv", scratch / "venv")
    packages = ["graphillion==2.1", "python-flint==0.9.*", "xcover==0.2.*"]
    call(scratch / "venv/bin/pip", "install", "-q", *packages)
    python = [str(scratch / "venv/bin/python"), str(HERE / "python_peers.py")]
    programs = {
        "tilecount": [str(scratch / "release/tilecount")],
        "baseline": [str(scratch / "release/examples/baseline")],
        "dlx-rs": [str(scratch / "release/dlx-peer")],
        "Graphillion": python,
        "python-flint": python,
        "xcover": [*python, "xcover"],
        "CaDiCaL": [shutil.which("cadical") or unpack_cadical(scratch)],
    }
    if yardstick:
        flags = ["-O", "-C", "target-cpu=native", "--edition", "2024"]
        call("rustc", *flags, yardstick.resolve(), "-o", scratch / "yardstick")
        programs["yardstick"] = [str(scratch / "yardstick")]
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


def agree(race: Race, ours: int | None, theirs: int | None) -> bool:
    # The yardstick keeps only the low 128 bits.
    return ours is not None and theirs == (ours % 2**128 if race.peer == "yardstick" else ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch", type=Path, default=ROOT / "target/peers")
    parser.add_argument("--runs", type=int, default=3, help="rounds to take the median of")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--limit", type=float, default=150, help="seconds for one run")
    parser.add_argument("--only", default="", help="a regular expression on commands and peers")
    parser.add_argument("--yardstick", type=Path, help="the source of the prototype to race too")
    parser.add_argument("--cliffs", action="store_true", help="test the choices of `auto` instead")
    parser.add_argument("--read-back", action="store_true", help="time exported DLX files instead")
    parser.add_argument("--seed", type=int, help="for those two: draw the problems from this seed")
    options = parser.parse_args()
    scratch = options.scratch.resolve()
    programs = install(scratch, options.yardstick)
    ours = [*programs["tilecount"], "--threads", options.threads]
    if options.cliffs or options.read_back:
        problems = cliffs.problems(options.seed, scratch)
        if options.read_back:
            return int(not cliffs.read_back(problems, ours, scratch, options.runs))
        return int(not cliffs.compare(problems, ours, programs["baseline"], scratch, options.runs))

    status = 0
    print("| `tilecount` | Time | MiB | Against | Time | MiB | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for race in RACES:
        programs["one thread"] = [*programs["tilecount"], "--threads", "1", *shlex.split(race.ours)]
        if race.peer not in programs or not re.search(options.only, f"{race.ours} {race.peer}"):
            continue
        commands = [ours + shlex.split(race.ours), programs[race.peer] + shlex.split(race.theirs)]
        we, they = interleaved(commands, scratch, options.runs, options.limit)
        cells = [f"`{race.ours}`", duration(we.seconds), f"{we.megabytes:.0f}", race.peer]
        cells += [duration(they.seconds), f"{they.megabytes:.0f}"]
        ratio = they.seconds / we.seconds
        print("|", " | ".join(cells), f"| {ratio:.{1 if ratio < 20 else 0}f}× |", flush=True)
        if not agree(race, number(we.output), number(they.output)):
            print(f"counts differ: {we.output} and {they.output}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
