"""Scores engines on EPD test suites. They take turns on each position, so noise falls on all.

A position with `c8` and `c9` gives points for several moves, as the Strategic Test Suite does. One
with `bm #N` asks for any mate score of the right sign, and one with other `bm` for such a move.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import chess
from engines import Session, player


@dataclass
class Problem:
    fen: str
    # The share of a point that each move earns.
    credit: dict[str, float]
    # In place of moves: whether the side to move mates (1) or is mated (-1).
    mate: int = 0

    def score(self, output: list[str]) -> float:
        """What the lines of an engine's search earn."""
        if not self.mate:
            return self.credit.get(output[-1].split()[1], 0.0)
        scores = re.findall(r" score (cp|mate) (-?\d+)", "\n".join(output))
        return float(any(kind == "mate" and int(n) * self.mate > 0 for kind, n in scores[-1:]))


def parse(line: str) -> Problem:
    fields = line.split(maxsplit=4)
    board, operations = chess.Board(" ".join(fields[:4])), " ".join(fields[4:])

    def operands(name: str) -> list[str]:
        found = re.search(rf'(?:^|[;\s]){name}\s+"?([^";]*)', operations)
        return found[1].replace("+", "").split() if found else []

    if operands("c8") and operands("c9"):
        points = [int(word) for word in operands("c8")]
        shares = [each / max(points) for each in points]
        return Problem(board.fen(), dict(zip(operands("c9"), shares, strict=True)))
    best = operands("bm")
    if not best:
        raise ValueError("there is no bm")
    if best[0].startswith("#"):
        return Problem(board.fen(), {}, -1 if int(best[0][1:]) < 0 else 1)
    return Problem(board.fen(), {board.parse_san(san).uci(): 1.0 for san in best})


def problems(path: Path) -> Iterator[Problem]:
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            if line.strip():
                yield parse(line)
        except ValueError as error:
            sys.exit(f"{path}: line {number}: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE", help="ours")
    parser.add_argument("--against", default="stockfish-classical")
    parser.add_argument("--movetime", type=int, default=100, help="milliseconds for each position")
    parser.add_argument("suites", nargs="+", type=Path)
    args = parser.parse_args()
    try:
        suites = {path.name: list(problems(path)) for path in args.suites}
    except OSError as error:
        sys.exit(str(error))
    # Plumbline would take its overhead out of a fixed time, which Stockfish does not.
    engines = [player(args.engine, ["Move Overhead=0", *args.option]), player(args.against)]
    with ExitStack() as stack:
        sessions = [stack.enter_context(Session(engine)) for engine in engines]
        for name, suite in suites.items():
            limit = f"movetime {args.movetime}"
            scores = [[p.score(s.think(p.fen, limit)) for s in sessions] for p in suite]
            shares = [
                f"{engine.name} {sum(earned) / len(suite):.1%}"
                for engine, earned in zip(engines, zip(*scores, strict=True), strict=False)
            ]
            print(f"{name}, {len(suite)} positions: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
