"""Makes edges for a pin library that gets none from the kernel."""

import threading
import time
from collections.abc import Callable

from hal.pi.contact import Contact

_SWEEP_SECONDS = 0.001
# Just after a change, so that a train of spikes cannot pass for one level by keeping step.
_QUICK_SWEEP_SECONDS = 0.0002
_SWEEPS_TO_VOUCH = 12


class Poller:
    """A thread that looks at every contact about once a millisecond.

    What one sweep finds has one stamp, so a race too close to call is a tie and favours no pin.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._runs: dict[Contact, tuple[bool, int]] = {}
        """Each contact's level, and how many sweeps in a row have seen it."""
        self._closed = False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def watch(self, contact: Contact) -> None:
        self._runs[contact] = (contact.debouncer.down, _SWEEPS_TO_VOUCH)
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closed = True
        if self._thread.is_alive():
            self._thread.join(timeout=3)

    def sweep(self) -> None:
        looks = [(contact, contact.look()) for contact in list(self._runs)]
        at = self._now()
        for contact, down in looks:
            was_down, sweeps = self._runs[contact]
            self._runs[contact] = (down, sweeps + 1 if down == was_down else 1)
            if down != was_down:
                if sweeps < _SWEEPS_TO_VOUCH:
                    # A late sweep would make a spike seem long. A repeated edge says "not steady".
                    contact.hear(was_down, at)
                contact.hear(down, at)

    def _work(self) -> None:
        while not self._closed:
            self.sweep()
            settled = all(sweeps >= _SWEEPS_TO_VOUCH for _, sweeps in list(self._runs.values()))
            time.sleep(_SWEEP_SECONDS if settled else _QUICK_SWEEP_SECONDS)
