"""Which lines of the poem each variant reads. Their words are under `[poem]` in `words`."""

from engine.moose.cards import PILES, Variant


def poem(variant: Variant) -> list[tuple[str, str]]:
    """The keys of both halves of each line. A shorter poem still ends with the last couplet."""
    lines = [*range(1, PILES[variant] - 1), 7, 8]
    return [(f"poem.line{line}a", f"poem.line{line}b") for line in lines]
