"""PathoLogic's iterative keep and delete tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pathloom.core.arrays import Flags
from pathloom.metabolism.evidence import Evidence

NO_EVIDENCE, UNDECIDED = "no step found", "no test applied"


@dataclass
class Round:
    """What a rule sees: the evidence, and the pathways that are not deleted yet."""

    evidence: Evidence
    standing: Flags

    @cached_property
    def has_unique_step(self) -> Flags:
        evidence = self.evidence
        alone = evidence.rivals_among(self.standing & evidence.layout.rivals) == 0
        return evidence.layout.total(evidence.step_found & alone) > 0

    @cached_property
    def _within(self) -> Flags:
        """For each overlapping pair, whether a standing rival has all of the pathway's evidence."""
        one, other, _ = self.evidence.layout.overlaps
        return self.standing[other] & (self.evidence.shared == self.evidence.enzymes[one])

    @cached_property
    def within_another(self) -> Flags:
        return self.evidence.any_rival(self._within)

    @cached_property
    def within_variant(self) -> Flags:
        """The evidence is a proper subset of a variant's."""
        layout, enzymes = self.evidence.layout, self.evidence.enzymes
        one, other, _ = layout.overlaps
        variants = layout.variants[one] == layout.variants[other]
        return self.evidence.any_rival(self._within & variants & (enzymes[other] > enzymes[one]))

    @cached_property
    def only_extends_another(self) -> Flags:
        """The pathway holds all of a complete one, and has no evidence beyond it."""
        evidence = self.evidence
        other = evidence.layout.overlaps[1]
        whole = evidence.shared == evidence.layout.enzyme_counts[other]
        return evidence.any_rival(self._within & whole) & (evidence.holes > 0)


class Rule(NamedTuple):
    name: str
    keeps: bool
    test: Callable[[Round], Flags]


def keep(test: Callable[[Round], Flags]) -> Rule:
    """Make a keep rule of a function that flags pathways. It is named after the function."""
    return Rule(test.__name__.replace("_", " "), True, test)


def delete(test: Callable[[Round], Flags]) -> Rule:
    """Make a delete rule of a function that flags pathways. It is named after the function."""
    return keep(test)._replace(keeps=False)


@keep
def unique_step_found(now: Round) -> Flags:
    return now.has_unique_step


@keep
def mostly_present(now: Round) -> Flags:
    found, holes = now.evidence.found, now.evidence.holes
    return (holes <= 1) & (found > holes) & ~now.within_variant & ~now.only_extends_another


@keep
def evidence_of_its_own(now: Round) -> Flags:
    return ~now.within_another & ~now.evidence.lacks_all(now.evidence.layout.key)


@delete
def mostly_absent(now: Round) -> Flags:
    return (now.evidence.found <= 1) & (now.evidence.holes > 1) & ~now.has_unique_step


@delete
def biosynthesis_lacks_final_steps(now: Round) -> Flags:
    layout = now.evidence.layout
    return layout.where("classes", "biosynthesis") & now.evidence.lacks_all(layout.last)


@delete
def degradation_lacks_initial_steps(now: Round) -> Flags:
    layout = now.evidence.layout
    return layout.where("classes", "degradation") & now.evidence.lacks_all(layout.first)


@delete
def all_key_steps_missing(now: Round) -> Flags:
    return now.evidence.lacks_all(now.evidence.layout.key)


@delete
def a_variant_has_more_evidence(now: Round) -> Flags:
    return now.within_variant


@delete
def outside_taxonomic_range(now: Round) -> Flags:
    return now.evidence.out_of_range


TESTS = (
    unique_step_found,
    mostly_present,
    evidence_of_its_own,
    mostly_absent,
    biosynthesis_lacks_final_steps,
    degradation_lacks_initial_steps,
    all_key_steps_missing,
    a_variant_has_more_evidence,
)
WITH_TAXONOMY = (outside_taxonomic_range, *TESTS)


class Verdicts(NamedTuple):
    present: Flags
    rule: np.ndarray  # the name of the one that decided


def apply_rules(evidence: Evidence, rules: Sequence[Rule]) -> Verdicts:
    """Apply the rules in order until none moves a pathway. What is still undecided is kept."""
    standing = evidence.found > 0
    undecided, deciding = standing.copy(), np.array([NO_EVIDENCE, UNDECIDED], object)[standing.astype(int)]
    while True:
        before, now = undecided.sum(), Round(evidence, standing)
        for rule in rules:
            moved = undecided & rule.test(now)
            deciding[moved] = rule.name
            undecided &= ~moved
            if not rule.keeps:
                standing = standing & ~moved
        if undecided.sum() == before:
            return Verdicts(standing, deciding)
