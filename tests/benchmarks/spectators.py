"""How much do spectators add to the time from a press to its frame?

    python -m tests.benchmarks.spectators [--spectators 100] [--rounds 10]

The real controller, store and server run on the real clock. Another process stamps presses at
random moments and writes them to a pipe, as the serial port would deliver them. The time runs from
that stamp to the frame's arrival at the pixels' port, so it includes any wait for the loop. A third
process holds the spectators' sockets, which are real ones on loopback. Rounds with and without
them alternate, so that both meet the same noise.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
from tqdm import tqdm

from engine.whacky.maze import squares_in
from hal.pi.real_clock import RealClock
from hal.ports import Edge, Hardware, LinkUp, Snapshot
from pi_controller.board.layout import load_layout
from pi_controller.commands import Start
from pi_controller.core.controller import Controller
from pi_controller.core.game import dice_for
from pi_controller.settings import Settings, with_setting
from pi_controller.store import open_store
from pi_controller.web.server import serve

PRESSES_A_ROUND = 190
PRESSES_A_SECOND = 40
LIMIT_MS = 2.0


class Stopwatch:
    """Stands in for the board and the pixels, and times the way from one to the other."""

    def __init__(self, clock):
        self.clock, self.times, self._stamp = clock, [], None

    def start(self, listener):
        self._listener = listener

    def close(self):
        pass

    def link_up(self):
        self._listener([LinkUp(), Snapshot(0, self.clock.now())])

    def request_snapshot(self):
        self.clock.call_at(0, lambda: self._listener([Snapshot(0, self.clock.now())]))

    def press(self, channel, stamp):
        self._stamp = stamp
        self._listener([Edge(channel, True, stamp), Edge(channel, False, stamp)])
        assert self._stamp is None, "a press drew no frame"

    def show(self, frame):
        if self._stamp is not None:
            self.times.append(time.monotonic() - self._stamp)
            self._stamp = None


def press_at_random(pipe):
    chance = random.Random(0)
    while channels := pipe.recv():
        for channel in channels:
            time.sleep(chance.expovariate(PRESSES_A_SECOND))
            pipe.send((channel, time.monotonic()))


def spectate(url, count, pipe):
    """Says when all are connected, and when told to stop, the fewest statuses that one got."""
    # They stand for other people's phones, which take no processor from the board.
    os.nice(19)

    async def watch(socket, seen, index):
        async for message in socket:
            seen[index] += message.data.startswith('{"status"')

    async def crowd():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            address, seen = f"{url}ws?feeds=status,statistics", [0] * count
            sockets = [await session.ws_connect(address) for _ in range(count)]
            tasks = [asyncio.create_task(watch(s, seen, n)) for n, s in enumerate(sockets)]
            pipe.send("watching")
            await asyncio.to_thread(pipe.recv)
            assert not any(task.done() for task in tasks), "a spectator was dropped"
            for socket in sockets:
                await socket.close()
            pipe.send(min(seen, default=0))

    asyncio.run(crowd())


def child(target, *arguments):
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    context.Process(target=target, args=(*arguments, theirs), daemon=True).start()
    return ours


def play_round(controller, stopwatch, finger, url, spectators):
    clock, layout = stopwatch.clock, controller.layout
    crowd = child(spectate, url, spectators)
    controller.command(Start("table"))
    assert clock.wait_for(lambda: crowd.poll() and not controller.status().resetting, 120)
    crowd.recv()
    clock.run_for(0.5)
    stopwatch.times = []
    finger.send([layout.channels[s] for s in squares_in(layout.maze.pellets)][:PRESSES_A_ROUND])
    while len(stopwatch.times) < PRESSES_A_ROUND:
        clock.run_for(0.5)
    crowd.send("stop")
    assert clock.wait_for(crowd.poll, 120)
    assert crowd.recv() >= 10 or not spectators, "a spectator saw too little of the game"
    return stopwatch.times


def measure(spectators, rounds, folder):
    settings = with_setting(with_setting(Settings(), "board.sensors", "momentary"), "web.port", 0)
    times = {0: [], spectators: []}
    with RealClock() as clock:
        stopwatch, urls = Stopwatch(clock), []
        hardware = Hardware(clock, board=stopwatch, pixels=stopwatch)
        layout, dice = load_layout(settings), dice_for(settings, 0)
        controller = Controller(settings, layout, hardware, open_store(folder), dice)
        controller.start()
        stopwatch.link_up()
        clock.spawn(serve(controller, settings.web, ready=urls.append))
        assert clock.wait_for(lambda: urls, 60)
        finger = child(press_at_random)
        clock.add_reader(finger.fileno(), lambda: stopwatch.press(*finger.recv()))
        for count in tqdm([0, spectators] * rounds, unit="round", leave=False, disable=None):
            times[count] += play_round(controller, stopwatch, finger, urls[0], count)
        finger.send(None)
        controller.close()
    return times


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--spectators", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = measure(arguments.spectators, arguments.rounds, Path(folder))
    print("spectators  presses  median ms  99th percentile ms")
    slow = {}
    for count, seconds in times.items():
        slow[count] = 1000 * statistics.quantiles(seconds, n=100)[98]
        median = 1000 * statistics.median(seconds)
        print(f"{count:10}  {len(seconds):7}  {median:9.2f}  {slow[count]:18.2f}")
    added = slow[arguments.spectators] - slow[0]
    print(f"They add {added:.2f} ms at the 99th percentile. The limit is {LIMIT_MS:g} ms.")
    return int(added >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
