"""A user's own names, made fit to print."""

_LONGEST = 32


def printable(name: str) -> str:
    """One short line. A file's name can hold line breaks, and bytes that are no text."""
    shown = "".join(character if character.isprintable() else "?" for character in name)
    return shown if len(shown) <= _LONGEST else shown[: _LONGEST - 1] + "…"
