"""Tunes the search's parameters by SPSA, through the match runner. Run it again to resume.

Each step moves every parameter up or down at random, plays that engine against its mirror image,
and shifts the parameters towards the winner. The schedules are Spall's, scaled as in OpenBench.
Each core plays a step of its own, so that none waits for another's last game.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from engines import WORK, Player, player
from runner import Match, play

VERSION = 1
# From this much on the clock, a tune also moves extensions and thresholds of depth.
SLOW_SECONDS = 3
# How fast the perturbation and the gain shrink, and how much the first gains are damped.
GAMMA, ALPHA, STABILITY = 0.101, 0.602, 0.1

Values = dict[str, int]


@dataclass
class Step:
    plus: Values
    minus: Values
    seed: int
    # How far each parameter moves for each game by which `plus` leads.
    shifts: list[float]


# The wins of a step's `plus` less its losses.
Contest = Callable[[Step], float]


@dataclass
class Parameter:
    name: str
    start: int
    low: int
    high: int
    # The perturbation and the learning rate at the end of the run.
    step: float
    rate: float
    value: float

    def within_range(self, value: float) -> float:
        return min(max(value, self.low), self.high)


@dataclass
class Tune:
    limit: str
    games: int
    games_a_step: int
    seed: int
    parameters: list[Parameter]
    played: int = 0

    def plan(self) -> object:
        """What must stay the same for a run to be resumed."""
        starts = [(each.name, each.start, each.low, each.high) for each in self.parameters]
        return self.limit, self.games, self.games_a_step, self.seed, starts

    def perturb(self, games_before: int) -> Step:
        """A step's random numbers depend only on its place, so a resumed run has the same ones."""
        rng = random.Random(f"{self.seed} {games_before}")
        progress = (games_before + self.games_a_step) / self.games
        widening = progress**-GAMMA
        gain = ((STABILITY + 1) / (STABILITY + progress)) ** ALPHA
        signs = [rng.choice((-1, 1)) for _ in self.parameters]
        plus: Values = {}
        minus: Values = {}
        shifts: list[float] = []
        for each, sign in zip(self.parameters, signs, strict=True):
            # Rounding at random lets a whole-number parameter feel a step of less than one.
            offset, dither = sign * each.step * widening, rng.random()
            plus[each.name] = int(each.within_range(math.floor(each.value + offset + dither)))
            minus[each.name] = int(each.within_range(math.floor(each.value - offset + dither)))
            shifts.append(sign * each.rate * each.step * gain / widening)
        return Step(plus, minus, rng.randrange(1, 2**31), shifts)

    def learn(self, step: Step, lead: float) -> None:
        for each, shift in zip(self.parameters, step.shifts, strict=True):
            each.value = each.within_range(each.value + shift * lead)
        self.played += self.games_a_step

    def run(self, contest: Contest, concurrency: int) -> Iterator[int]:
        """Plays the steps that are left, several at once. Yields the games played after each."""
        places = iter(range(self.played, self.games, self.games_a_step))
        playing: dict[Future[float], Step] = {}
        with ThreadPoolExecutor(concurrency, thread_name_prefix="core") as pool:
            while True:
                for step in map(self.perturb, islice(places, concurrency - len(playing))):
                    playing[pool.submit(contest, step)] = step
                if not playing:
                    return
                for finished in wait(playing, return_when=FIRST_COMPLETED).done:
                    self.learn(playing.pop(finished), finished.result())
                    yield self.played

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".draft")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps({"version": VERSION, **asdict(self)}, indent=1) + "\n")
            draft.replace(path)
        except OSError as error:
            sys.exit(f"cannot save the tune to {path}: {error}")


def load(path: Path) -> Tune:
    try:
        state = json.loads(path.read_bytes())
        if (version := state.pop("version")) != VERSION:
            sys.exit(f"{path}: format version {version} is unknown; this is {VERSION}")
        return Tune(**{**state, "parameters": [Parameter(**each) for each in state["parameters"]]})
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        sys.exit(f"{path} is not the state of a tune: {error}")


def resume(fresh: Tune, path: Path) -> Tune:
    """The tune that is saved at `path`, if there is one. Another one there is never overwritten."""
    saved = load(path) if path.exists() else fresh
    if saved.plan() != fresh.plan():
        sys.exit(f"{path} holds a tune with other settings or parameters; choose another --state")
    return saved


