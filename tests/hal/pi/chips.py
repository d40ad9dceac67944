"""GPIO chips as plain files. Each holds its label, and `answer_for_chips` plays the kernel."""

import errno
import fcntl
import os

GPIO_GET_CHIPINFO_IOCTL = 2 << 30 | 68 << 16 | 0xB4 << 8 | 0x01


def answer_for_chips(monkeypatch):
    real = fcntl.ioctl

    def ioctl(file, request, *arguments):
        if request != GPIO_GET_CHIPINFO_IOCTL:
            return real(file, request, *arguments)
        if not (label := file.read()):
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        return b"gpiochip".ljust(32, b"\0") + label.ljust(32, b"\0") + (54).to_bytes(4, "little")

    monkeypatch.setattr(fcntl, "ioctl", ioctl)


def lay_chips(devices, labels):
    for number, label in labels.items():
        (devices / f"gpiochip{number}").write_text(label)
