"""Measures a running whacky: presses one by one, a flood of them, a show, and its memory."""

import re
import time
from bisect import bisect
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.benchmarks.figures import (
    PRESS_GAP_S,
    SENSORS,
    cpu_seconds,
    peak_mib,
    require,
    show_figures,
    spread,
)
from tests.benchmarks.running import LIT, running, shows_end_squares

# The dice tumble and the opening show runs, as before a player's first step.
_OPENING_S = 1.2
_PROFILE_LINES = 30


def measure(scratch, effort):
    with running(scratch) as run:
        figures = {"startup": run.startup_s, "first_light": run.first_light_s()}
        _load_a_page(run)
        figures |= _paced(run, effort.paced_boards)
        figures["memory_with_web"] = peak_mib(run.process.pid)
        figures["strip_memory"] = peak_mib(run.status()["strip"])
        figures |= _flood(run, effort.flood_boards) | _show(run, effort.show_s)
    with running(scratch, mode="referee") as run:
        run.first_light_s()
        _load_a_page(run)
        figures |= _refereed(run, effort.paced_boards)
    with running(scratch, web=False) as run:
        run.first_light_s()
        _flood(run, boards=1)
        run.pico.serve(0.3)  # The store writes the game.
        return figures | {"memory": peak_mib(run.process.pid)}


def profile(scratch):
    for title, mode, press in (
        ("One by one", "table", _press_one_by_one),
        ("In a flood", "table", _press_at_once),
        ("Refereed", "referee", lambda run: run.walk(LIT)),
    ):
        with running(scratch, mode=mode) as run:
            run.first_light_s()
            _load_a_page(run)
            # The first board fills the caches.
            for profiled in (False, True):
                _open_a_game(run, _OPENING_S)
                if profiled:
                    run.ask("profile")
                press(run)
                run.timed(LIT)
            _print_profile(title, run.ask("end-profile"))


def _load_a_page(run):
    def address():
        return re.search(r"The pages are at (\S+)", run.log.read_text())

    run.wait_for(address)
    with build_opener(ProxyHandler({})).open(address()[1]) as page:
        page.read()


def _open_a_game(run, pause):
    run.new_game()
    run.ask("stamps")
    # The dice and the yellow pellets move, so this has frames with every pellet lit.
    run.pico.serve(pause)


def _press_one_by_one(run):
    sent = []
    for channel in LIT:
        time.sleep(PRESS_GAP_S)
        sent.append(run.pico.set([channel], down=True))
    return sent


def _press_at_once(run):
    run.pico.set(LIT, down=True)


def _paced(run, boards):
    sent, read, handed, to_strip, from_strip = [], [], [], [], []
    for _ in range(boards):
        _open_a_game(run, _OPENING_S)
        sent += _press_one_by_one(run)
        board_read, board_handed, stamps = run.timed(LIT)
        read += board_read
        handed += board_handed
        for sent_ns in stamps["sent"]:
            if (answer := bisect(stamps["shown"], sent_ns)) < len(stamps["shown"]):
                to_strip.append(sent_ns)
                from_strip.append(stamps["shown"][answer])
    return (
        spread("in_process", read, handed)
        | spread("from_pipe", sent, handed)
        | spread("strip", to_strip, from_strip)
    )


def _refereed(run, boards):
    read, handed = [], []
    for _ in range(boards):
        _open_a_game(run, _OPENING_S)
        _, steps_left = run.walk(LIT)
        board_read, board_handed, stamps = run.timed(LIT)
        frames = dict(stamps["frames"])
        for handed_ns, steps in dict(zip(board_handed, steps_left, strict=True)).items():
            require(shows_end_squares(frames[handed_ns]) == bool(steps), "end squares were wrong")
        read += board_read
        handed += board_handed
    return spread("referee", read, handed)


def _flood(run, boards):
    busy_ns = 0
    for _ in range(boards):
        # A flood's stamps reach back three seconds, so quicker boards would look like chatter.
        _open_a_game(run, _OPENING_S)
        _press_at_once(run)
        read, handed, _ = run.timed(LIT)
        busy_ns += handed[-1] - read[0]
    return {"flood": boards * len(LIT) * 1e9 / busy_ns}


def _show(run, seconds):
    """The last pellets win the game, and that show covers the board until Roll is pressed."""
    run.pico.set(range(len(LIT), SENSORS), down=True)
    run.wait_for(lambda: run.status()["stage"] == "over")
    run.pico.serve(0.3)
    processes = run.process.pid, run.status()["strip"]
    run.ask("stamps")
    began, cpu_s = time.monotonic(), sum(map(cpu_seconds, processes))
    run.pico.serve(seconds)
    cpu_s = sum(map(cpu_seconds, processes)) - cpu_s
    return show_figures(cpu_s, len(run.ask("stamps")["shown"]), time.monotonic() - began)


def _print_profile(title, stats):
    print(f"\n{title}, CPU for each press. The profiler adds about 2 µs to each call.")
    print(f"{'own µs':>8} {'in all':>8} {'calls':>6}")
    costliest = sorted(stats.items(), key=lambda item: -item[1][2])
    for (file, line, name), (_, calls, own_s, all_s, _) in costliest[:_PROFILE_LINES]:
        place = f"{'/'.join(Path(file).parts[-2:])}:{line} " if line else ""
        own, in_all = (1e6 * seconds / len(LIT) for seconds in (own_s, all_s))
        print(f"{own:8.2f} {in_all:8.2f} {calls / len(LIT):6.2f}  {place}{name}")
    print(f"{sum(row[1] for row in stats.values()) / len(LIT):24.1f}  calls in all")
