"""What both sides are measured with."""

import math
import os
import time
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "whacky"
SENSORS = PIXELS = 256
FRAMES_A_SECOND = 30
# A long run of presses that came faster would be taken for a failing supply.
PRESS_GAP_S = 0.012
PATIENCE_S = 60


class Effort(NamedTuple):
    """How much one run measures. A board is about 250 presses."""

    paced_boards: int
    flood_boards: int
    show_s: float


FULL = Effort(paced_boards=8, flood_boards=12, show_s=5)
QUICK = Effort(paced_boards=2, flood_boards=4, show_s=2)


class BenchmarkError(Exception):
    """What was measured is not what was meant, so there is no figure."""


def require(condition, problem):
    if not condition:
        raise BenchmarkError(problem)


def spread(name, starts_ns, ends_ns):
    """The median and the 99th percentile, in microseconds."""
    delays = sorted((end - start) / 1e3 for start, end in zip(starts_ns, ends_ns, strict=True))
    return {f"{name}_p{p}": delays[math.ceil(p / 100 * len(delays)) - 1] for p in (50, 99)}


def cpu_seconds(pid):
    """Of all its threads. The clock's number is what clock_getcpuclockid(3) gives on Linux."""
    return time.clock_gettime(~pid << 3 | 2)


def show_figures(cpu_s, frames, seconds):
    """CPU is scaled to the same frame rate, so that dropping frames gains nothing."""
    require(frames, "the show drew no frame")
    return {"show_cpu": 100 * cpu_s / frames * FRAMES_A_SECOND, "show_fps": frames / seconds}


def peak_mib(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM"))


def environment(**extra):
    """Both sides start from cached bytecode, as an installed program does."""
    return {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | extra
