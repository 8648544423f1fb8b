"""One generation of learning: play, tune, then a timed match against the previous weights."""

from __future__ import annotations

import argparse
import shutil
import subprocess
from pathlib import Path

from engines import ROOT, WORK, player
from runner import Match, Result, find_runner, play_without_faults

BUILT_IN = ROOT / "src" / "eval" / "weights.txt"
# As the shipped weights were fitted. The earlier games count for less than their number, since
# weaker weights played them.
RECIPE = ["--fit-scale", "--epochs=5", "--experience=6000000"]


def is_clear_gain(result: Result) -> bool:
    """Whether the whole 95% interval of the score lies above a half."""
    mean, error = result.score()
    return mean - error > 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--seed", type=int, required=True, help="a new one for each generation")
    parser.add_argument("--games", type=int, default=290_000)
    parser.add_argument("--nodes", type=int, default=700)
    parser.add_argument(
        "--also", nargs="*", type=Path, default=[], help="earlier games to tune on too"
    )
    parser.add_argument("--match-games", type=int, default=1000)
    parser.add_argument("--tc", default="2+0.02", help="of the match: seconds+increment")
    parser.add_argument("--openings", type=Path, help="an EPD file for the match")
    args = parser.parse_args()
    find_runner(None)

    WORK.mkdir(parents=True, exist_ok=True)
    games, weights = WORK / f"games-{args.seed}.bin", WORK / f"weights-{args.seed}.txt"
    self_play = [f"--games={args.games}", f"--nodes={args.nodes}", f"--seed={args.seed}"]
    subprocess.run([args.engine, "datagen", *self_play, "--out", games], check=True)
    subprocess.run([args.engine, "tune", games, *args.also, *RECIPE, "--out", weights], check=True)

    new, old = player(args.engine, [f"EvalFile={weights.resolve()}"]), player(args.engine)
    new.name, old.name = "new", "old"
    match = Match(
        f"generation-{args.seed}", new, old, args.match_games, f"tc={args.tc}", args.openings
    )
    if is_clear_gain(play_without_faults(match)):
        shutil.copyfile(weights, BUILT_IN)
        print("The new weights are stronger, and are now the built-in ones. Run make.")
    else:
        print(f"No clear gain, so the built-in weights stay. The new ones are in {weights}")


if __name__ == "__main__":
    main()
