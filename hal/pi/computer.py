"""Which computer this is."""

# The installer imports this, and an older system's Python must get as far as saying it is too old.
from __future__ import annotations

import re
from pathlib import Path

_MODEL = Path("/proc/device-tree/model")


def pi_model() -> str | None:
    """Such as "Raspberry Pi 4 Model B Rev 1.4", or None on a computer that is no Pi."""
    try:
        model = _MODEL.read_bytes().decode(errors="replace").rstrip("\0\n")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def pi_generation(model: str | None) -> int | None:
    """3, 4 or 5, or None for any other computer. A Zero 2 has a Pi 3's chip.

    It goes by the model's name, which stays the same when a new revision of the board comes out.
    """
    found = re.match(r"Raspberry Pi (?:Zero 2|(?:Compute Module )?([345]))", model or "")
    return int(found[1] or 3) if found else None
