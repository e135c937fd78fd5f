"""A progress bar with the time left, for runs long enough to need one."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any


def progress_bar(stream: Iterator[Any], done: int, total: int, title: str = "Resampling") -> Iterable[Any]:
    from tqdm import tqdm

    return tqdm(
        stream,
        desc=title,
        initial=done,
        total=total,
        delay=2,
        mininterval=0.2 if sys.stderr.isatty() else 5,  # a log file wants few lines
        smoothing=0,
        leave=False,
        bar_format="{desc} {n_fmt}/{total_fmt} |{bar:24}| {elapsed} spent, {remaining} left",
    )
