"""What pip would find on computers other than this one."""

import json
import sys

import pytest
from packaging.utils import canonicalize_name

from tests.package.installing import PYTHONS, requirements, run

# Bookworm has glibc 2.36, and Trixie's takes the same. pip does not infer older tags from a newer.
PI = ["manylinux2014_aarch64", *(f"manylinux_2_{minor}_aarch64" for minor in range(17, 37))]
COMPUTERS = {"pi": PI, "mac": ["macosx_14_0_arm64"], "windows": ["win_amd64"]}


def would_install(wanted, folder, *options):
    """The file that pip picks for each package."""
    quietly = ("--dry-run", "--quiet", "--ignore-installed", "--report", "-", "--target", folder)
    report = json.loads(run(sys.executable, "-m", "pip", "install", *quietly, *options, *wanted))
    return {
        canonicalize_name(found["metadata"]["name"]): found["download_info"]["url"]
        for found in report["install"]
    }


def wheels_for(platforms, python):
    tags = (f"--platform={platform}" for platform in platforms)
    return "--only-binary=:all:", f"--python-version={python}", *tags


def needed_on_a_pi(python):
    """pip would judge the markers by this computer."""
    pi = {"python_version": python, "platform_machine": "aarch64", "sys_platform": "linux"}
    return {
        canonicalize_name(each.name): f"{each.name}{each.specifier}"
        for each in requirements("pi")
        if each.marker is None or each.marker.evaluate(pi)
    }


@pytest.mark.parametrize(
    ("computer", "python"),
    [*(("pi", python) for python in PYTHONS), ("mac", PYTHONS[-1]), ("windows", PYTHONS[-1])],
)
def test_the_core_needs_no_compiler(computer, python, tmp_path):
    core = requirements()
    found = would_install(map(str, core), tmp_path, *wheels_for(COMPUTERS[computer], python))
    assert found.keys() >= {canonicalize_name(each.name) for each in core}


@pytest.mark.parametrize("python", PYTHONS)
def test_the_pi_extra_installs_from_wheels_alone_on_64_bit_arm(python, tmp_path):
    wanted = needed_on_a_pi(python)
    together = [*map(str, requirements()), *wanted.values()]
    assert would_install(together, tmp_path, *wheels_for(PI, python)).keys() >= wanted.keys()


def test_the_extra_for_other_pins_has_a_source_release(tmp_path):
    wanted = map(str, requirements("ws281x"))
    found = would_install(wanted, tmp_path, "--no-deps", "--no-binary=rpi-ws281x")
    assert found["rpi-ws281x"].endswith(".tar.gz")
