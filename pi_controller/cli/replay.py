"""Checks game records against the rules, and shows where each one ends.

The exit status is 0 if all are legal, and 1 if not. docs/formats.md describes records.

examples:
  whacky replay evening.game
  whacky replay --json games/*.game      one line of JSON for each file
"""

import argparse
import json
import sys

from engine.replay import replay
from engine.text import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a record of either game")


def run(arguments: argparse.Namespace) -> int:
    status = 0
    for path in arguments.files:
        try:
            summary, description = replay(path)
        except InputError as error:
            status = 1
            if arguments.json:
                print(json.dumps({"error": {"line": error.line, "message": error.message}}))
            else:
                print(error, file=sys.stderr)
        else:
            print(json.dumps(summary) if arguments.json else f"{path}\n{description}", flush=True)
    return status
