"""tilestep new"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.cli import common
from engine.project.quoting import command_line
from engine.project.starter import create_project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(arguments: Namespace) -> int:
    create_project(arguments.folder)
    common.say(f"Made a game in {arguments.folder}. Next:")
    for line in (command_line("cd", arguments.folder), "tilestep play", "pytest"):
        common.say(f"  {line}")
    return common.FINE
