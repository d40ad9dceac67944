"""The real link and controller, with a Pico whose frames are sound and whose words are not."""

import random
import struct
from collections import Counter

import pytest

from firmware import protocol
from firmware.logic import Logic
from firmware.session import Session
from pi_controller.commands import Start
from tests.pi_controller.playing import STARTER, fault_kinds

EATEN = ("5,6", "4,6", "3,6")


@pytest.fixture
def sim(simulate):
    sim = simulate(STARTER | {"lights.fps": 1})
    sim.throw(3)
    sim.press(*EATEN)
    sim.wait(2)
    return sim


@pytest.fixture
def lie(monkeypatch):
    """Passes each report through `change` on its way out. It may give None, to say nothing."""
    transmit = Session.transmit

    def install(change):
        def lying(session, now):
            frames = protocol.Decoder().feed(transmit(session, now))
            said = (frame for frame in map(change, frames) if frame)
            return b"".join(protocol.encode(**vars(frame)) for frame in said)

        monkeypatch.setattr(Session, "transmit", lying)

    return install


def saying(frame, kind, payload=b""):
    frame.kind, frame.payload = kind, payload
    return frame


def any_lie(frame, chance):
    stamp = frame.clock & protocol.STAMP_MASK
    header = struct.pack(protocol.SNAPSHOT_FORMAT, frame.clock, chance.randrange(9))
    every_press = b"".join(struct.pack("<I", stamp << 10 | n << 1 | 1) for n in up_channels())
    kinds = range(protocol.WRONG_VERSION, protocol.PULSE_REFUSED + 1)
    kind, payload = chance.choice(
        [
            (chance.choice(kinds), chance.randbytes(chance.randrange(16))),
            (chance.choice(kinds), frame.payload),
            (frame.kind, frame.payload[: chance.randrange(8)]),
            (protocol.EDGES, every_press),
            (protocol.SNAPSHOT, header),
            (protocol.SNAPSHOT, header + (2**57 - 1).to_bytes(8, "little")),
            (protocol.PULSE_DONE, struct.pack(protocol.DONE_FORMAT, frame.clock)),
            (protocol.PULSE_REFUSED, struct.pack(protocol.REFUSED_FORMAT, chance.randrange(7), 9)),
        ]
    )
    if chance.random() < 0.2:
        setattr(frame, chance.choice(["sequence", "ack", "clock"]), chance.randrange(256))
    return saying(frame, kind, payload)


def up_channels():
    """The starter maze's snake gives the pellets in `EATEN` channels 39 to 41."""
    return [n for n in range(57) if not 39 <= n <= 41]


@pytest.mark.parametrize("seed", range(20))
def test_lies_make_no_winner_and_no_pulse_that_nobody_asked_for(sim, lie, seed):
    assert sim.machine.pellets_down.isdisjoint(up_channels())
    chance, winners = random.Random(seed), Counter()
    sim.controller.subscribe(lambda: winners.update([sim.controller.status().stage]))
    lie(lambda frame: any_lie(frame, chance) if chance.random() < 0.3 else frame)
    sim.wait(15)
    lie(lambda frame: None)
    sim.wait(2)
    lie(lambda frame: frame)
    sim.wait(8)
    assert (sim["coil.pulses"], winners["over"], sim["faults"]) == (0, 0, 0)
    assert winners["playing"]

    sim.fault("coil")
    lie(lambda frame: any_lie(frame, chance) if chance.random() < 0.1 else frame)
    sim.controller.command(Start())
    sim.wait(40)
    assert sim["coil.pulses"] <= 3
    assert winners["over"] == 0


def test_pulses_that_are_never_done_stop_after_three(sim, lie):
    sim.fault("coil")
    lie(lambda f: saying(f, protocol.HEARTBEAT) if f.kind == protocol.PULSE_DONE else f)
    for _ in range(5):
        sim.start("table")
    assert (fault_kinds(sim), sim["hint"], sim["coil.pulses"]) == (["pulses"], "pull_handles", 3)


@pytest.mark.parametrize("reason", protocol.REASONS)
def test_refusals_that_never_end_stop_after_three(sim, monkeypatch, reason):
    asked = []
    monkeypatch.setattr(Logic, "_refusal", lambda *_: asked.append(1) or (reason, 2000))
    sim.start("table")
    assert (fault_kinds(sim), sim["hint"], len(asked)) == (["coil"], "pull_handles", 3)


@pytest.mark.parametrize(
    ("kind", "payload"), [(protocol.SNAPSHOT, bytes(6)), (protocol.CHAIN_BROKEN, b"")]
)
def test_one_false_report_neither_ends_the_game_nor_leaves_a_code(sim, lie, kind, payload):
    lies = [(kind, payload)]
    lie(lambda frame: saying(frame, *lies.pop()) if lies else frame)
    sim.wait(7)
    sim.press("3,5")
    assert (lies, sim["faults"], sim["game.pellets_left"]) == ([], 0, 53)
