"""A message does not say when it was sent, so the server must notice that it has stood still."""

import asyncio
import math
import time
from collections.abc import Callable

_BEAT_S = 0.5
_STALL_S = 1.5
# What piled up in a stall has been read by then.
_BACKLOG_S = 2.0


class StallWatch:
    """Knows for how long a message that is read now may have waited for the loop."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._ran_at = self._stalled_at = now()
        self._caught_up_at = -math.inf

    async def run(self) -> None:
        while True:
            self.longest_wait()
            await asyncio.sleep(_BEAT_S)

    def longest_wait(self) -> float:
        now = self._now()
        if self._ran_at >= self._caught_up_at:
            self._stalled_at = self._ran_at
        if now - self._ran_at > _STALL_S:
            self._caught_up_at = now + _BACKLOG_S
        self._ran_at = now
        return now - self._stalled_at
