"""Races tilecount against another build of itself."""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import interleaved, print_head, print_row, speed_up


@dataclass(frozen=True)
class Row:
    command: str
    #: What the table shows, if the command is too long for it.
    title: str = ""
    #: Whether a build may never finish it, and so is stopped after a few U.
    is_open: bool = False


# The Bedlam cube has twelve pentacubes and a tetracube, named here as `tiles polycubes:4..5` does.
BEDLAM = ["F5", "W5", "X5", "###/#..//#../...", "###/#..//.#./...", "###/#..//..#/..."]
BEDLAM += ["###/.#.//.#./...", "###/.#.//.../.#.", "###/..#//.../..#", "##./#..//.##/..."]
BEDLAM += ["##./.#.//.##/...", "##./...//.#./.##", "##/#.//../#."]
PARTRIDGE = [f"{side}x{side}={side}" for side in range(1, 9)]

#: The reference's time for this is U, which makes times comparable between machines.
UNIT = Row("count 14x14 --tiles tetrominoes")
ROWS = [
    Row("count 24x24 --tiles monomino,domino"),
    Row("count 11x15 --tiles pentominoes"),
    Row("count 13x16 --tiles tetrominoes --remove '1,2 4,11 8,5 10,13'"),
    Row("count 6x10 --tiles pentominoes=1 --distinct --threads 1"),
    Row(
        f"count 4x4x4 --tiles {','.join(f'{piece}=1' for piece in BEDLAM)} --distinct",
        "the Bedlam cube, `--distinct`",
    ),
    Row("count 6x6x6 --tiles 1x2x4 --engine dfs --prune dead-cell --threads 1"),
    Row("count 18x18 --engine dfs"),
    Row("count sphinx:9 --tiles sphinx", is_open=True),
    Row("count sphinx:10 --tiles sphinx", is_open=True),
    Row("count 15x20 --tiles Y5", is_open=True),
    Row("count 8x8 --tiles octominoes", is_open=True),
    Row("count 16x16 --tiles bars", is_open=True),
    Row("count 20x20 --tiles rectangles", is_open=True),
    Row(
        f"solve 36x36 --tiles {','.join(PARTRIDGE)}",
        "`solve 36x36` with k squares of side k, for k to 8",
        is_open=True,
    ),
    Row("count 12x12 --tiles tetrominoes"),
    Row("count 15x15 --tiles trominoes"),
    Row("count 10x10 --tiles pentominoes"),
    Row("count 26x26 --engine frontier"),
    Row("reach mutilated:100"),
    Row("reach mutilated:200"),
    Row("count 6x6x6 --tiles 1x2x4 --engine dfs --prune area,dead-cell,symmetry"),
    Row("count 128x128"),
    Row("count 256x256"),
]

#: The time limits on an open row, in U: for this build, and for the reference.
OPEN_LIMITS = (4, 1)


def program(reference: str, root: Path, scratch: Path) -> Path:
    """`reference` if it is a file, or else the program that is built from that commit."""
    if Path(reference).is_file():
        return Path(reference).resolve()
    find = ["git", "rev-parse", "--verify", "--quiet", f"{reference}^{{commit}}"]
    commit = subprocess.run(find, check=False, cwd=root, capture_output=True, text=True).stdout
    if not commit:
        sys.exit(f"--against: {reference} is neither a commit nor a program")
    source = scratch / commit.strip()
    built = source / "target/release/tilecount"
    if not built.exists():
        source.mkdir(exist_ok=True)
        tree = subprocess.check_output(["git", "archive", source.name], cwd=root)
        subprocess.run(["tar", "-x"], input=tree, check=True, cwd=source)
        build = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
        subprocess.run(build, check=True, cwd=source)
    return built


@dataclass
class Match:
    """Two programs, and how they are timed."""

    programs: tuple[Path, Path]
    folder: Path
    threads: str
    runs: int
    limit: float
    #: U, in seconds. If it is not given, it is measured first.
    unit: float | None

    def play(self, others: list[str], only: str) -> bool:
        """Prints a table of ROWS and the `others`, and says whether all answers agreed."""
        rows = [UNIT, *ROWS, *map(Row, others)]
        rows = [row for row in rows if re.search(only, f"{row.command} {row.title}")]
        if self.unit is None and UNIT not in rows:
            rows.insert(0, UNIT)
        print_head("`tilecount`", "Time", "U", "MiB", "Reference", "U", "MiB", "Ratio")
        disagreeing = [row for row in rows if not self.race(row)]
        print(f"\nU is {self.unit:.3g} s.")
        return not disagreeing

    def race(self, row: Row) -> bool:
        words = shlex.split(row.command)
        words += [] if "--threads" in words else ["--threads", self.threads]
        limits = [self.limit] * 2
        if row.is_open and self.unit:
            limits = [min(self.limit, units * self.unit) for units in OPEN_LIMITS]
        commands = [[str(program), *words] for program in self.programs]
        we, they = interleaved(commands, self.folder, self.runs, limits)
        if self.unit is None:
            if they.output is None:
                sys.exit(f"the reference did not finish `{row.command}`; give --unit")
            self.unit = they.seconds
        cells = [row.title or f"`{row.command}`"]
        for timing in (we, they):
            units = "" if timing.output is None else f"{timing.seconds / self.unit:.2g}"
            cells += [timing.time, units, timing.memory]
        print_row(*cells, speed_up(we, they))
        answers = {one.output.splitlines()[0] for one in (we, they) if one.output}
        # Any tiling will do for `solve`.
        if len(answers) > 1 and words[0] != "solve":
            print(f"answers differ: {answers}", file=sys.stderr)
            return False
        return True
