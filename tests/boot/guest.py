"""Debian 13 in QEMU, with no network. Commands reach it through a serial port."""

import os
import re
import select
import shlex
import subprocess
import time

# Software emulation on a busy computer is slow, and no test here is about speed.
PATIENCE_S = 600
_ALL_OVER_AT = time.monotonic() + 25 * 60


def patience():
    """Seconds for one wait. All the waits together have 25 minutes, and then each fails at once."""
    return max(0, min(PATIENCE_S, _ALL_OVER_AT - time.monotonic()))


class Guest:
    _patience = staticmethod(patience)

    def __init__(self, folder):
        self._folder = folder
        self._qemu = None

    def _emulator(self):
        folder = self._folder
        # The debug shell needs no login, and the game does not wait for it.
        options = "root=/dev/vda rw console=ttyS0 quiet systemd.debug_shell=ttyS1"
        return [
            *("qemu-system-x86_64", "-nodefaults", "-display", "none", "-nic", "none"),
            *("-accel", "tcg", "-m", "512", "-device", "virtio-rng"),
            # Emulated on a busy computer, a reload of systemd can outlast this watchdog.
            *("-device", "i6300esb", "-action", "watchdog=none", "-no-reboot"),
            *("-kernel", folder / "vmlinuz", "-initrd", folder / "initrd", "-append", options),
            *("-drive", f"file={folder / 'card.img'},format=raw,if=virtio"),
            *("-serial", f"file:{folder / 'console.log'}", "-serial", "stdio"),
        ]

    def power_on(self):
        pipe = subprocess.PIPE
        self._qemu = subprocess.Popen(self._emulator(), stdin=pipe, stdout=pipe, bufsize=0)
        self._read_until(r"# $")
        self.run("stty -echo; export SYSTEMD_PAGER= SYSTEMD_COLORS=0 PATH=/usr/local/bin:$PATH")

    def pull_the_plug(self):
        """Whatever the guest's kernel has not written to its disk is lost."""
        if self._qemu:
            with self._qemu:
                self._qemu.kill()
            self._qemu = None

    def run(self, command, status=0):
        line = f"echo '<'begin'>'; {{ {command}; }} 2>&1; echo \"<end $?>\"\n"
        self._qemu.stdin.write(line.encode())
        said, ended = self._read_until(r"<begin>\n(.*)<end (\d+)>").groups()
        assert int(ended) == status, f"{command} gave {ended}:\n{said}"
        return said.strip()

    def run_as(self, user, command, status=0):
        return self.run(f"runuser -l {user} -c {shlex.quote(command)}", status)

    def wait_until(self, condition):
        give_up = time.monotonic() + self._patience()
        while self.run(f"if {condition}; then echo yes; fi") != "yes":
            assert time.monotonic() < give_up, self.run("journalctl -b -u whacky")
            time.sleep(1)

    def service(self, name):
        return self.run(f"systemctl show whacky --value --property {name}")

    def _read_until(self, pattern):
        heard, give_up = b"", time.monotonic() + self._patience()
        while True:
            text = heard.decode(errors="replace").replace("\r", "")
            if found := re.search(pattern, text, re.DOTALL):
                return found
            ready, _, _ = select.select([self._qemu.stdout], [], [], 1)
            if self._qemu.poll() is not None or time.monotonic() > give_up:
                console = (self._folder / "console.log").read_text(errors="replace")
                raise TimeoutError(
                    f"No answer in time. The guest said:\n{text}\nIts console:\n{console}"
                )
            if ready:
                heard += os.read(self._qemu.stdout.fileno(), 65536)
