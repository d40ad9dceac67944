"""Lists everything that a program may rely on, a line each.

At a release, keep the list: `python -m tests.public.interface > tests/public/VERSION.txt`.
"""

import argparse
import ast
import asyncio
import importlib
import inspect
import pkgutil
import re
from contextlib import suppress
from importlib.metadata import metadata
from typing import Literal, get_args, get_origin
from unittest import mock

import msgspec
from aiohttp import web

from pi_controller import cli, commands, status
from pi_controller.settings import Settings
from pi_controller.simulation import Simulation
from pi_controller.web.server import serve

PUBLIC = (
    *("engine", "hal.ports", "hal.sim", "hal.link"),
    *(f"pi_controller.{name}" for name in ("simulation", "settings", "commands", "status")),
    *("pi_controller.pytest_plugin", "pi_controller.games.api"),
)


def interface():
    with Simulation({"web.port": 0}) as sim:
        lines = [
            *(line for module in _modules() for line in _names(module)),
            *_members("Simulation.controller", type(sim.controller)),
            *(f"Simulation.{name}" for name in dir(sim) if name[0] != "_"),
            *(f"key {key}" for key in sim.keys() if not re.search(r"\d", key)),  # noqa: SIM118
            *(f"route {path}" for path in asyncio.run(_routes(sim)) if "/static/" not in path),
        ]
    lines += _flags()
    lines += _shape("setting", msgspec.inspect.type_info(Settings))
    lines += _shape("status", msgspec.inspect.type_info(status.Status))
    for command in msgspec.inspect.type_info(commands.Command).types:
        lines += _shape(f"command {command.tag}", command)
    lines += (f"extra {name}" for name in metadata("whacky").get_all("Provides-Extra"))
    return sorted(set(lines))


def _modules():
    for name in PUBLIC:
        with suppress(ModuleNotFoundError):
            yield (module := importlib.import_module(name))
            for inner in pkgutil.walk_packages(getattr(module, "__path__", []), f"{name}."):
                if "._" not in inner.name:
                    yield importlib.import_module(inner.name)


def _names(module):
    """What the module defines or exports by name, and not what it merely uses."""
    names = set(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        names |= {getattr(target, "id", getattr(target, "name", "_")) for target in targets}
        if isinstance(node, ast.ImportFrom):
            names |= {alias.name for alias in node.names if alias.asname == alias.name}
    for name in (name for name in names if name[0] != "_"):
        path, value = f"{module.__name__}.{name}", getattr(module, name)
        yield from _callable(path, value)
        if get_origin(value) is Literal:
            yield from (f"{path} is {choice}" for choice in get_args(value))
        elif inspect.isclass(value) and value.__module__ != "builtins":
            yield from _members(path, value)


def _members(path, kind):
    ours = (base for base in kind.__mro__ if re.match("engine|hal|pi_controller", base.__module__))
    for base in ours:
        for name in (*vars(base), *inspect.get_annotations(base)):
            if name[0] != "_":
                yield from _callable(f"{path}.{name}", getattr(kind, name, None))


def _callable(path, value):
    """A line for each way to call it, so that an added option keeps every earlier line true."""
    yield path
    if not (inspect.isfunction(value) or inspect.ismethod(value) or inspect.isclass(value)):
        return
    with suppress(ValueError):  # A built-in has no signature.
        parameters = inspect.signature(value).parameters.values()
        named = [each for each in parameters if "VAR" not in each.kind.name]
        yield f"{path} needs ({', '.join(p.name for p in named if p.default is p.empty)})"
        for place, each in enumerate(parameters):
            by_place = "" if each.kind is each.KEYWORD_ONLY else f" at {place}"
            yield from [f"{path} takes {each.name}{by_place}"] * (each.name != "self")


def _shape(path, kind):
    kind = getattr(kind, "type", kind)
    yield path
    for field in getattr(kind, "fields", ()):
        yield from _shape(f"{path}.{field.name}", field.type)
    inner = (*getattr(kind, "types", ()), *getattr(kind, "item_types", ()))
    for each in (*inner, getattr(kind, "item_type", None)):
        yield from _shape(path, each) if each else ()
    # Modes are no fixed list, and `ModeName` holds the released ones.
    if not path.endswith(".mode"):
        yield from (f"{path} is {choice}" for choice in getattr(kind, "values", ()))


def _flags():
    for command in cli._COMMANDS:
        parser = argparse.ArgumentParser()
        importlib.import_module(f"{cli.__name__}.{command}").configure(parser)
        for action in parser._actions:
            for flag in action.option_strings or [action.dest]:
                yield f"whacky {command} {flag}"
                yield from (f"whacky {command} {flag} {each}" for each in action.choices or ())


async def _routes(sim):
    with mock.patch.object(web, "AppRunner", side_effect=InterruptedError) as runner:
        with suppress(InterruptedError):
            await serve(sim.controller, sim.settings.web, simulated=sim.machine)
        return [resource.canonical for resource in runner.call_args.args[0].router.resources()]


if __name__ == "__main__":
    print(*interface(), sep="\n")
