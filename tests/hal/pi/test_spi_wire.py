import math
import re

import pytest

from hal.pi.spi_wire import _HERTZ, encode
from tests.rig.taps import colours_on_spi

EVERY_BYTE = bytes(range(256))


@pytest.mark.parametrize("core_hertz", [250e6, 400e6, 500e6])
def test_the_pulses_suit_the_pixels_at_the_clock_that_each_pi_really_makes(core_hertz):
    hertz = core_hertz / (2 * math.ceil(core_hertz / _HERTZ / 2))
    assert colours_on_spi(encode(EVERY_BYTE), hertz) == EVERY_BYTE
    bits = "".join(f"{byte:08b}" for byte in encode(EVERY_BYTE)).strip("0")
    assert all(580 <= len(low) * 1e9 / hertz <= 1000 for low in re.findall("0+", bits))


def test_a_pause_between_bytes_falls_in_no_pulse():
    assert not any(byte & 1 for byte in encode(EVERY_BYTE))


def test_a_short_chain_starts_low_and_is_long_enough_for_dma():
    signal = encode(bytes([255]) * 3)
    assert (signal[0], len(signal), colours_on_spi(signal, _HERTZ)) == (0, 96, bytes([255]) * 3)
