"""Compares speed with classical Stockfish in one run, and measures latency and memory."""

from __future__ import annotations

import argparse
import time
from dataclasses import replace
from statistics import median

from engines import ROOT, Player, Session, player, resident_mib

POSITIONS = (ROOT / "src" / "engine" / "bench.epd").read_text().splitlines()
DEPTH = 13
TRIALS = 21
HASH_MIB = 64


def compare(engines: list[Player], movetime: int) -> None:
    """The engines take turns on each position, so that noise falls on all alike."""
    sessions = [Session(engine) for engine in engines]
    timed = [[s.search(fen, f"movetime {movetime}") for s in sessions] for fen in POSITIONS]
    deep = [[s.search(fen, f"depth {DEPTH}") for s in sessions] for fen in POSITIONS]
    rates = [
        sum(run["nodes"] for run in runs) / sum(run["time"] for run in runs) / 1000
        for runs in zip(*timed, strict=True)
    ]
    for index, engine in enumerate(engines):
        times = [runs[index]["time"] for runs in deep]
        print(
            f"{engine.name:<24}{rates[index]:5.2f} M nodes/s {rates[index] / rates[0]:5.2f}x"
            f"   depth {DEPTH}: median {median(times):.0f} ms, longest {max(times)} ms"
        )
        sessions[index].__exit__()


def latency(engine: Player) -> None:
    starts: list[float] = []
    stops: list[float] = []
    for _ in range(TRIALS):
        began = time.perf_counter()
        with Session(engine) as session:
            starts.append(time.perf_counter() - began)
            session.ask("isready", "readyok")
            session.send("go infinite")
            time.sleep(0.05)
            began = time.perf_counter()
            session.ask("stop", "bestmove")
            stops.append(time.perf_counter() - began)
    print(
        f"start to uciok {median(starts) * 1000:.1f} ms, "
        f"stop to bestmove {median(stops) * 1000:.2f} ms (medians)"
    )


def memory(engine: Player) -> None:
    with Session(replace(engine, options={"Hash": str(HASH_MIB)})) as session:
        session.search(POSITIONS[0], "movetime 1000")
        peak = resident_mib(session.process.pid, "VmHWM")
    if peak is not None:
        print(f"peak memory: Hash + {peak - HASH_MIB:.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", required=True)
    parser.add_argument(
        "--also", action="append", default=[], help="another build or peer to compare"
    )
    parser.add_argument("--movetime", type=int, default=300, help="milliseconds for each position")
    args = parser.parse_args()
    ours = player(args.engine)
    two_threads = replace(ours, name=f"{ours.name}, 2 threads", options={"Threads": "2"})
    compare(
        [player("stockfish-classical"), ours, two_threads, *map(player, args.also)], args.movetime
    )
    latency(ours)
    memory(ours)


if __name__ == "__main__":
    main()
