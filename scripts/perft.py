"""Checks `go perft` against files of known counts.

A file holds lines of `FEN; D1 20; D2 400`, or blocks of `epd FEN` and `perft 1 20`.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from engines import Session, player


def cases(path: Path) -> Iterator[tuple[str, int, int]]:
    """Each position with a depth and its count."""
    fen = ""
    for number, raw in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        line = raw.strip()
        counts: list[str] = []
        if line.startswith("epd "):
            fen = line[4:]
        elif line.startswith("perft "):
            counts = [line[6:]]
        elif line and not line.startswith(("#", "id ")):
            fen, *counts = line.split(";")
        for count in filter(str.strip, counts):
            try:
                depth, nodes = map(int, count.strip().removeprefix("D").split())
            except ValueError:
                sys.exit(f"{path}: line {number}: expected a depth and a count, not '{count}'")
            yield fen, depth, nodes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--depth", type=int, default=5, help="the deepest count to check")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    passed = failed = 0
    with Session(player(args.engine, ["UCI_Chess960=true"])) as session:
        for fen, depth, expected in (case for path in args.files for case in cases(path)):
            if depth > args.depth:
                continue
            said = session.ask(f"position fen {fen}\nisready", "readyok")[:-1]
            found = said[0] if said else session.ask(f"go perft {depth}", "Nodes")[-1]
            if found == f"Nodes searched: {expected}":
                passed += 1
            else:
                failed += 1
                print(f"{fen}: depth {depth} should give {expected}; {found}")
    print(f"perft: {passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
