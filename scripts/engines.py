"""The engines that we measure against, and a plain way to talk to one."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Games and training data are large, so they stay outside the checkout.
WORK = Path(os.environ.get("PLUMBLINE_WORK", Path.home() / ".cache" / "plumbline"))

# Name: the program, its Debian package, and the options that make the comparison fair.
PEERS: dict[str, tuple[str, str, dict[str, str]]] = {
    "stockfish-classical": ("stockfish", "stockfish", {"Use NNUE": "false"}),
    "stockfish": ("stockfish", "stockfish", {}),
    "ethereal": ("ethereal-chess", "ethereal-chess", {"MoveOverhead": "10"}),
    "glaurung": ("glaurung", "glaurung", {"Threads": "1", "OwnBook": "false"}),
}


@dataclass
class Player:
    """An engine with its options."""

    name: str
    command: list[str]
    options: dict[str, str] = field(default_factory=dict)
    # A limit of its own in a match, in place of the match's.
    limit: str | None = None


def find_program(name: str) -> str | None:
    """Looks on PATH, and where Debian keeps its games."""
    return shutil.which(name) or shutil.which(name, path="/usr/games")


def player(name: str, settings: list[str] | None = None) -> Player:
    """A peer by its name, or any engine by its path. Settings are `NAME=VALUE`."""
    program, package, options = PEERS.get(name, (name, "", {}))
    path = find_program(program)
    if path is None:
        sys.exit(
            f"cannot find {program}" + (f"; on Debian: apt install {package}" if package else "")
        )
    if any("=" not in setting for setting in settings or []):
        sys.exit("an engine option is written NAME=VALUE")
    extra = dict(setting.split("=", 1) for setting in settings or [])
    command = [os.path.abspath(path)]
    # An engine ignores an option that it lacks, and would play as another than the one named.
    if missing := options and set(options) - offered_options(command):
        sys.exit(f"{path} cannot play as {name}, since it has no option '{min(missing)}'")
    return Player(Path(name).name, command, {**options, **extra})


def offered_options(command: list[str]) -> set[str]:
    with Session(Player("", command)) as session:
        return set(re.findall(r"^option name (.+?) type ", "\n".join(session.handshake), re.M))


def lagged(engine: Player, milliseconds: float) -> Player:
    """The same engine, with each of its moves held back for a while."""
    relay = [sys.executable, str(ROOT / "scripts" / "lag.py"), str(milliseconds)]
    return replace(engine, command=relay + engine.command) if milliseconds else engine


class Session:
    """A running UCI engine."""

    def __init__(self, engine: Player) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(engine.command, stdin=pipe, stdout=pipe, text=True)
        self.handshake = self.ask("uci", "uciok")
        for name, value in engine.options.items():
            self.send(f"setoption name {name} value {value}")

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("quit\n")

    def send(self, text: str) -> None:
        print(text, file=self.process.stdin, flush=True)

    def ask(self, text: str, last_word: str) -> list[str]:
        """Sends commands, and returns the lines up to the one that starts with `last_word`."""
        self.send(text)
        lines: list[str] = []
        for line in self.process.stdout or []:
            lines.append(line.strip())
            if line.startswith(last_word):
                return lines
        sys.exit(f"the engine exited before it said {last_word}")

    def think(self, fen: str, limits: str) -> list[str]:
        """Searches from a clean slate, and returns the lines up to `bestmove`."""
        self.ask("ucinewgame\nisready", "readyok")
        return self.ask(f"position fen {fen}\ngo {limits}", "bestmove")

    def search(self, fen: str, limits: str) -> dict[str, int]:
        """The last depth, nodes and time of a search."""
        lines = self.think(fen, limits)
        words = next(line for line in reversed(lines) if " nodes " in line).split()
        return {name: int(words[words.index(name) + 1]) for name in ("depth", "nodes", "time")}


def resident_mib(pid: int, kind: str = "VmRSS") -> float | None:
    """A process's memory in use, or with `VmHWM` its peak. Only Linux tells."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return None
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(kind)), None)
