"""The asyncio shell around the synchronous core: the real clock, signals and the web server."""

import asyncio
import gc
import importlib
import logging
import math
import signal
from collections.abc import Callable, Coroutine, Iterable
from contextlib import ExitStack, suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from hal.pi.loop import describe
from hal.ports import Timer
from pi_controller.board.layout import load_layout
from pi_controller.core.controller import Controller
from pi_controller.core.game import dice_for
from pi_controller.runtime import service
from pi_controller.runtime.hardware import check_computer, hold_hardware, open_hardware
from pi_controller.settings import Settings
from pi_controller.store import data_folder, open_store

if TYPE_CHECKING:
    from hal.sim import Machine

_STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP")
_POLL_SECONDS = 0.005
# Loading the server competes for the interpreter, so the drivers get a head start.
_WEB_DELAY_SECONDS = 0.2
_WEB_RETRY_SECONDS = 5.0

_log = logging.getLogger(__name__)


class RealClock:
    """The clock and the loop for real time. Nothing happens outside its `run` and `wait` calls.

    An exception in a callback comes out of that call, where asyncio would log it and go on. Inside
    a `with` block, so does a signal to stop, as `KeyboardInterrupt`.
    """

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._tasks: list[asyncio.Task[None]] = []
        self._reason_to_stop: BaseException | None = None

    def __enter__(self) -> Self:
        for name in _STOP_SIGNALS:
            # Windows has only Ctrl-C, which raises by itself. `nohup` ignores SIGHUP.
            with suppress(AttributeError, NotImplementedError):
                number = getattr(signal, name)
                if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
                    self._loop.add_signal_handler(number, self._stop, KeyboardInterrupt())
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> float:
        return monotonic()

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return self._loop.call_at(when, self._guard, callback)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._guard, callback)

    def add_reader(self, descriptor: int, callback: Callable[[], object]) -> None:
        self._loop.add_reader(descriptor, self._guard, callback)

    def remove_reader(self, descriptor: int) -> None:
        self._loop.remove_reader(descriptor)

    def run_until(self, when: float) -> None:
        timer = None if when == math.inf else self._loop.call_at(when, self._loop.stop)
        self._loop.run_forever()
        if timer:
            timer.cancel()
        if reason := self._reason_to_stop:
            self._reason_to_stop = None
            raise reason

    def run_for(self, seconds: float) -> None:
        self.run_until(self.now() + seconds)

    def wait_for(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Runs until `condition()` is true, and says whether that was within `timeout` seconds."""
        end = self.now() + timeout
        while not condition():
            if self.now() >= end:
                return False
            self.run_for(_POLL_SECONDS)
        return True

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            with suppress(RuntimeError):  # A second signal has stopped the loop.
                self._loop.run_until_complete(asyncio.wait(self._tasks, timeout=3))
        self._loop.close()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                self._guard(task.result)

        self._tasks.append(self._loop.create_task(work))
        self._tasks[-1].add_done_callback(finished)

    def _guard(self, callback: Callable[[], object]) -> None:
        try:
            callback()
        except Exception as error:
            self._stop(error)

    def _stop(self, reason: BaseException) -> None:
        # A crash must not pass for a clean stop.
        if not isinstance(self._reason_to_stop, Exception):
            self._reason_to_stop = reason
        self._loop.stop()


def play(
    settings: Settings,
    *,
    seed: int | None = None,
    simulator: bool = False,
    ready: Callable[[str], object] | None = None,
    faults: Iterable[tuple[str, str]] = (),
) -> None:
    """Runs the game until a signal stops it. A crash is raised, once the board is dark.

    `ready` gets the web server's address. `faults` are reported as (kind, detail) at the start.
    The `simulator` is played through its page, so there a server that cannot listen is an error.
    It keeps games only if the settings name a data folder.
    """
    with ExitStack() as stack:
        if simulator:
            settings = _for_the_simulator(settings, stack)
        check_computer(settings)
        stack.enter_context(hold_hardware(settings))
        clock = stack.enter_context(RealClock())
        layout = load_layout(settings)
        machine = None
        if simulator:
            from pi_controller.simulation import machine_for

            machine = machine_for(settings, layout, clock, seed or 0)
        hardware = machine.boot() if machine else open_hardware(settings, layout, clock, seed or 0)
        store = open_store(data_folder(settings))
        controller = Controller(settings, layout, hardware, store, dice_for(settings, seed))
        stack.callback(controller.close)
        controller.start()
        for kind, detail in faults:
            controller.report_fault(kind, detail)
        service.notify("READY=1")
        service.feed_watchdog(clock)
        _log.info("The game is ready.")
        # A full collection over all that was imported would stall the lights for a frame or two.
        gc.freeze()
        if machine:
            clock._spawn(_serve(controller, machine, ready))
        elif settings.web.enabled:
            clock._spawn(_keep_serving(controller, ready))
        with suppress(KeyboardInterrupt):
            clock.run_until(math.inf)
        service.notify("STOPPING=1")


def _for_the_simulator(settings: Settings, stack: ExitStack) -> Settings:
    from tempfile import TemporaryDirectory

    data = settings.system.data or stack.enter_context(TemporaryDirectory(prefix="whacky-"))
    return replace(settings, system=replace(settings.system, hardware="simulated", data=data))


async def _serve(
    controller: Controller, machine: "Machine | None", ready: Callable[[str], object] | None
) -> None:
    server = await asyncio.to_thread(importlib.import_module, "pi_controller.web.server")
    await server.serve(controller, controller.settings.web, simulated=machine, ready=ready)


async def _keep_serving(controller: Controller, ready: Callable[[str], object] | None) -> None:
    def listening(address: str) -> None:
        gc.freeze()
        controller.clear_fault("web")
        _log.info("The pages are at %s", address)
        if ready:
            ready(address)

    await asyncio.sleep(_WEB_DELAY_SECONDS)
    while True:
        try:
            await _serve(controller, None, listening)
        except Exception as error:
            controller.report_fault("web", describe(error))
        await asyncio.sleep(_WEB_RETRY_SECONDS)
