import os
import shutil

import pytest
from boot_settings import BOOT_LINES, with_boot_lines

from pi_controller.cli import main
from pi_controller.tools.doctor.computer import Computer
from pi_controller.tools.doctor.data import check_data
from pi_controller.tools.doctor.system import check_pi
from tests.pi_controller.tools.builders import settings_with

CONFIG = "/boot/firmware/config.txt"
THROTTLED = "/sys/devices/platform/soc/soc:firmware/get_throttled"
PI_4 = "Raspberry Pi 4 Model B Rev 1.4"
PI_5 = "Raspberry Pi 5 Model B Rev 1.0"
GOOD = "dtparam=i2c_arm=on\ndtparam=spi=on\ncore_freq=500\ncore_freq_min=500\n"


class FakePi(Computer):
    """A Pi as the installer leaves it."""

    def __init__(self, root, model=PI_4, generation=4):
        super().__init__(root)
        self.forbidden, self.broken = set(), {}
        self.packages = {
            "pyserial": "3.5",
            "gpiozero": "2.0.1.post3",
            "lgpio": "0.2.2.0",
            "gpiod": "2.3.0",
            "rpi_ws281x": "5.0.0",
            "adafruit-blinka-raspberry-pi5-neopixel": "1.0.0rc2",
            "adafruit-circuitpython-neopixel": "6.4.2",
            "adafruit-circuitpython-ht16k33": "4.6.17",
            "adafruit-pureio": "1.1.12",
        }
        self.put("/proc/device-tree/model", f"{model}\0")
        self.put("/proc/sys/kernel/osrelease", "6.12.34+rpt-rpi-v8\n")
        self.put(CONFIG, with_boot_lines("[cm5]\ndtparam=spi=on\n", BOOT_LINES[generation]))
        self.put(THROTTLED, "0\n")
        for device in ("gpiochip0", "spidev0.0", "pio0", "i2c-1", "ttyACM0"):
            self.put(f"/dev/{device}", "", 0o660)

    def put(self, name, text, mode=0o644):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)
        self.path(name).chmod(mode)

    def may_write(self, path):
        return path.name not in self.forbidden

    def version(self, package):
        return self.packages.get(package)

    def import_error(self, module):
        return self.broken.get(module)


@pytest.fixture
def pi(tmp_path):
    return FakePi(tmp_path)


def faults(findings):
    found = [finding for finding in findings if finding.grade != "ok"]
    assert all(finding.fix for finding in found)
    return [" ".join(str(finding).split()) for finding in found]


def the_fault(pi, changes=None):
    (fault,) = faults(check_pi(pi, settings_with(changes or {})))
    return fault


@pytest.mark.parametrize(
    ("model", "generation"),
    [
        ("Raspberry Pi 3 Model B Plus Rev 1.3", 3),
        ("Raspberry Pi Zero 2 W Rev 1.0", 3),
        (PI_4, 4),
        ("Raspberry Pi 400 Rev 1.0", 4),
        (PI_5, 5),
    ],
)
def test_what_the_installer_sets_up_passes_on_every_model(tmp_path, model, generation):
    assert faults(check_pi(FakePi(tmp_path, model, generation), settings_with({}))) == []


def test_an_older_pi_is_refused(tmp_path):
    assert "use a Pi 3, 4, 5" in the_fault(FakePi(tmp_path, "Raspberry Pi Zero W Rev 1.1"))


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (GOOD.replace("dtparam=spi", "#dtparam=spi"), "dtparam=spi=on"),
        (GOOD + "dtparam=audio=on,spi=off", "dtparam=spi=on"),
        (GOOD.replace("core_freq_min", "[pi5]\ncore_freq_min"), "core_freq_min=500"),
        (GOOD + "[pi4]\ncore_freq=550", "core_freq=500"),
        (GOOD.replace("dtparam=i2c_arm=on", ""), "dtparam=i2c_arm=on"),
        (GOOD.replace("core_freq_min", "[0x1234abcd]\n[pi4]\ncore_freq_min"), "core_freq_min=500"),
        (GOOD + "[none]\n[all]\n[pi2]\n[pi4]\ncore_freq=550", "core_freq=500"),
    ],
    ids=range(7),
)
def test_a_boot_line_that_is_not_in_force_is_given_as_the_fix(pi, text, missing):
    pi.put(CONFIG, text)
    assert f'"[all]" and "{missing}" to the end of {CONFIG}' in the_fault(pi)


