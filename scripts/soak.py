"""Plays many fast games under strict runners. Any forfeit, warning or growth in memory fails."""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from engines import WORK, Player, player, resident_mib
from runner import Match, find_runner, play

# Memory counts as flat if it grows by less than this over the second half of a match.
GROWTH_MIB = 1.0


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    try:
        return [int(child) for file in lists for child in file.read_text().split()]
    except OSError:
        return []


def chess960_openings(count: int) -> Path:
    """Random starting positions: bishops on both colours, and the king between the rooks."""
    rng, rows = random.Random(1), list[str]()
    while len(rows) < count:
        row = "".join(rng.sample("rnbqkbnr", 8))
        if (row.find("b") + row.rfind("b")) % 2 and row.find("r") < row.find("k") < row.rfind("r"):
            rows.append(f"{row}/pppppppp/8/8/8/8/PPPPPPPP/{row.upper()} w KQkq - 0 1\n")
    path = WORK / "soak-chess960.epd"
    path.write_text("".join(rows))
    return path


def strict(base: Match) -> bool:
    """The long run under fastchess, which checks every line that the engine prints."""
    compliance = [find_runner("fastchess"), "--compliance", *base.first.command]
    said = subprocess.run(compliance, capture_output=True, text=True, check=False)
    complies = said.returncode == 0 and "passed all" in said.stdout
    print("fastchess --compliance:", "passed" if complies else said.stdout, flush=True)

    memory: list[float] = []

    def watch(pid: int) -> None:
        memory.extend(sorted(filter(None, map(resident_mib, children(pid))))[-1:])

    extra = ["-strict", "-check-mate-pvs"]
    result = play(replace(base, name="soak-strict", runner="fastchess", extra=extra), watch)
    is_flat = True
    if memory:
        half, end = max(memory[: len(memory) // 2 + 1]), max(memory)
        is_flat = end - half < GROWTH_MIB
        print(
            f"memory: {memory[0]:.1f} MiB at first, {half:.1f} halfway, {end:.1f} at the end",
            flush=True,
        )
    return complies and is_flat and not result.faults and len(result.points) >= base.games


def varied(base: Match, syzygy: str) -> bool:
    """Shorter runs under cutechess-cli, one for each feature."""

    def both(**options: str) -> Match:
        engine = replace(base.first, options=options)
        return replace(base, first=engine, second=engine)

    # Pondering and a second thread each keep two cores busy for one game.
    halved = max(1, base.concurrency // 2)
    matches = {
        "ponder": replace(base, limit=f"{base.limit} ponder", concurrency=halved),
        "threads": replace(both(Threads="2"), concurrency=halved),
        "chess960": replace(
            base, openings=chess960_openings(base.games), extra=["-variant", "fischerandom"]
        ),
        "tablebases": both(SyzygyPath=syzygy),
        "repeating": replace(base, limit="tc=40/2 timemargin=0"),
        "sudden-death": replace(base, limit="tc=2 timemargin=0"),
    }
    results = [
        play(replace(match, name=f"soak-{name}", runner="cutechess-cli"))
        for name, match in matches.items()
    ]
    return all(not result.faults and len(result.points) >= base.games for result in results)


def under_wine(base: Match, windows_binary: Path) -> bool:
    os.environ.setdefault("WINEDEBUG", "-all")
    command = [*player("wine").command, str(windows_binary.resolve())]
    subprocess.run([*command, "--version"], check=True)
    match = replace(base, name="soak-wine", second=Player("windows", command))
    result = play(replace(match, runner="cutechess-cli"))
    return not result.faults and len(result.points) >= base.games


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--games", type=int, default=2000, help="under fastchess")
    parser.add_argument("--varied-games", type=int, default=50, help="for each of six features")
    parser.add_argument(
        "--syzygy", default=os.environ.get("SYZYGY_PATH"), help="[default: SYZYGY_PATH]"
    )
    parser.add_argument(
        "--windows", type=Path, help="a Windows binary, to play 20 games under wine"
    )
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if args.varied_games and not args.syzygy:
        parser.error("the tablebase games need --syzygy or SYZYGY_PATH")
    WORK.mkdir(parents=True, exist_ok=True)
    engine = player(args.engine)
    base = Match(
        "soak",
        engine,
        engine,
        args.games,
        "tc=1+0.01 timemargin=0",
        args.openings,
        concurrency=args.concurrency,
        adjudicate=False,
    )
    passed = [
        not args.games or strict(base),
        not args.varied_games
        or varied(replace(base, games=args.varied_games), os.path.abspath(args.syzygy)),
        not args.windows or under_wine(replace(base, games=20), args.windows),
    ]
    print("soak passed" if all(passed) else "soak FAILED")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
