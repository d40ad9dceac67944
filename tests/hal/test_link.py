"""The Pi's end alone, with the test as the Pico."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware import protocol, ticks
from firmware.logic import Logic
from hal.link import LEAVE_FOR_REPL, Link
from hal.ports import Edge, LinkDown, LinkUp, PulseRefused, Snapshot
from hal.sim import VirtualClock
from hal.sim.computer import Computer


class Ends:
    def __init__(self):
        self.clock, self.events, self.written = VirtualClock(100.0), [], []
        decoder = protocol.Decoder()
        self.link = Link(self.clock, lambda data: self.written.extend(decoder.feed(data)), chips=2)
        self.link.start(self.events.extend)
        self.link.opened()

    def frame(self, kind, sequence, payload=b"", tick=0, ack=0):
        return protocol.encode(kind, self.written[-1].session, sequence, ack, tick, payload)

    def send(self, *arguments, **options):
        self.link.received(self.frame(*arguments, **options))

    def come_up(self, tick=0):
        self.send(protocol.SNAPSHOT, 1, struct.pack("<IHH", tick, 0, 5), tick)
        return self

    def sent(self, kind):
        return [frame for frame in self.written if frame.kind == kind]


def edge(channel, tick):
    return struct.pack("<I", tick % 2**20 << 10 | channel << 1 | 1)


def test_the_greeting_gives_the_version_the_chips_and_the_polarity():
    ends = Ends().come_up()
    assert ends.sent(protocol.HELLO)[0].payload == b"\x01\x02\x01"
    assert [type(event) for event in ends.events] == [LinkUp, Snapshot]
    assert ends.events[1] == (5, 100.0)


def test_a_port_that_stays_silent_is_reported_once_within_a_second_and_a_half():
    ends = Ends()
    ends.clock.run_for(1.5)
    assert [event.reason for event in ends.events] == ["missing"]
    ends.clock.run_for(10)
    assert len(ends.events) == 1


def test_another_version_is_reported_once_with_the_cure():
    ends = Ends()
    for _ in range(30):
        ends.send(protocol.WRONG_VERSION, 0, b"\x07")
        ends.clock.run_for(0.1)
    (event,) = ends.events
    assert event.reason == "version"
    assert "version 7" in event.detail
    assert "whacky flash" in event.detail


def test_a_report_that_comes_twice_counts_once_and_is_acknowledged_twice():
    ends = Ends().come_up()
    for _ in range(2):
        ends.send(protocol.EDGES, 2, edge(3, 0))
    assert ends.events[2:] == [Edge(3, True, 100.0)]
    assert [frame.ack for frame in ends.sent(protocol.ACK)] == [1, 2, 2]


@pytest.mark.parametrize("start", [0, 2**20 - 50, ticks.MASK - 50])
def test_a_late_edge_keeps_its_own_time_also_across_the_wraps(start):
    ends = Ends().come_up(start)
    ends.clock.run_for(0.9)
    ends.send(protocol.EDGES, 2, edge(3, start + 40), (start + 100) & ticks.MASK)
    assert ends.events[-1].at == pytest.approx(100.04, abs=0.001)


def test_a_command_is_resent_unchanged_until_the_pico_has_it():
    ends = Ends().come_up(tick=40)
    ends.send(protocol.EDGES, 2, edge(3, 50), 50)
    ends.link.request_pulse(150, 0b110)
    ends.send(protocol.EDGES, 3, edge(4, 60), 60)
    ends.clock.run_for(0.1)
    ends.send(protocol.HEARTBEAT, 4, tick=160, ack=1)
    ends.clock.run_for(0.5)
    copies = [(frame.sequence, frame.clock, frame.payload) for frame in ends.sent(protocol.PULSE)]
    assert copies == [(1, 50, struct.pack("<HHH", 150, 1, 0b110))] * 4


def test_a_pulse_in_flight_is_dropped_with_the_link():
    ends = Ends().come_up()
    ends.link.request_pulse(150, 0)
    ends.link.closed("Gone.")
    ends.link.opened()
    ends.come_up().clock.run_for(1)
    assert len(ends.sent(protocol.PULSE)) == 1
    assert [type(event) for event in ends.events[2:]] == [LinkDown, LinkUp, Snapshot]


def test_with_no_board_a_pulse_is_refused_but_not_from_inside_the_call():
    ends = Ends()
    ends.link.request_pulse(150, 0)
    assert ends.events == []
    ends.clock.run_for(0)
    assert ends.events == [PulseRefused("absent")]


def test_a_closed_link_is_silent():
    ends = Ends().come_up()
    ends.link.close()
    ends.link.opened()
    before = len(ends.written)
    ends.send(protocol.EDGES, 2, edge(3, 0))
    ends.clock.run_for(5)
    assert (len(ends.events), len(ends.written), ends.clock.next_time()) == (2, before, None)


def test_the_firmware_leaves_for_the_repl_with_no_handshake():
    logic = Logic(0, pytest.fail)
    logic.receive(b"\x03\x03half a frame")
    assert not logic.leaving
    logic.receive(LEAVE_FOR_REPL)
    assert logic.leaving


frames = st.tuples(st.integers(0x0F, 0x27), st.integers(0, 4), st.binary(max_size=12))


@given(st.lists(st.tuples(st.binary(max_size=50) | frames, st.integers(0, 30), st.integers(1, 3))))
def test_the_link_outlives_arbitrary_cut_and_repeated_bytes(script):
    ends = Ends().come_up()
    for piece, cut, times in script:
        data = piece if isinstance(piece, bytes) else ends.frame(*piece)
        ends.link.received(data[:cut] + data * times)
    assert all(event.channel < 12 for event in ends.events if isinstance(event, Edge))
    ends.clock.run_for(3)
    ends.events.clear()
    ends.come_up()
    assert [type(event) for event in ends.events] == [LinkUp, Snapshot]


def test_a_port_that_opens_late_still_gets_its_full_time_to_answer():
    clock, events = VirtualClock(), []
    link = Link(clock, len, chips=1)
    link.start(events.extend)
    clock.run_for(1.2)
    link.opened()
    clock.run_for(1.2)
    assert events == []
    clock.run_for(0.1)
    assert [event.reason for event in events] == ["missing"]


@pytest.mark.parametrize(("patience", "seconds"), [({}, 1.25), ({"patience": 15}, 15)])
def test_a_port_that_never_opens_is_reported_when_patience_ends(patience, seconds):
    clock, events = VirtualClock(), []
    Link(clock, len, chips=1).start(events.extend, **patience)
    clock.run_for(seconds - 0.01)
    assert events == []
    clock.run_for(0.02)
    assert [event.reason for event in events] == ["missing"]


def test_a_pi_that_stands_still_after_its_first_greeting_does_not_blame_the_pico():
    clock, events = VirtualClock(), []
    link = Link(computer := Computer(clock), len, chips=1)
    link.start(events.extend)
    link.opened()
    computer.freeze()
    clock.run_for(5)
    computer.thaw()
    clock.run_for(0.5)
    assert events == []
    clock.run_for(0.6)
    assert [event.reason for event in events] == ["missing"]


GARBLED = {
    "a snapshot with no mask": (protocol.SNAPSHOT, struct.pack("<IH", 50, 1)),
    "a snapshot with the marker": (protocol.SNAPSHOT, struct.pack("<IHH", 50, 1, 0xC000)),
    "a snapshot from the future": (protocol.SNAPSHOT, struct.pack("<IHH", 99, 0, 5)),
    "a snapshot against the edges": (protocol.SNAPSHOT, struct.pack("<IHH", 50, 0, 0)),
    "no edges": (protocol.EDGES, b""),
    "half an edge": (protocol.EDGES, edge(3, 50) + b"\0\0"),
    "an edge of no channel": (protocol.EDGES, edge(3, 50) + edge(12, 50)),
    "an edge that changes nothing": (protocol.EDGES, edge(2, 50)),
    "an edge from the future": (protocol.EDGES, edge(3, 51)),
    "edges out of order": (protocol.EDGES, edge(3, 50) + edge(4, 49)),
    "a pulse that was not asked for": (protocol.PULSE_DONE, struct.pack("<I", 50)),
    "a heartbeat with words": (protocol.HEARTBEAT, b"?"),
    "a change of version": (protocol.WRONG_VERSION, b"\x07"),
}


@pytest.mark.parametrize("what", GARBLED)
def test_a_garbled_report_is_ignored_and_the_pi_greets_afresh(what):
    ends = Ends().come_up()
    kind, payload = GARBLED[what]
    ends.send(kind, 2, payload, tick=50)
    ends.come_up()
    assert [type(event) for event in ends.events[2:]] == [LinkDown, LinkUp, Snapshot]
    assert len({frame.session for frame in ends.sent(protocol.HELLO)}) == 2


def test_a_pico_that_garbles_everything_is_greeted_once_a_second():
    ends = Ends()
    for _ in range(1000):
        ends.send(protocol.SNAPSHOT, 1)
        ends.clock.run_for(0.01)
    assert 10 <= len({frame.session for frame in ends.sent(protocol.HELLO)}) <= 12
    assert [event.reason for event in ends.events] == ["version"]


def test_a_command_that_the_pico_never_takes_is_dropped():
    ends = Ends().come_up()
    ends.link.request_pulse(150, 0)
    for sequence in range(2, 11):
        ends.clock.run_for(0.5)
        ends.send(protocol.HEARTBEAT, sequence)
    ends.clock.run_for(0.1)
    assert (ends.events[-1].reason, ends.written[-1].kind) == ("missing", protocol.HELLO)


def test_a_pico_that_only_repeats_itself_is_given_up():
    ends = Ends().come_up()
    again = ends.frame(protocol.HEARTBEAT, 1)
    for _ in range(15):
        ends.clock.run_for(0.1)
        ends.link.received(again)
    assert ends.events[-1].reason == "missing"