def test_boot_lines_count_in_an_include_in_the_models_section_and_in_short(pi):
    pi.put(CONFIG, "dtparam=spi,i2c=on\r\n[pi3]\r\ncore_freq=1\r\n[pi4]\r\ninclude more.txt\r\n")
    pi.put("/boot/firmware/more.txt", "core_freq=500\ncore_freq_min=500\ninclude more.txt")
    assert faults(check_pi(pi, settings_with({}))) == []


def test_a_pi_5_wants_spi_off(tmp_path):
    assert "dtparam=spi=off" in the_fault(FakePi(tmp_path, PI_5, 4))


def test_only_what_the_fitted_parts_need_is_asked_for(pi):
    pi.put(CONFIG, "")
    pi.packages = {"pyserial": "3.5"}
    bare = settings_with({"lights.fitted": False, "console.fitted": False})
    assert faults(check_pi(pi, bare)) == []


@pytest.mark.parametrize(("pin", "fault"), [(21, "warn"), (19, "warn"), (4, "FAIL")])
def test_pixels_on_another_pin_need_root_or_cannot_work(pi, pin, fault):
    assert the_fault(pi, {"pins.right": 15, "pins.pixels": pin}).startswith(f"{fault} pins.pixels")


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({THROTTLED: "50005"}, "FAIL supply: under-voltage now"),
        ({THROTTLED: "50000"}, "warn supply: there has been under-voltage"),
        ({THROTTLED: "?"}, "warn supply: it cannot be read"),
        ({"/usr/bin/vcgencmd": "#!/bin/sh\necho throttled=0x10001"}, "FAIL supply"),
        (
            {"/sys/class/hwmon/h/name": "rpi_volt\n", "/sys/class/hwmon/h/in0_lcrit_alarm": "1\n"},
            "FAIL supply",
        ),
        ({"/usr/sbin/ModemManager": ""}, "warn ModemManager"),
        (
            {
                "/etc/systemd/system/whacky.service": "",
                "/etc/group": "gpio:x:1:pi,whacky\ni2c:x:2:whacky\nspi:x:3:pi\ndialout:x:4:whacky",
            },
            "FAIL service: its user is not in the group spi",
        ),
    ],
    ids=range(7),
)
def test_the_supply_and_the_system_are_read_from_their_files(pi, files, fault):
    for name, text in files.items():
        pi.put(name, text, 0o755)
    assert the_fault(pi).startswith(fault)


def test_a_device_is_missing_or_needs_a_group_or_a_rule(pi):
    pi.forbidden = {"ttyACM0", "i2c-1"}
    pi.path("/dev/i2c-1").chmod(0o600)
    pi.path("/dev/spidev0.0").unlink()
    spi, i2c, pico = faults(check_pi(pi, settings_with({})))
    assert "70-whacky.rules" in i2c and "reboot" in spi and "adduser $USER dialout" in pico


@pytest.mark.parametrize(
    ("packages", "fault"),
    [
        ({"lgpio": "0.0.0.2"}, "0.0.0.2 is too old"),
        ({"serial": "0.0.97"}, '"serial" hides pyserial'),
    ],
    ids=str,
)
def test_a_library_that_is_missing_old_or_hidden_is_named(pi, packages, fault):
    pi.packages |= packages
    assert fault in the_fault(pi)


def test_only_pixels_on_another_pin_need_the_compiled_libraries(pi):
    pi.packages |= {"gpiod": "1.5.4", "rpi_ws281x": None}
    assert faults(check_pi(pi, settings_with({}))) == []
    _root, gpiod, ws281x = faults(check_pi(pi, settings_with({"pins.pixels": 21, "pins.undo": 7})))
    assert 'install "gpiod>=2"' in gpiod and "rpi_ws281x: not installed" in ws281x


def test_either_build_of_lgpio_will_do_but_it_needs_a_writable_folder(pi):
    pi.packages |= {"lgpio": None, "adafruit-lgpio": "0.2.2.0"}
    pi.forbidden = {""}
    assert "FIFO" in the_fault(pi)


def test_a_pi_5_needs_the_gpiozero_that_finds_its_chip(tmp_path):
    pi = FakePi(tmp_path, PI_5, 5)
    pi.packages |= {"gpiozero": "2.0.1", "rpi_ws281x": None}
    assert 'install "gpiozero>=2.0.1.post3"' in the_fault(pi)


