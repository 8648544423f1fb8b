"""Plays each `UCI_Elo` against the same setting of Stockfish, and against the one below it."""

from __future__ import annotations

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from engines import Player, player
from runner import Match, play_without_faults

# A weakened Stockfish reports its best line, and then plays another move.
ON_PURPOSE = r"Bestmove does not match .* from stockfish-\d+"


def limited(name: str, elo: int) -> Player:
    engine = player(name, ["UCI_LimitStrength=true", f"UCI_Elo={elo}"])
    return replace(engine, name=f"{engine.name}-{elo}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--levels", type=int, nargs="*", default=[1400, 2000, 2600])
    parser.add_argument("--ladder", type=int, nargs="*", default=list(range(800, 2801, 200)))
    parser.add_argument("--games", type=int, default=100, help="for each match")
    parser.add_argument("--tc", default="2+0.02")
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    args = parser.parse_args()
    pairs = [(limited(args.engine, elo), limited("stockfish", elo)) for elo in args.levels]
    pairs += [(limited(args.engine, b), limited(args.engine, a)) for a, b in pairwise(args.ladder)]
    for first, second in pairs:
        name = f"{first.name}-{second.name}"
        match = Match(name, first, second, args.games, f"tc={args.tc}", args.openings)
        # Weak players lose won games, so every game runs to its end.
        play_without_faults(replace(match, adjudicate=False, excused=ON_PURPOSE))


if __name__ == "__main__":
    main()
