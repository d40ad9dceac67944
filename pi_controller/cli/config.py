"""Print every setting with its comment, as a settings file.

examples:
  whacky config > whacky.toml           start a settings file
  whacky config --config whacky.toml    check one, and see it with the defaults filled in
"""

import argparse

from pi_controller.cli._options import add_config_option, check_not_cut_short, settings_from
from pi_controller.settings import format_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)


def run(arguments: argparse.Namespace) -> int:
    check_not_cut_short(arguments)
    print(format_settings(settings_from(arguments)), end="")
    return 0
