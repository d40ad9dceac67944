"""The Pi itself: its model, its supply, and who may use its devices."""

import re
from collections.abc import Iterator

from hal.pi.devices import I2C, MEMORY, pixels_device
from pi_controller.settings import Settings
from pi_controller.tools.doctor.boot import check_boot
from pi_controller.tools.doctor.computer import Computer
from pi_controller.tools.doctor.libraries import check_libraries, uses_pins
from pi_controller.tools.harness.findings import Finding, failed, passed, warning

_LOW_NOW, _LOW_SINCE_BOOT = 1 << 0, 1 << 16
_SUPPLY_FIX = "use the official supply and a short lead, and feed no pixels or coil from the Pi"
_RULES = "/etc/udev/rules.d/70-whacky.rules"


def check_pi(computer: Computer, settings: Settings) -> Iterator[Finding]:
    if computer.generation is None:
        fix = 'use a Pi 3, 4, 5 or Zero 2; "whacky doctor --sim" and "whacky sim" need none'
        yield failed("computer", f"this is {computer.model or 'not a Raspberry Pi'}", fix)
        return
    yield passed("computer", computer.model)
    yield _check_supply(computer)
    yield from check_boot(computer, settings)
    yield from check_libraries(computer, settings)
    devices = list(_devices(computer, settings))
    for name, group, remedy in devices:
        yield _check_device(computer, name, group, remedy)
    if computer.has_service:
        yield from _check_service_groups(computer, sorted({group for _, group, _ in devices}))
    modem_manager = computer.path("/usr/sbin/ModemManager").exists()
    if settings.has_pico and modem_manager and not computer.path(_RULES).exists():
        fix = f'copy systemd/70-whacky.rules to {_RULES}, as "sudo make install" does'
        yield warning("ModemManager", "it talks to a Pico for 10 s after each plugging in", fix)


def _check_supply(computer: Computer) -> Finding:
    found = re.fullmatch(r"(0x)?[0-9a-f]+", (computer.throttled() or "").strip().lower())
    flags = int(found[0], 16) if found else 0
    alarms = [
        computer.read(name.with_name("in0_lcrit_alarm"))
        for name in computer.path("/sys/class/hwmon").glob("*/name")
        if computer.read(name) == "rpi_volt"
    ]
    if flags & _LOW_NOW or "1" in alarms:
        return failed("supply", "under-voltage now", _SUPPLY_FIX)
    if flags & _LOW_SINCE_BOOT:
        return warning("supply", "there has been under-voltage since the boot", _SUPPLY_FIX)
    if found or "0" in alarms:
        # The kernel's alarm looks back for only two seconds.
        return passed("supply", "no under-voltage" if found else "no under-voltage just now")
    return warning("supply", "it cannot be read", 'run "sudo vcgencmd get_throttled": 0x0 is good')


def _devices(computer: Computer, settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each device, the group that may use it, and what makes it appear."""
    upgrade = 'run "sudo apt update && sudo apt full-upgrade", and reboot'
    if uses_pins(settings) or settings.lights.fitted:
        yield "/dev/gpiochip0", "gpio", upgrade
    pixels = pixels_device(computer.generation, settings.pins.pixels)
    if settings.lights.fitted and pixels and pixels is not MEMORY:
        yield pixels
    if settings.console.fitted and settings.console.display:
        yield I2C
    if settings.has_pico:
        ports = [f"/dev/{port.name}" for port in sorted(computer.path("/dev").glob("ttyACM*"))]
        for port in [settings.board.port] if settings.board.port else ports:
            yield port, "dialout", "plug the Pico in, or empty board.port to have it found"


def _check_device(computer: Computer, name: str, group: str, remedy: str) -> Finding:
    path = computer.path(name)
    if not path.exists():
        return failed(name, "missing", remedy)
    if computer.may_write(path):
        return passed(name, "you may use it")
    if path.stat().st_mode & 0o060 != 0o060:
        fix = f'copy systemd/70-whacky.rules to {_RULES}, as "sudo make install" does, and reboot'
        return failed(name, "only root may use it", fix)
    return failed(name, "you may not use it", f'run "sudo adduser $USER {group}", and log in again')


def _check_service_groups(computer: Computer, groups: list[str]) -> Iterator[Finding]:
    lines = (line.split(":") for line in (computer.read("/etc/group") or "").splitlines())
    joined = {fields[0] for fields in lines if "whacky" in fields[-1].split(",")}
    for group in groups:
        if group not in joined:
            fix = f'run "sudo adduser whacky {group}", and "sudo systemctl restart whacky"'
            yield failed("service", f"its user is not in the group {group}", fix)
