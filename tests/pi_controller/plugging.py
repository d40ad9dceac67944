"""Makes plug-ins look installed, as pip would leave them, for the length of one test."""

import sys
import types
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs/examples/whack-a-mole"


def plug_in(monkeypatch, folder, name, target):
    """`target` is a mode, or the text of an entry point."""
    if not isinstance(target, str):
        monkeypatch.setitem(sys.modules, f"plug_{name}", types.SimpleNamespace(MODE=target))
        target = f"plug_{name}:MODE"
    about = folder / name / f"plug_{name}-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: plug-{name}\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[whacky.games]\n{name} = {target}\n")
    monkeypatch.syspath_prepend(about.parent)


def plug_in_the_example(monkeypatch, folder):
    monkeypatch.syspath_prepend(EXAMPLE)
    plug_in(monkeypatch, folder, "mole", "whack_a_mole:MOLE")


def unplug(folder, name):
    sys.path.remove(str(folder / name))
