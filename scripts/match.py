"""Plays Plumbline against another build or engine."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from engines import PEERS, lagged, player
from runner import RUNNERS, Match, play_without_faults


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
    parser.add_argument("--their-tc", help="another clock for the opponent, to give time odds")
    parser.add_argument("--lag", type=float, default=0, help="milliseconds added to every move")
    parser.add_argument(
        "--sprt",
        nargs=2,
        type=float,
        metavar=("ELO0", "ELO1"),
        help="stop early once the gain is shown to be the one or the other, in ordinary Elo",
    )
    parser.add_argument("--to-the-end", action="store_true", help="adjudicate no game")
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    parser.add_argument("--runner", choices=RUNNERS)
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--name", default="match", help="of the PGN and log files")
    args = parser.parse_args()
    match = Match(
        name=args.name,
        first=lagged(player(args.engine, args.option), args.lag),
        second=lagged(player(args.against, args.their_option), args.lag),
        games=args.games,
        limit=f"tc=inf nodes={args.nodes}" if args.nodes else f"tc={args.tc}",
        openings=args.openings,
        runner=args.runner,
        concurrency=args.concurrency,
        seed=args.seed,
        adjudicate=not args.to_the_end,
        sprt=args.sprt and tuple(args.sprt),
    )
    if args.their_tc:
        match.first.limit, match.second.limit = match.limit, f"tc={args.their_tc}"
    play_without_faults(match)


if __name__ == "__main__":
    main()
