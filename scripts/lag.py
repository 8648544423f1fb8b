"""Runs an engine whose every move arrives late, as over a network: lag.py MILLISECONDS COMMAND"""

from __future__ import annotations

import subprocess
import sys
import time


def main() -> int:
    delay, command = float(sys.argv[1]) / 1000, sys.argv[2:]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as engine:
        for line in engine.stdout or []:
            if line.startswith(b"bestmove"):
                time.sleep(delay)
            sys.stdout.buffer.write(line)
            sys.stdout.flush()
    return engine.returncode


if __name__ == "__main__":
    sys.exit(main())
