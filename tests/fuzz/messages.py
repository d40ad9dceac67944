"""The target for what a browser sends on its socket: a message a line, to a simulated board."""

import json
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace

from pi_controller.settings.schema import WebSettings
from pi_controller.simulation import Simulation
from pi_controller.web.access import MAX_MESSAGE_BYTES, Access
from pi_controller.web.sockets import Sockets

_PIN = "246810"
_MOST_MESSAGES = 8


def socket(data, _folder):
    """Returns the refusals."""
    with ExitStack() as stack:

        @cache  # Most messages never get as far, and a board is slow to boot.
        def board():
            return stack.enter_context(Simulation({"board.maze": "starter"}))

        def command(*what, **how):
            board().controller.command(*what, **how)
            board().controller.status()

        access = Access(WebSettings(pin=_PIN), simulator=True, now=lambda: 0)
        visitor = access.admit("127.0.0.1")
        sockets = Sockets(SimpleNamespace(command=command), access, {}, None, "")
        replies = [
            _at_once(sockets._answer(message[:MAX_MESSAGE_BYTES], visitor, None))
            for message in data.split(b"\n")[:_MOST_MESSAGES]
        ]
    assert all(len(reply) < MAX_MESSAGE_BYTES for reply in replies)
    return [json.loads(reply)["refusal"] for reply in replies]


def _at_once(coroutine):
    """Runs it with no event loop, since a loop opens sockets."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        return done.value
    raise AssertionError("the answer waits for something")


def socket_seeds():
    def lines(*requests):
        return "\n".join(json.dumps({"id": 1} | request) for request in requests).encode()

    def command(kind, **fields):
        return {"command": {"type": kind, **fields}}

    return [
        lines({"pin": _PIN}, command("adjust", volume=3, brightness=9, solenoid=False)),
        lines(command("start", mode="solo", side="wit", level="easy")),
        lines(command("start", mode="referee"), command("play", words=["step", "1,1"])),
        lines(command("start", mode="moose"), command("play", words=["tempo", "2000"])),
        lines(command("start", mode="moose"), command("play", words=["variant", "easy"])),
        lines(command("mask", square=14, masked=True), command("credit", square=14)),
        lines(command("tap", button="roll")),
        lines({"touch": {"type": "pellet", "square": 14, "down": True}}, {"pin": "1"}),
    ]
