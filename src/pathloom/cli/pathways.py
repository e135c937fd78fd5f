"""The commands for pathways in genomes."""

from pathloom.cli.command import Command

COMMANDS: dict[str, Command] = {}
