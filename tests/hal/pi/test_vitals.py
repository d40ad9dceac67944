import pytest

from hal.pi import vitals
from hal.pi.vitals import Symptoms, Vitals, celsius, under_voltage
from hal.ports import PartStatus

ALARM, TEMPERATURE = "hwmon/hwmon2/in0_lcrit_alarm", "thermal/thermal_zone1/temp"


@pytest.fixture
def put(tmp_path):
    def put(name, text):
        path = tmp_path / "sys/class" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")

    put("hwmon/hwmon0/name", "rp1_adc")
    put("hwmon/hwmon0/in0_lcrit_alarm", 1)
    put("hwmon/hwmon2/name", "rpi_volt")
    put("thermal/thermal_zone0/type", "poe-thermal")
    put("thermal/thermal_zone0/temp", 99000)
    put("thermal/thermal_zone1/type", "cpu-thermal")
    return put


def test_each_sensor_is_found_by_its_label(put, tmp_path):
    put(ALARM, 0)
    put(TEMPERATURE, 51540)
    assert (under_voltage(tmp_path), celsius(tmp_path)) == (False, 51.54)


def test_a_sensor_that_is_absent_or_garbled_gives_no_reading(put, tmp_path):
    put(TEMPERATURE, "?")
    for root in (tmp_path, tmp_path / "nothing"):
        assert (under_voltage(root), celsius(root)) == (None, None)


def test_a_dip_shows_until_a_minute_after_the_last_one():
    symptoms = Symptoms()
    readings = [(0, False), (1, True), (3, False), (50, True), (109, None), (110, False)]
    weak = [symptoms.judge(dipped, 50, now)[0] for now, dipped in readings]
    assert weak == [False, True, True, True, True, False]


def test_heat_shows_from_80_degrees_until_it_is_under_75():
    symptoms = Symptoms()
    hot = [symptoms.judge(False, degrees, 0)[1] for degrees in (79.9, 80, 79, None, 75, 74.9, 79)]
    assert hot == [False, True, True, True, True, False, False]


def test_each_change_is_reported_once(host, put, tmp_path, monkeypatch):
    monkeypatch.setattr(vitals, "_POLL_SECONDS", 0.001)
    put(ALARM, 1)
    host.start(Vitals(host.clock, tmp_path))
    assert host.next_events() == [PartStatus("supply", "under-voltage in the last minute")]
    put(TEMPERATURE, 82000)
    assert host.next_events() == [PartStatus("cooling", "the processor reached 80 °C")]
    put(TEMPERATURE, 60000)
    assert host.next_events() == [PartStatus("cooling", None)]
