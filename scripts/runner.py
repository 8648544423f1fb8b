"""Runs a match under fastchess or cutechess-cli, and reads the result from its games."""

from __future__ import annotations

import math
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from engines import WORK, Player, find_program

RUNNERS = {
    "fastchess": "https://github.com/Disservin/fastchess",
    "cutechess-cli": "https://github.com/cutechess/cutechess",
}
ADJUDICATION = (
    "-draw movenumber=34 movecount=8 score=12 -resign movecount=3 score=600 twosided=true"
)
FAIR_ENDINGS = ("normal", "adjudication")
# Keeps the Elo of a clean sweep finite, so that it can be added and compared.
HIGHEST_SCORE = 0.999


@dataclass
class Match:
    name: str
    first: Player
    second: Player
    games: int
    # As the runners take it, such as `tc=2+0.02` or `tc=inf nodes=5000`.
    limit: str
    # Without a file, the first engine's `genfens` makes the openings.
    openings: Path | None = None
    runner: str | None = None
    concurrency: int = os.cpu_count() or 1
    adjudicate: bool = True
    # A pattern for warnings that are no fault.
    excused: str | None = None
    seed: int = 1
    # The two hypotheses of a sequential test that ends the match early, in ordinary Elo.
    sprt: tuple[float, float] | None = None
    # Whether to print only the faults.
    quiet: bool = False
    extra: list[str] = field(default_factory=list)


@dataclass
class Result:
    # The first engine's points in each game, by opening.
    pairs: list[list[float]]
    # Games lost by a forfeit of any kind, and the runner's warnings.
    faults: list[str]

    @property
    def points(self) -> list[float]:
        return [point for pair in self.pairs for point in pair]

    def score(self) -> tuple[float, float]:
        """The share of points and its 95% error. The two games of an opening count as one trial."""
        means = [sum(pair) / len(pair) for pair in self.pairs]
        mean = sum(self.points) / len(self.points)
        return mean, 1.96 * math.sqrt(sum((each - mean) ** 2 for each in means)) / len(means)

    def elo(self) -> tuple[float, float]:
        """The difference and its 95% error."""
        mean, error = self.score()
        return to_elo(mean), (to_elo(mean + error) - to_elo(mean - error)) / 2

    def figure(self) -> str:
        """Where the interval passes the limit of `to_elo`, Elo would only show that limit."""
        mean, error = self.score()
        if abs(mean - 0.5) + error > HIGHEST_SCORE - 0.5:
            return f"{mean:.1%} with no finite interval in Elo"
        return "{:+.0f} ± {:.0f} Elo".format(*self.elo())

    def __str__(self) -> str:
        counts = Counter(self.points)
        return (
            f"{len(self.points)} games, +{counts[1]} ={counts[0.5]} -{counts[0]}, "
            f"{self.figure()}, {len(self.faults)} faults"
        )


def to_elo(score: float) -> float:
    score = min(max(score, 1 - HIGHEST_SCORE), HIGHEST_SCORE)
    return 400 * math.log10(score / (1 - score))


def find_runner(wanted: str | None) -> str:
    names = [wanted] if wanted else list(RUNNERS)
    found = next(filter(None, map(find_program, names)), None)
    if found is None:
        sources = "".join(f"\n  {name}: {RUNNERS[name]}" for name in names)
        sys.exit(f"no match runner is on PATH. Download a release and put it there:{sources}")
    return found


