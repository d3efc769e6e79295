"""Runs the built programs, or those in $PBML_BIN, and says what a run cost."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("PBML_BIN", ROOT / "build/bin"))


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    #: The peak resident size, which Linux never gives as less than this script's own.
    megabytes: float


def measure(*command: str | Path) -> Cost:
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            messages.seek(0)
            sys.exit(messages.read(4000).decode(errors="replace"))
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


pbml = partial(measure, BIN / "pbml")
pbmlc = partial(measure, BIN / "pbmlc")
