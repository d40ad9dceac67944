"""Play on a simulated board in the browser, or run scenarios on it.

The controller is the one that runs on the Pi. Games are forgotten when the command ends.

examples:
  whacky sim --open                        play in your browser
  whacky sim --maze starter --mode solo    a short game against the computer
  whacky sim --config whacky.toml          try your own settings
  whacky sim --script my.scenario          check scenarios on a virtual clock, with no server
"""

import argparse
import errno
import threading
import webbrowser
from pathlib import Path

from pi_controller.core.checks import check_settings
from pi_controller.faults import CommandError
from pi_controller.games.registry import installed
from pi_controller.settings import SettingError, Settings, load_settings, with_setting

_OPTIONS = {"port": "web.port", "maze": "board.maze", "mode": "game.mode"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, metavar="N", help="the port (default: 8080; 0 takes any free one)")
    add("--config", type=Path, metavar="FILE", help="a settings file")
    add("--maze", metavar="MAZE", help="a built-in maze, such as starter, or a .maze file")
    add("--mode", type=str.lower, choices=installed().names, help="the mode to start in")
    add("--seed", type=int, metavar="N", help="makes the dice repeat from run to run")
    add("--open", action="store_true", help="open the page in a browser")
    add("--script", type=Path, nargs="+", metavar="FILE", help="run these scenarios instead")


def run(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    if not arguments.script:
        return _serve(settings, arguments.seed, open_browser=arguments.open)
    if arguments.seed is not None:
        raise CommandError('A scenario sets its own seed: write "seed N" at the top of its file.')
    from pi_controller.simulation.scenario import run_files

    return run_files(arguments.script, settings)


def _settings(arguments: argparse.Namespace) -> Settings:
    settings = load_settings(arguments.config, check_settings) if arguments.config else Settings()
    for option, key in _OPTIONS.items():
        if (value := getattr(arguments, option)) is None:
            continue
        try:
            settings = with_setting(settings, key, value)
            check_settings(settings)
        except SettingError as error:
            error.source = f"--{option}"
            error.message = error.message.removeprefix(f"{key}: ")
            raise
    return settings


def _serve(settings: Settings, seed: int | None, *, open_browser: bool) -> int:
    from pi_controller.runtime import live

    def ready(url: str) -> None:
        print(f"The simulated board is at {url}\nPress Ctrl-C to stop.", flush=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    # A real board's settings can be tried here without touching its saved games.
    settings = with_setting(settings, "system.data", "")
    try:
        live.play(settings, seed=seed, simulator=True, ready=ready)
    except OSError as error:
        raise CommandError(_cannot_listen(settings, error)) from None
    return 0


def _cannot_listen(settings: Settings, error: OSError) -> str:
    host, port = settings.web.host, settings.web.port
    another = 'Pick another with "--port N", or any free one with "--port 0".'
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is taken. {another}"
    if error.errno == errno.EACCES:
        return f"Port {port} is not open to this user. {another}"
    return f"Cannot serve on {host}: {error.strerror or error}. Check web.host in the settings."
