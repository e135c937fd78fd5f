"""A catalog of reference pathways, whatever its source."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pathloom.core.lineage import Taxonomy


class Step(NamedTuple):
    reaction: str
    ecs: tuple[str, ...] = ()  # any one of them will do
    names: tuple[str, ...] = ()
    key: bool = False
    spontaneous: bool = False
    predecessors: tuple[str, ...] = ()
    substrates: tuple[str, ...] = ()
    products: tuple[str, ...] = ()
    go: tuple[str, ...] = ()


class Logic(NamedTuple):
    """And/or logic over KO ids. `all` needs each part, `any` one, and `optional` none."""

    operator: Literal["all", "any", "optional"]
    parts: tuple["Logic | str", ...]


class Pathway(NamedTuple):
    id: str
    name: str
    steps: tuple[Step, ...]
    classes: tuple[str, ...] = ()  # the broadest first
    range: tuple[str, ...] = ()  # NCBI ids
    variant_of: str = ""
    superpathway: bool = False
    same_as: tuple[str, ...] = ()  # other catalogs' ids, whose labels count for this pathway
    logic: Logic | None = None  # one part a step


@dataclass(frozen=True)
class Catalog:
    name: str
    kind: Literal["core", "kegg", "metacyc"]
    pathways: list[Pathway]
    taxa: Taxonomy = field(default_factory=Taxonomy)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Enzymes:
    """What is known of EC numbers, apart from any pathway."""

    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    transfers: dict[str, tuple[str, ...]] = field(default_factory=dict)  # from a former number to today's
    go: dict[str, tuple[str, ...]] = field(default_factory=dict)  # from a GO term to EC numbers

    def __or__(self, other: "Enzymes") -> "Enzymes":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Enzymes(
            *({key: tuple(dict.fromkeys(a.get(key, ()) + b.get(key, ()))) for key in a | b} for a, b in pairs)
        )

    def current(self, ec: str) -> list[str]:
        """Return every number that this one has been transferred to, directly or in turn."""
        chain = [ec]
        for number in chain:
            chain += [later for later in self.transfers.get(number, ()) if later not in chain]
        return chain[1:]


def in_order(steps: list[Step]) -> tuple[Step, ...]:
    """Put each step after its predecessors. A cycle is opened at its first listed step."""
    waiting, placed = {step.reaction: step for step in steps}, []
    while waiting:
        ready = (step for step in waiting.values() if not any(name in waiting for name in step.predecessors))
        placed.append(waiting.pop(next(ready, next(iter(waiting.values()))).reaction))
    return tuple(placed)
