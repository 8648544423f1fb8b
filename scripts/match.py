"""Plays Plumbline against another build or engine."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from engines import PEERS, player
from runner import RUNNERS, Match, play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument(
        "--against", default="glaurung", help=f"a path, or one of {', '.join(PEERS)}"
    )
    parser.add_argument("--option", action="append", metavar="NAME=VALUE", help="for our engine")
    parser.add_argument("--their-option", action="append", metavar="NAME=VALUE")
    parser.add_argument("--games", type=int, default=200)
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--tc", default="2+0.02", help="[moves/]seconds[+increment]")
    limit.add_argument("--nodes", type=int, help="fixed nodes a move, in place of a clock")
    parser.add_argument("--sprt", nargs=2, metavar=("ELO0", "ELO1"), help="stop early once decided")
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    parser.add_argument("--runner", choices=RUNNERS)
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--name", default="match", help="of the PGN and log files")
    args = parser.parse_args()
    sprt = args.sprt and [
        "-sprt",
        f"elo0={args.sprt[0]}",
        f"elo1={args.sprt[1]}",
        "alpha=0.05",
        "beta=0.05",
    ]
    match = Match(
        name=args.name,
        first=player(args.engine, args.option),
        second=player(args.against, args.their_option),
        games=args.games,
        limit=f"tc=inf nodes={args.nodes}" if args.nodes else f"tc={args.tc}",
        openings=args.openings,
        runner=args.runner,
        concurrency=args.concurrency,
        seed=args.seed,
        extra=sprt or [],
    )
    play(match)


if __name__ == "__main__":
    main()
