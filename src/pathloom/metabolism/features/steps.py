"""Features of a pathway's own steps: reaction evidence and holes."""

import numpy as np

from pathloom.core.arrays import Flags, Floats
from pathloom.metabolism.evidence import Evidence, share
from pathloom.metabolism.features.base import (
    AGAINST,
    EITHER,
    FOR,
    built_in,
    of_found,
    of_missing,
    plausible,
)


@built_in(FOR)
def coverage(evidence: Evidence) -> Floats:
    """Share found of the steps that have an identifier."""
    return evidence.coverage


@built_in(FOR)
def share_found(evidence: Evidence) -> Floats:
    """Share of all steps found."""
    return evidence.completeness


@built_in(FOR)
def any_found(evidence: Evidence) -> Flags:
    """Any step found."""
    return evidence.found > 0


@built_in(FOR)
def all_found(evidence: Evidence) -> Flags:
    """Every step with an identifier found."""
    return (evidence.missing == 0) & (evidence.found > 0)


@built_in(FOR)
def enzymes_found(evidence: Evidence) -> Floats:
    """Different enzymes found (log)."""
    return np.log1p(evidence.enzymes)


@built_in(EITHER)
def length(evidence: Evidence) -> Floats:
    """Steps in the pathway (log)."""
    return np.log1p(evidence.layout.lengths)


@built_in(FOR)
def unique_found(evidence: Evidence) -> Floats:
    """Steps found that no other pathway has (log)."""
    return np.log1p(of_found(evidence, evidence.step_rivals == 0))


@built_in(FOR)
def specific_coverage(evidence: Evidence) -> Floats:
    """Share found, with shared enzymes counting less."""
    weights = 1 / (1 + evidence.step_rivals)
    found = of_found(evidence, weights)
    return share(found, found + of_missing(evidence, weights))


@built_in(FOR)
def best_specificity(evidence: Evidence) -> Floats:
    """How specific the most telling enzyme found is."""
    best = np.zeros(evidence.layout.size)
    found = evidence.step_found
    np.maximum.at(best, evidence.layout.pathway[found], 1 / (1 + evidence.rivals_among(plausible(evidence))[found]))
    return best


@built_in(FOR)
def key_found(evidence: Evidence) -> Floats:
    """Share of key steps found."""
    return share(of_found(evidence, evidence.layout.key), evidence.layout.total(evidence.layout.key))


@built_in(FOR)
def weak_share(evidence: Evidence) -> Floats:
    """Share of steps with weak evidence only."""
    return share(evidence.layout.total(evidence.step_weak), evidence.layout.lengths)


@built_in(EITHER)
def unnumbered_share(evidence: Evidence) -> Floats:
    """Share of steps that only a name could have shown."""
    return share(evidence.holes - evidence.missing, evidence.layout.lengths)


@built_in(EITHER)
def no_identifiers(evidence: Evidence) -> Flags:
    """No step has an identifier that could have been found."""
    return evidence.found + evidence.missing == 0


@built_in(AGAINST)
def steps_missing(evidence: Evidence) -> Floats:
    """Steps missing (log)."""
    return np.log1p(evidence.missing)


@built_in(AGAINST)
def unique_missing(evidence: Evidence) -> Floats:
    """Steps missing that no other pathway has (log)."""
    return np.log1p(of_missing(evidence, evidence.step_rivals == 0))


@built_in(AGAINST)
def key_missing(evidence: Evidence) -> Flags:
    """A key step is missing."""
    return of_missing(evidence, evidence.layout.key) > 0


@built_in(AGAINST)
def first_missing(evidence: Evidence) -> Flags:
    """The initial steps are missing."""
    return evidence.lacks_all(evidence.layout.first)


@built_in(AGAINST)
def last_missing(evidence: Evidence) -> Flags:
    """The final steps are missing."""
    return evidence.lacks_all(evidence.layout.last)


@built_in(AGAINST)
def holes_in_a_row(evidence: Evidence) -> Floats:
    """Holes that follow another hole, as a share of the steps."""
    layout, (earlier, later) = evidence.layout, evidence.layout.links
    both = evidence.step_missing[earlier] & evidence.step_missing[later]
    return np.minimum(share(np.bincount(layout.pathway[later], both, layout.size), layout.lengths), 1)