def make_openings(match: Match, path: Path) -> Path:
    command = [
        *match.first.command,
        f"genfens {(match.games + 1) // 2} seed {match.seed} book None",
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    path.write_text(lines.replace("info string genfens ", ""))
    return path


def engine_arguments(engine: Player, limit: str, is_fastchess: bool) -> list[str]:
    program, *arguments = engine.command
    if is_fastchess:
        passed = [f"args={subprocess.list2cmdline(arguments)}"] if arguments else []
    else:
        passed = [f"arg={argument}" for argument in arguments]
    options = {"Hash": "16", **engine.options}
    return [
        *("-engine", f"name={engine.name}", f"cmd={program}"),
        *(engine.limit or limit).split(),
        *passed,
        *(f"option.{name}={value}" for name, value in options.items()),
    ]


def sprt_arguments(elo0: float, elo1: float, is_fastchess: bool) -> list[str]:
    """Cute Chess counts in ordinary Elo. fastchess counts in normalised Elo unless it is told."""
    model = ["model=logistic"] if is_fastchess else []
    return ["-sprt", f"elo0={elo0}", f"elo1={elo1}", "alpha=0.05", "beta=0.05", *model]


def command_line(match: Match, runner: str, pgn: Path) -> list[str]:
    is_fastchess = "fastchess" in Path(runner).name
    openings = match.openings or make_openings(match, pgn.with_suffix(".epd"))
    second = match.second
    if second.name == match.first.name:
        second = replace(second, name=f"{second.name}-2")
    return [
        *(
            runner,
            *engine_arguments(match.first, match.limit, is_fastchess),
            *engine_arguments(second, match.limit, is_fastchess),
        ),
        *("-each", "proto=uci"),
        *("-openings", f"file={openings.resolve()}", "format=epd", "order=random"),
        *("-srand", str(match.seed), "-rounds", str((match.games + 1) // 2), "-games", "2"),
        *("-repeat", "-recover", "-concurrency", str(match.concurrency)),
        *(
            ("-force-concurrency", "-pgnout", f"file={pgn}")
            if is_fastchess
            else ("-pgnout", str(pgn))
        ),
        *(ADJUDICATION.split() if match.adjudicate else ()),
        *(sprt_arguments(*match.sprt, is_fastchess) if match.sprt else ()),
        *match.extra,
    ]


def sprt_verdict(match: Match, result: Result, said: str) -> str:
    """A match that ran to its end decided nothing, whatever the runner said of it."""
    accepted = re.search("H([01]) was accepted", said)
    if match.sprt and accepted and len(result.points) < match.games:
        return f"SPRT: H{accepted[1]} ({match.sprt[int(accepted[1])]:+g} Elo) was accepted"
    return f"SPRT: undecided after {len(result.points)} games"


def read_games(pgn: Path, first: str) -> Result:
    pairs: dict[str, list[float]] = {}
    faults: list[str] = []
    for game in pgn.read_text(errors="replace").split("[Event ")[1:]:
        tags = dict(re.findall(r'^\[(\w+) "(.*)"\]', game, re.MULTILINE))
        white = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}.get(tags["Result"])
        if white is None:
            continue
        pairs.setdefault(tags["Round"], []).append(white if tags["White"] == first else 1 - white)
        if tags.get("Termination", "normal") not in FAIR_ENDINGS:
            faults.append(f"{tags['Black' if white else 'White']}: {tags['Termination']}")
    return Result(list(pairs.values()), faults)


def play_without_faults(match: Match) -> Result:
    """Plays a match whose figure is to be used, which a forfeit or a crash would spoil."""
    result = play(match)
    if result.faults:
        sys.exit(f"the match had faults; see {WORK / match.name}.log")
    return result


def play(match: Match, watch: Callable[[int], None] | None = None) -> Result:
    """Plays a match and prints its result. `watch` gets the runner's process id after each game."""
    WORK.mkdir(parents=True, exist_ok=True)
    pgn, log = WORK / f"{match.name}.pgn", WORK / f"{match.name}.log"
    pgn.unlink(missing_ok=True)
    command = command_line(match, find_runner(match.runner), pgn)
    warnings: list[str] = []
    sprt_line = ""
    pipe, merged = subprocess.PIPE, subprocess.STDOUT
    with (
        log.open("w", buffering=1) as out,
        subprocess.Popen(command, cwd=WORK, stdout=pipe, stderr=merged, text=True) as process,
    ):
        for line in process.stdout or []:
            out.write(line)
            if re.search("warning|illegal|disconnect|stall", line, re.IGNORECASE):
                if not (match.excused and re.search(match.excused, line)):
                    warnings.append(line.strip())
            elif line.startswith("SPRT"):
                sprt_line = line
            elif line.startswith("Finished game"):
                if sys.stderr.isatty() and not match.quiet:
                    print(line[:76].strip(), end="\033[K\r", file=sys.stderr)
                if watch:
                    watch(process.pid)
    result = read_games(pgn, match.first.name) if pgn.exists() else Result([], [])
    if not result.pairs:
        sys.exit(f"no game was finished; see {log}")
    result.faults += warnings + (
        [f"the runner's exit status is {process.returncode}"] if process.returncode else []
    )
    limit = match.second.limit or match.limit
    if match.first.limit not in (None, limit):
        limit = f"{match.first.limit} against {limit}"
    if not match.quiet:
        players = f"{match.first.name} against {match.second.name}"
        print(f"{match.name}: {players}, {limit}: {result}", flush=True)
    if match.sprt:
        print(sprt_verdict(match, result, sprt_line), flush=True)
    for fault, count in Counter(result.faults).most_common(5):
        print(f"  {count} x {fault}", flush=True)
    return result
