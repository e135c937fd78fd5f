"""The `pathloom` command."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from pathloom.cli.commands import COMMANDS
from pathloom.cli.flags import add_flags
from pathloom.core.errors import InputError
from pathloom.core.version import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pathloom", description="Discover biological pathways from omics data.", epilog="Start with: pathloom demo"
    )
    parser.add_argument("--version", action="version", version=f"pathloom {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, command in COMMANDS.items():
        usage = " ".join([f"pathloom {name}", *map(str.upper, command.arguments), "[options]"])
        subparser = commands.add_parser(
            name,
            help=command.summary,
            description=f"{command.summary}.",
            usage=usage,
            prog=f"pathloom {name}",
            allow_abbrev=False,
        )
        for argument, text in command.arguments.items():
            subparser.add_argument(
                argument, metavar=argument.upper(), help=text, nargs="?" if argument == "file" else None
            )
        if "file" in command.arguments:
            subparser.add_argument("-o", "--output", metavar="FILE", help="Another way to give FILE")
        add_flags(subparser, command.options)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    given = vars(parser.parse_args(arguments))
    name = given.pop("command")
    if name is None:
        parser.print_help()
        return 0
    if "file" in given:
        given["file"] = given.pop("output") or given["file"] or parser.error("export needs the FILE to write")
    logger, handler = logging.getLogger("pathloom"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        COMMANDS[name].run(**given)
    except InputError as error:
        print(f"pathloom: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        advice = " Run the same command again to go on from here." if name == "learn" else ""
        print(f"\nStopped.{advice}", file=sys.stderr, flush=True)
        os._exit(130)  # a normal exit would wait for the kernels that other threads are in
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
    return 0