def read_parameters(listing: str, only: str, skip: str | None) -> list[Parameter]:
    """From the engine's `spsa` command, those whose names match `only` and not `skip`."""
    rows = [line.split(", ") for line in listing.splitlines() if ", int, " in line]
    if not rows:
        sys.exit("the engine lists no parameters; build it with FEATURES=spsa")
    chosen = [
        Parameter(name, int(start), int(low), int(high), float(step), float(rate), float(start))
        for name, _, start, low, high, step, rate in rows
        if re.search(only, name) and not (skip and re.search(skip, name))
    ]
    return chosen or sys.exit("--only and --skip leave no parameter to tune")


def pace(tc: str, nodes: int | None) -> str:
    """Which parameters the games can tune. Fixed nodes flatter pruning, and so count as fast."""
    seconds = tc.split("/")[-1].split("+")[0]
    return "slow" if not nodes and (":" in seconds or float(seconds) >= SLOW_SECONDS) else "fast"


def status(tune: Tune, games_an_hour: float) -> str:
    moved = sorted(tune.parameters, key=lambda each: -abs(each.value - each.start) / each.step)
    leaders = ", ".join(f"{each.name} {each.start} to {each.value:.1f}" for each in moved[:2])
    hours = max(tune.games - tune.played, 0) / games_an_hour
    return f"{tune.played} of {tune.games} games, {hours:.1f} hours left; moved most: {leaders}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--games", type=int, default=40_000)
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--tc", default="1+0.01", help="[moves/]seconds[+increment]")
    limit.add_argument("--nodes", type=int, help="fixed nodes a move, in place of a clock")
    parser.add_argument("--only", default="", type=re.compile, help="a pattern for names to tune")
    parser.add_argument("--skip", type=re.compile, help="a pattern for names to leave alone")
    parser.add_argument("--openings", type=Path, help="an EPD file [default: random openings]")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--pairs", type=int, default=8, help="pairs of games in a step")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--name", default="spsa", help="of the PGN and log files")
    parser.add_argument("--state", type=Path, help="the file to resume from [default: NAME.json]")
    args = parser.parse_args()
    if min(args.games, args.pairs, args.concurrency) < 1:
        parser.error("--games, --pairs and --concurrency must be at least 1")
    return args


def main() -> None:
    args = arguments()
    command = player(args.engine).command
    asked = [*command, "spsa", pace(args.tc, args.nodes)]
    listing = subprocess.run(asked, capture_output=True, text=True, check=True).stdout
    limit = f"tc=inf nodes={args.nodes}" if args.nodes else f"tc={args.tc}"
    parameters = read_parameters(listing, args.only, args.skip)
    path = args.state or WORK / f"{args.name}.json"
    tune = resume(Tune(limit, args.games, 2 * args.pairs, args.seed, parameters), path)
    # A state that cannot be written should fail before the first game.
    tune.save(path)
    archiving, faults = threading.Lock(), list[str]()

    def contest(step: Step) -> float:
        first, second = (
            Player(name, command, {option: str(value) for option, value in values.items()})
            for name, values in (("plus", step.plus), ("minus", step.minus))
        )
        name = f"{args.name}-{threading.current_thread().name}"
        match = Match(name, first, second, tune.games_a_step, limit, args.openings)
        match.concurrency, match.seed, match.quiet = 1, step.seed, True
        result = play(match)
        points = result.points
        if len(points) < tune.games_a_step:
            sys.exit("the match was cut short; the same command resumes the tune")
        with archiving, (WORK / f"{args.name}.pgn").open("ab") as archive:
            archive.write((WORK / f"{name}.pgn").read_bytes())
        faults.extend(result.faults)
        # A forfeit says nothing of the parameters.
        return 0 if result.faults else 2 * sum(points) - len(points)

    began, played_before = time.monotonic(), tune.played
    try:
        for played in tune.run(contest, args.concurrency):
            tune.save(path)
            hours = (time.monotonic() - began) / 3600
            print(status(tune, (played - played_before) / hours), flush=True)
    except KeyboardInterrupt:
        print(f"\nstopped after {tune.played} games; the same command resumes the tune")
    for each in tune.parameters:
        print(f"{each.name} = {round(each.value)} in {each.low}..={each.high};")
    if faults:
        sys.exit(f"there were {len(faults)} faults, and nothing was learned from their steps")


if __name__ == "__main__":
    main()
