"""A progress bar with the time left, for runs long enough to need one."""

import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import Any

# Told the title, the count done and the total, in place of the bar.
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def progress_bar(stream: Iterator[Any], done: int, total: int, title: str = "Resampling") -> Iterator[Any]:
    if tell := listener.get():
        tell(title, done, total)
        for count, item in enumerate(stream, done + 1):
            yield item
            tell(title, count, total)  # only now has it been stored
        return
    from tqdm import tqdm

    # The first item waits for compiling, which says nothing of the time that is left.
    yield from islice(stream, 1)
    yield from tqdm(
        stream,
        desc=title,
        initial=done + 1,
        total=total,
        delay=2,
        mininterval=0.2 if sys.stderr.isatty() else 5,  # a log file wants few lines
        smoothing=0,
        leave=False,
        bar_format="{desc} {n_fmt}/{total_fmt} |{bar:24}| {remaining} left",
    )
