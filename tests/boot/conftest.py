import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.boot.guest import Guest, patience

PROJECT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "whacky/boot"
CHECKOUT = "/home/builder/whacky"

AS_UNDER_SUDO = {
    "PATH": "/usr/local/bin:/usr/sbin:/usr/bin",
    "HOME": "/root",
    "SUDO_USER": "builder",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": "/wheels",
}


def inside(root, *command):
    chroot = [shutil.which("chroot"), root, *command]
    subprocess.run(chroot, env=AS_UNDER_SUDO, check=True, timeout=patience())


def copy_the_project(root):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "node_modules")
    shutil.copytree(PROJECT, f"{root}{CHECKOUT}", ignore=ignored)


def unpack_debian(root):
    """A new card for a Pi 4, as far as the installer can tell, with the project on it."""
    subprocess.run(["tar", "--numeric-owner", "-xpf", CACHE / "root.tar", "-C", root], check=True)
    shutil.copytree(CACHE / "wheels", root / "wheels")
    inside(root, "useradd", "--create-home", "builder")
    copy_the_project(root)
    for name, text in {
        "proc/device-tree/model": "Raspberry Pi 4 Model B Rev 1.4\0",
        "boot/firmware/config.txt": "dtparam=audio=on\n",
    }.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text)


@pytest.fixture(scope="session")
def card(tmp_path_factory):
    """A folder with a kernel, and the image of a card that the real installer has run on."""
    if not (CACHE / "wheels.made").exists():
        pytest.fail('There is no Debian root yet: run "make test-boot".')
    folder, root = tmp_path_factory.mktemp("card"), tmp_path_factory.mktemp("root")
    try:
        unpack_debian(root)
        inside(root, "make", "-C", CHECKOUT, "install", "ARGS=--simulated")
        # In a slow guest, attract could begin between two tests.
        settings = root / "etc/whacky/whacky.toml"
        settings.write_text(settings.read_text().replace("attract = true", "attract = false"))
        for name in "vmlinuz", "initrd":
            shutil.copy(next(root.glob(f"boot/{name}*")), folder / name)
        subprocess.run(["mkfs.ext4", "-q", "-d", root, folder / "card.img", "2G"], check=True)
    finally:
        shutil.rmtree(root)
    yield folder
    (folder / "card.img").unlink()


@pytest.fixture(scope="session")
def guest(card):
    booted = Guest(card)
    try:
        booted.power_on()
        yield booted
    finally:
        booted.pull_the_plug()
