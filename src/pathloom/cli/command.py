"""What a command is made of."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pathloom.core.options import Options

say = logging.getLogger("pathloom").info


@dataclass(frozen=True)
class Command:
    summary: str
    run: Callable[..., int | None]  # may return an exit status
    options: type[Options]
    arguments: dict[str, str]  # each one's help. A name may end in +, * or ?, as in argparse


def point_to_report(output: str) -> None:
    say(f"Open {Path(output) / 'report.html'}")
