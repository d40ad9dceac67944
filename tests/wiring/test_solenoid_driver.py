"""The driver in ngspice. Each protecting part is also taken out once, to show that it matters."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from hal import coil_driver
from hal.chain import MAX_PULSE_MS

WIRING = Path(__file__).parents[2] / "wiring"
RISE = 0.01
SUPPLIES = "V12 v12 0 12\nV33 v33 0 3.3"
STUCK_HIGH = f"Vpin pin 0 pwl(0 0 {RISE} 0 {RISE + 1e-8} 3.3)"
# Mains hum through a few picofarads, and the 120 µA that an RP2350's input can leak.
FLOATING = (
    "Vhum hum 0 sin(0 325 50)\nChum hum pin 5p\nIleak 0 pin pwl(0 0 1m 120u)\nRpad pin 0 1meg"
)
PULLING_AMPS = coil_driver.COIL_AMPS / 20


class Trace(NamedTuple):
    seconds: tuple
    amps: tuple
    drain: tuple
    gate: tuple

    def pulling(self):
        return [t for t, amps in zip(self.seconds, self.amps, strict=True) if amps > PULLING_AMPS]

    def gate_seconds(self):
        on = [t for t, volts in zip(self.seconds, self.gate, strict=True) if volts > 0.65]
        return on[-1] - on[0]


def pulse(seconds):
    return f"Vpin pin 0 pulse(0 3.3 {RISE} 10n 10n {seconds} 100)"


@pytest.fixture
def simulate(tool, tmp_path):
    def run(bench, seconds, supplies=SUPPLIES, without=(), **parameters):
        circuit = (WIRING / "solenoid.cir").read_text("utf-8")
        for part in without:
            circuit, found = re.subn(rf"(?m)^{part} .*$", "", circuit)
            assert found == 1
        values = "solenoid-values.cir"
        (tmp_path / values).write_bytes((WIRING / values).read_bytes())
        deck = [circuit, supplies, bench, *(f".param {k}={v}" for k, v in parameters.items())]
        deck += [".options method=gear", ".control", "set wr_singlescale", "set numdgt=12"]
        deck += [f"tran 0.2m {seconds}", "wrdata trace i(Vcoil) v(drain) v(gate)", "quit", ".endc"]
        (tmp_path / "bench.cir").write_text("\n".join([*deck, ".end"]), "utf-8")
        command = [tool("ngspice"), "-b", "bench.cir"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (tmp_path / "trace").exists(), done.stdout + done.stderr
        rows = [map(float, row.split()) for row in (tmp_path / "trace").read_text().splitlines()]
        trace = Trace(*zip(*rows, strict=True))
        assert trace.seconds[-1] == pytest.approx(seconds), done.stderr
        return trace

    return run


# 1% for R2 and 5% for C1, with k from 3% under TI's figure to 10% over it.
FASTEST = {"k": 0.68, "tolerance": 0.94}
SLOWEST = {"k": 0.77, "tolerance": 1.06}


@pytest.mark.parametrize("corner", [FASTEST, {}, SLOWEST])
def test_a_pin_stuck_high_lets_go_of_the_coil_between_300_and_400_ms(simulate, corner):
    pulling = simulate(STUCK_HIGH, 1.5, **corner).pulling()
    assert 0.3 <= pulling[-1] - RISE <= 0.4


def test_the_longest_pulse_of_the_firmware_passes_whole(simulate):
    seconds = MAX_PULSE_MS / 1000
    trace = simulate(pulse(seconds), 0.5, **FASTEST)
    assert trace.gate_seconds() == pytest.approx(seconds, abs=1e-4)
    assert max(trace.amps) > 0.9 * coil_driver.COIL_AMPS
    assert max(trace.gate) > 2.5


def test_a_floating_pin_leaves_the_coil_off(simulate):
    assert not simulate(FLOATING, 0.1).pulling()


def test_without_its_pull_down_a_floating_pin_would_fire(simulate):
    assert simulate(FLOATING, 0.1, without=["R1"]).pulling()


@pytest.mark.parametrize("wakes_fired", [0, 1])
@pytest.mark.parametrize(("coil_at", "logic_at"), [(0.01, 0.05), (0.05, 0.01), (0.01, 0.01)])
def test_a_power_up_in_any_order_leaves_the_coil_off(simulate, coil_at, logic_at, wakes_fired):
    supplies = (
        f"V12 v12 0 pwl(0 0 {coil_at} 0 {coil_at + 1e-5} 12)\n"
        f"V33 v33 0 pwl(0 0 {logic_at} 0 {logic_at + 2e-3} 3.3)"
    )
    assert not simulate("", 0.5, supplies, wakes_fired=wakes_fired).pulling()


@pytest.mark.parametrize("seconds", [1e-6, 1e-4, 5e-3])
def test_a_glitch_is_not_stretched(simulate, seconds):
    assert simulate(pulse(seconds), 0.5).gate_seconds() < seconds + 1e-5


def test_the_one_shot_alone_would_stretch_a_glitch(simulate):
    trace = simulate(pulse(1e-4) + "\nRbypass window drive 1", 0.5, without=["XU2"])
    assert trace.gate_seconds() > 0.3


@pytest.mark.parametrize("henries", ["5m", "30m", "200m"])
def test_the_drain_stays_inside_the_mosfets_rating(simulate, henries):
    high_supply = SUPPLIES.replace("0 12", "0 13.2")
    trace = simulate(pulse(0.15), 0.3, high_supply, coil_henries=henries)
    assert 13.2 < max(trace.drain) < 0.8 * coil_driver.MOSFET_VOLTS


def test_the_suppressor_saves_the_mosfet_if_the_flyback_diode_comes_off(simulate):
    assert max(simulate(pulse(0.05), 0.1, without=["D1"]).drain) < coil_driver.MOSFET_VOLTS


def test_with_neither_diode_the_drain_would_break_down(simulate):
    assert max(simulate(pulse(0.05), 0.1, without=["D1", "D2"]).drain) > coil_driver.MOSFET_VOLTS


def test_a_toggling_pin_gets_past_the_one_shot_as_the_guide_warns(simulate):
    trace = simulate(f"Vpin pin 0 pulse(0 3.3 {RISE} 10n 10n 0.18 0.2)", 1.5)
    assert trace.pulling()[-1] > 1.4


def test_a_shorted_mosfet_draws_enough_to_open_the_fuse(simulate):
    trace = simulate("Rshort drain 0 0.05", 0.5)
    assert 2.1 <= trace.amps[-1] / coil_driver.FUSE_AMPS <= 2.75
