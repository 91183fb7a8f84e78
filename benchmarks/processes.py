"""Times whole processes. It needs a Unix, for the peak memory."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from environment import ENV

UUSQL = Path(sys.executable).with_name("uusql")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def cost(*command: object, repeats: int = 1) -> Cost:
    """The median time, and the highest peak of resident memory."""
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), env=ENV, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        errors = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{command[:4]} failed:\n{errors}")
        times.append(time.perf_counter() - start)
        peaks.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return Cost(statistics.median(times), max(peaks))


def fresh(database: Path) -> Path:
    database.unlink(missing_ok=True)
    return database