@pytest.mark.parametrize(
    ("model", "generation", "others", "fault"),
    [
        (PI_4, 4, {}, "Linux 6.6"),
        (PI_5, 5, {}, "does not run on a Pi 5"),
        (PI_4, 4, {"rpi-lgpio": "0.6"}, "one hides the other"),
    ],
)
def test_rpi_gpio_is_refused_where_it_cannot_work(tmp_path, model, generation, others, fault):
    pi = FakePi(tmp_path, model, generation)
    pi.packages |= {"RPi.GPIO": "0.7.1", **others}
    assert fault in the_fault(pi, {"pins.factory": "rpigpio"})


def test_a_library_that_does_not_load_shows_its_error(pi):
    pi.broken = {"neopixel": "NotImplementedError: no board"}
    assert "does not load: NotImplementedError: no board" in the_fault(pi)


def test_an_import_may_raise_anything_or_crash(tmp_path, monkeypatch):
    (tmp_path / "raises.py").write_text("raise RuntimeError('only on a Pi')")
    (tmp_path / "crashes.py").write_text("import os; os._exit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    errors = [Computer().import_error(name) for name in ("json", "raises", "crashes")]
    assert errors == [None, "RuntimeError: only on a Pi", "it crashed"]


@pytest.mark.parametrize(
    ("mount", "fault"),
    [("overlayroot / overlay rw 0 0", "a reboot loses"), ("/dev/a / ext4 ro 0 0", "read-only")],
)
def test_games_must_not_go_to_a_read_only_root(pi, tmp_path, mount, fault):
    pi.put("/proc/mounts", mount)
    assert fault in faults(check_data(pi, tmp_path / "data"))[0]
    pi.put("/proc/mounts", f"{mount}\n/dev/b {tmp_path} ext4 rw 0 0")
    assert faults(check_data(pi, tmp_path / "data")) == []
    assert not (tmp_path / "data").exists()


def test_a_folder_that_only_the_service_may_write_is_fine(pi, tmp_path):
    pi.forbidden = {tmp_path.name}
    assert "you may not write" in faults(check_data(pi, tmp_path))[0]
    pi.put("/etc/passwd", f"whacky:x:{os.getuid()}:1::/var/lib/whacky:/usr/sbin/nologin")
    assert faults(check_data(pi, tmp_path)) == []


def test_a_full_disk_and_a_damaged_database_are_found_and_left_alone(pi, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=3 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    pi.put("/whacky.db", "no database" * 50)
    full, damaged = faults(check_data(pi, tmp_path))
    assert "3 MiB are free" in full and "whacky.db" in damaged
    assert pi.read("/whacky.db") == "no database" * 50


@pytest.fixture
def doctor(tmp_path, capsys):
    def run(*options, settings=""):
        (tmp_path / "whacky.toml").write_text(f'{settings}\n[system]\ndata = "data"')
        status = main(["doctor", "--config", str(tmp_path / "whacky.toml"), *options])
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("fault", "status", "line"),
    [
        ("noise", 0, "ok    Pico: it answers, and its chain of 26 chips is whole"),
        ("stuck:1,1", 0, "warn  sensors: down at 1,1 (chip 0, input A)"),
        ("chatter:1,1", 1, "FAIL  sensors: chatter at 1,1"),
        ("unplug", 1, "FAIL  Pico: No board on USB"),
        ("chain", 1, "Fix: check board.chips"),
        ("button:red", 1, "FAIL  buttons: red (GPIO17) is always down"),
        ("display", 1, "FAIL  display"),
    ],
)
def test_only_a_failing_part_fails_the_exit_status(doctor, fault, status, line):
    found, said = doctor("--fault", fault)
    assert found == status and line in said


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ("[coil]\npulse_ms = 900", "whacky.toml:2: coil.pulse_ms is 900"),
        ('[board]\nmap = "none.map"', 'Fix: run "whacky map"'),
    ],
)
def test_broken_settings_are_a_finding(doctor, settings, line):
    status, said = doctor("--sim", settings=settings)
    assert status == 1 and line in said and "Pico" not in said


def test_settings_that_ask_for_stand_ins_do_not_pass_for_a_real_board(tmp_path, capsys):
    (tmp_path / "whacky.toml").write_text('[system]\nhardware = "simulated"\ndata = "data"')
    assert main(["doctor", "--config", str(tmp_path / "whacky.toml")]) == 0
    assert 'warn  system.hardware: it is "simulated"' in capsys.readouterr().out
