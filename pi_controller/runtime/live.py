"""Runs the synchronous core in real time, with the web server beside it."""

import asyncio
import gc
import importlib
import logging
import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hal.pi.loop import describe
from hal.pi.real_clock import RealClock
from pi_controller.board.layout import load_layout
from pi_controller.core.controller import Controller
from pi_controller.core.game import dice_for
from pi_controller.runtime import service
from pi_controller.runtime.hardware import check_computer, hold_hardware, open_hardware
from pi_controller.settings import Settings
from pi_controller.store import data_folder, open_store

if TYPE_CHECKING:
    from hal.sim import Machine

# Loading the server competes for the interpreter, so the drivers get a head start.
_WEB_DELAY_SECONDS = 0.2
_WEB_RETRY_SECONDS = 5.0

_log = logging.getLogger(__name__)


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
        notes = None if simulator else data_folder(Settings()) / "folders"
        store = open_store(data_folder(settings), notes=notes)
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
            clock.spawn(_serve(controller, machine, ready))
        elif settings.web.enabled:
            clock.spawn(_keep_serving(controller, ready))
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
