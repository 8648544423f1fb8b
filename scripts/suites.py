"""Scores engines on EPD test suites. They take turns on each position, so noise falls on all.

Their answers are marked by `plumbline analyze --supplied`, which prints the totals.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from engines import Session, player

# EPD's score for a mate on the board. One that is further off counts a point less for each ply.
MATE = 32767


def answered(line: str, output: list[str]) -> str:
    """A line of EPD with the move and the mate that an engine's search has found."""
    scores = re.findall(r" score (cp|mate) (-?\d+)", "\n".join(output))
    kind, amount = scores[-1] if scores else ("cp", "0")
    score = int(amount)
    if kind == "mate":
        score = MATE + 1 - 2 * score if score > 0 else -MATE - 2 * score
    return f"{line}; sm {output[-1].split()[1]}; ce {score};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="ours")
    parser.add_argument("--against", default="stockfish-classical")
    parser.add_argument("--movetime", type=int, default=100, help="milliseconds for each position")
    parser.add_argument("suites", nargs="+", type=Path)
    args = parser.parse_args()

    def mark(lines: list[str], *flags: str) -> subprocess.CompletedProcess[str]:
        command = [args.engine, "analyze", "-", *flags]
        return subprocess.run(
            command, input="".join(lines), text=True, capture_output=True, check=False
        )

    suites: dict[str, list[str]] = {}
    for path in args.suites:
        try:
            lines = path.read_text("utf-8-sig", "replace").splitlines(keepends=True)
        except OSError as error:
            sys.exit(str(error))
        # A bad line is an error now, and not after the searches.
        if (trial := mark(lines, "--depth", "1")).returncode:
            sys.exit(f"{path}: {trial.stderr.strip()}")
        suites[path.name] = [line.strip() for line in lines if "/" in line.split(" ")[0]]

    # Plumbline would take its overhead out of a fixed time, which Stockfish does not.
    engines = [player(args.engine, ["Move Overhead=0", *args.option]), player(args.against)]
    with ExitStack() as stack:
        sessions = [stack.enter_context(Session(engine)) for engine in engines]
        for name, suite in suites.items():
            answers: list[list[str]] = [[] for _ in engines]
            for line in suite:
                fen = " ".join(line.split()[:4]).rstrip(";")
                for session, own in zip(sessions, answers, strict=True):
                    own.append(answered(line, session.think(fen, f"movetime {args.movetime}")))
            for engine, own in zip(engines, answers, strict=True):
                totals = mark(own, "--supplied").stderr.strip().replace("\n", "; ")
                print(f"{name}, {engine.name}: {totals}", flush=True)


if __name__ == "__main__":
    main()
