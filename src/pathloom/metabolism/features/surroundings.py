"""Features of a pathway among others: variants, connectivity, class, and PathoLogic's verdicts."""

import numpy as np

from pathloom.core.arrays import Flags, Floats
from pathloom.metabolism import rules
from pathloom.metabolism.evidence import Evidence, share
from pathloom.metabolism.features.base import (
    AGAINST,
    EITHER,
    FOR,
    built_in,
    mean_of_others,
    plausible,
)


@built_in(EITHER)
def variant_count(evidence: Evidence) -> Floats:
    """Other variants that the organism could have (log)."""
    variants, possible = evidence.layout.variants, plausible(evidence)
    return np.log1p(np.bincount(variants, possible)[variants] - possible)


@built_in(AGAINST)
def behind_best_variant(evidence: Evidence) -> Floats:
    """How much more of the best variant is found."""
    variants = evidence.layout.variants
    best = np.zeros(len(variants))
    np.maximum.at(best, variants, evidence.coverage * plausible(evidence))
    return np.maximum(best[variants] - evidence.coverage, 0)


@built_in(AGAINST)
def within_variant(evidence: Evidence) -> Flags:
    """A variant has the same evidence and more."""
    return rules.Round(evidence, plausible(evidence)).within_variant


@built_in(AGAINST)
def explained_elsewhere(evidence: Evidence) -> Floats:
    """Share of the evidence that a more complete pathway explains."""
    one, other, _ = evidence.layout.overlaps
    better = plausible(evidence)[other] & (evidence.completeness[other] > evidence.completeness[one])
    most = np.zeros(evidence.layout.size)
    np.maximum.at(most, one[better], evidence.shared[better])
    return share(most, evidence.enzymes)


@built_in(AGAINST)
def complete_rivals(evidence: Evidence) -> Floats:
    """Other pathways, at least as complete, that have all of its evidence (log)."""
    one, other, _ = evidence.layout.overlaps
    covers = (evidence.shared == evidence.enzymes[one]) & (evidence.shared > 0) & plausible(evidence)[other]
    return np.log1p(
        np.bincount(one, covers & (evidence.coverage[other] >= evidence.coverage[one]), evidence.layout.size)
    )


@built_in(EITHER)
def later_variant(evidence: Evidence) -> Flags:
    """Numbered as a later variant (II, III, ...)."""
    return evidence.layout.where("name", r"(?-i: (?!I\b)[IVX]+\b)")


def _connected(evidence: Evidence, ends: Flags, side: int) -> Floats:
    """Return the share of these steps whose compound, on that side, a found step has on its other side."""
    layout = evidence.layout
    served = (evidence.step_found.astype(float) @ layout.compounds[1 - side]) > 0
    return share(layout.total(ends & (layout.compounds[side] @ served.astype(float) > 0)), layout.total(ends))


@built_in(FOR)
def inputs_made(evidence: Evidence) -> Floats:
    """Other pathways make its inputs."""
    return _connected(evidence, evidence.layout.first, 0)


@built_in(FOR)
def outputs_used(evidence: Evidence) -> Floats:
    """Other pathways use its outputs, so they are no dead ends."""
    return _connected(evidence, evidence.layout.last, 1)


@built_in(FOR)
def class_coverage(evidence: Evidence) -> Floats:
    """How much is found of other pathways of its class."""
    return mean_of_others(evidence.layout.families, evidence.coverage, plausible(evidence))


@built_in(FOR)
def neighbour_coverage(evidence: Evidence) -> Floats:
    """How much is found of the steps, in other pathways, that touch its compounds."""
    layout = evidence.layout
    found, missing = (layout.neighbours @ flags.astype(float) for flags in (evidence.step_found, evidence.step_missing))
    return found / (found + missing + 0.5)


@built_in(EITHER)
def neighbours(evidence: Evidence) -> Floats:
    """How tightly it is linked to other pathways (log)."""
    return np.log1p(evidence.layout.neighbours.sum(axis=1))


@built_in(EITHER)
def in_superpathway(evidence: Evidence) -> Flags:
    """Part of a superpathway."""
    return evidence.layout.in_superpathway


@built_in(EITHER)
def building_blocks(evidence: Evidence) -> Flags:
    """It makes amino acids, nucleotides, lipids or cofactors."""
    layout = evidence.layout
    return layout.where("classes", "biosynthesis") & layout.where("classes", "amino acid|nucleotide|lipid|cofactor")


@built_in(EITHER)
def biosynthesis(evidence: Evidence) -> Flags:
    """A biosynthetic pathway."""
    return evidence.layout.where("classes", "biosynthesis")


@built_in(EITHER)
def degradation(evidence: Evidence) -> Flags:
    """A degradative pathway."""
    return evidence.layout.where("classes", "degradation")


@built_in(EITHER)
def energy(evidence: Evidence) -> Flags:
    """A pathway of energy metabolism."""
    return evidence.layout.where("classes", "energy")


@built_in(EITHER)
def specialised(evidence: Evidence) -> Flags:
    """A pathway of specialised metabolism."""
    return evidence.layout.where("classes", "secondary|specialised")


@built_in(FOR)
def kept_by_rules(evidence: Evidence) -> Flags:
    """PathoLogic's rules keep it."""
    return rules.apply_rules(evidence, rules.WITH_TAXONOMY).present


@built_in(FOR)
def mostly_present(evidence: Evidence) -> Flags:
    """PathoLogic's test 'mostly present' holds."""
    return rules.mostly_present.test(rules.Round(evidence, plausible(evidence)))


@built_in(AGAINST)
def mostly_absent(evidence: Evidence) -> Flags:
    """PathoLogic's test 'mostly absent' holds."""
    return rules.mostly_absent.test(rules.Round(evidence, plausible(evidence)))
