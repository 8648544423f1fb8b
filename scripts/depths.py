"""Rates the engine at each fixed depth, and draws the chart.

Each depth plays the next, and one depth plays an opponent whose rating is known.
"""

from __future__ import annotations

import argparse
import math
from dataclasses import replace
from pathlib import Path

from chart import Rating, draw
from engines import WORK, Player, player
from runner import Match, play_without_faults

DEPTHS = range(1, 14)


def at_depth(engine: Player, depth: int) -> Player:
    return replace(engine, name=f"depth-{depth}", limit=f"tc=inf depth={depth}")


def games_at(depth: int, least: int) -> int:
    """Shallow games are cheap, so they get more: twice as many for every three plies less."""
    return 2 * round(least / 2 * min(2 ** ((DEPTHS[-1] - depth) / 3), 8))


def chain(steps: dict[int, tuple[float, float]], anchor: Rating) -> list[Rating]:
    """`steps` has what each depth gains on the one before it. Errors grow away from the anchor."""
    ratings: list[Rating] = []
    for depth in [min(steps) - 1, *sorted(steps)]:
        low, high = sorted((depth, anchor.depth))
        between = [steps[each] for each in range(low + 1, high + 1)]
        gain = sum(elo for elo, _ in between) * (1 if depth > anchor.depth else -1)
        error = math.hypot(anchor.error, *(error for _, error in between))
        ratings.append(Rating(depth, anchor.elo + gain, error))
    return ratings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--games", type=int, default=100, help="at the greatest depth")
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    parser.add_argument("--anchor", default="glaurung", help="the rated opponent")
    parser.add_argument("--anchor-rating", type=int, default=2900)
    parser.add_argument("--anchor-tc", default="2+0.02")
    parser.add_argument("--anchor-depth", type=int, choices=DEPTHS, default=8, help="ours")
    parser.add_argument("--out", type=Path, default=WORK / "depths.svg")
    args = parser.parse_args()
    ours, rated = player(args.engine), player(args.anchor)

    def gain(depth: int, opponent: Player) -> tuple[float, float]:
        name, limit = f"depth-{depth}-{opponent.name}", f"tc={args.anchor_tc}"
        games = games_at(depth, args.games)
        match = Match(name, at_depth(ours, depth), opponent, games, limit, args.openings)
        # A shallow search's scores are too poor to adjudicate by.
        return play_without_faults(replace(match, adjudicate=False)).elo()

    steps = {depth: gain(depth, at_depth(ours, depth - 1)) for depth in DEPTHS[1:]}
    lead, error = gain(args.anchor_depth, rated)
    ratings = chain(steps, Rating(args.anchor_depth, args.anchor_rating + lead, error))
    for rating in ratings:
        print(f"depth {rating.depth:2}: {rating.elo:4.0f} ± {rating.error:.0f}")
    caption = (
        f"{args.games} to {games_at(DEPTHS[1], args.games)} games a step, with 95% errors. "
        f"Anchor: {rated.name} at {args.anchor_tc}, taken as {args.anchor_rating}."
    )
    args.out.write_text(draw(ratings, caption), "utf-8")
    print(f"The chart is in {args.out}")


if __name__ == "__main__":
    main()
