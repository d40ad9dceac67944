"""Measures whacky and the Mission Pinball Framework in turn, and prints the ratios. Linux only.

examples:
  make bench                          everything, in about seven minutes
  make bench ARGS="--only ours"       one short run of whacky alone, for tuning
  make bench ARGS=--profile           where the time of a press goes

docs/performance.md gives the method. The exit status is 1 if a run was unsound, but not for a
missed target, which a busy computer can cause.
"""

import argparse
import operator
import os
import platform
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from tests.benchmarks import growth, ours, peer
from tests.benchmarks.budget import print_budget, verdict
from tests.benchmarks.figures import CACHE, FULL, QUICK, BenchmarkError
from tests.benchmarks.running import running

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}
# Each figure's key, title and format, and what its ratio to MPF's must be.
_ROWS = [
    ("in_process_p50", "Press to frame in table, median (µs)", ",.0f", ("<=", 1)),
    ("in_process_p99", "  99th percentile (µs)", ",.0f", ("<=", 1)),
    ("from_pipe_p50", "  from the pipe, median (µs)", ",.0f", None),
    ("from_pipe_p99", "  from the pipe, 99th percentile (µs)", ",.0f", None),
    ("referee_p50", "Press to frame in referee, median (µs)", ",.0f", ("<=", 1)),
    ("referee_p99", "  99th percentile (µs)", ",.0f", ("<=", 1)),
    ("flood", "Presses a second in a flood", ",.0f", (">=", 2)),
    ("show_cpu", "CPU for a show at 30 frames a second (%)", ".2f", ("<=", 0.25)),
    ("show_fps", "  frames a second reached", ".1f", None),
    ("startup", "Start-up (s)", ".3f", ("<", 1)),
    ("first_light", "  until the strip has written a frame (s)", ".3f", None),
    ("memory", "Peak memory (MiB)", ".1f", ("<", 1)),
    ("memory_with_web", "  with the web server (MiB)", ".1f", ("<=", 1.25)),
    ("strip_memory", "  the strip's process (MiB)", ".1f", None),
]
_MOST_FOR_TEN_TIMES_THE_MAZE = 10
# Two sets of starts differ by a few percent with no cause.
_MOST_FOR_A_HISTORY = 1.1


def main():
    arguments = _arguments()
    print(
        f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()},", end=""
    )
    print(f" load {os.getloadavg()[0]:.1f}", flush=True)
    # Not the system's temporary folder, which may be in memory: the store must meet a disk.
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE, prefix="bench-") as folder:
        scratch = Path(folder)
        with running(scratch) as run:  # It fills the caches.
            run.first_light_s()
        if arguments.profile:
            ours.profile(scratch)
            return
        if arguments.only != "growth":
            _compare(scratch, arguments.runs, alone=arguments.only == "ours")
        if arguments.only != "ours":
            _print_growth(scratch)


def _arguments():
    verbatim = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=verbatim)
    parser.add_argument("--runs", type=int, metavar="N", help="default: 5, or 1 with --only ours")
    parser.add_argument(
        "--only",
        choices=("ours", "growth"),
        help="short runs without MPF, or just the larger maze and the long history",
    )
    parser.add_argument("--profile", action="store_true", help="list a press's costliest functions")
    arguments = parser.parse_args()
    if arguments.runs is None:
        arguments.runs = 1 if arguments.only else 5
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    return arguments


def _compare(scratch, runs, alone):
    if not alone:
        peer.prepare(scratch / "mpf")
    our_runs, their_runs = [], []
    for _ in tqdm(range(runs), unit="run", leave=False, disable=None):
        our_runs.append(ours.measure(scratch, QUICK if alone else FULL))
        their_runs.append({} if alone else peer.measure(scratch / "mpf", FULL))
    print(f"\n{f'Runs: {runs}. Median (least to most)':42}{'whacky':28}", end="")
    print("" if alone else f"{f'MPF {peer.VERSION}':28}ratio")
    for key, title, style, target in _ROWS:
        mine = [run[key] for run in our_runs]
        line = f"{title:42}{_summary(mine, style):28}"
        if theirs := [run[key] for run in their_runs if key in run]:
            ratio = statistics.median(mine) / statistics.median(theirs)
            line += f"{_summary(theirs, style):28}{_judged(ratio, target)}"
        print(line.rstrip())
    print_budget({key: statistics.median(run[key] for run in our_runs) for key in our_runs[0]})


def _summary(values, style):
    extremes = f" ({min(values):{style}} to {max(values):{style}})" if len(values) > 1 else ""
    return f"{statistics.median(values):{style}}{extremes}"


def _judged(ratio, target):
    if target is None:
        return f"{ratio:.2f}"
    relation, bound = target
    return f"{ratio:.2f}  {relation} {bound}: {verdict(_RELATIONS[relation](ratio, bound))}"


def _print_growth(scratch):
    small, large = growth.press_costs()
    print(f"\nA press and its frame: {small:.1f} µs, and {large:.1f} µs on ten times the squares.")
    print(f"  ratio {_judged(large / small, ('<=', _MOST_FOR_TEN_TIMES_THE_MAZE))}", flush=True)
    empty, full = growth.startups(scratch)
    print(f"Start-up: {empty:.3f} s, and {full:.3f} s with {growth.STORED_GAMES:,} stored games.")
    print(f"  ratio {_judged(full / empty, ('<=', _MOST_FOR_A_HISTORY))}")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
