"""The ways in which a table says yes and no."""

from functools import lru_cache

from pathloom.core.names import fold
from pathloom.formats.numbers import lone_number

WORDS = dict.fromkeys(("true", "t", "yes", "y", "present"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "absent"), False
)


@lru_cache
def truth(cell: str) -> bool | None:
    """Return None for a cell that says neither."""
    word = fold(cell).rstrip(".")
    return WORDS.get(word, {1.0: True, 0.0: False}.get(lone_number(word)))
