"""The two questions that every learner asks of the data, whichever model holds it, and the rules on edges."""

import math
from typing import NamedTuple

from pathloom.bayes.kernels import counting, gaussian
from pathloom.bayes.kernels.counting import Counts
from pathloom.bayes.kernels.gaussian import Gaussian
from pathloom.core.arrays import Flags, Floats
from pathloom.core.jit import by_model, inlined

Model = Gaussian | Counts

score_family = by_model({Gaussian: gaussian.score_family, Counts: counting.score_family})
find_additions = by_model({Gaussian: gaussian.find_additions, Counts: counting.find_additions})


class Rules(NamedTuple):
    """What an arrow costs before the data speak, in units of log-likelihood."""

    tier: Floats  # NaN for none
    may_be_parent: Flags
    may_be_child: Flags
    log_odds: Floats  # [child, parent]: NaN if unstated, -inf if forbidden, inf if required; or empty
    edge_cost: float  # of an edge with no stated odds
    least_cost: Floats  # the lowest cost among each child's possible parents
    scarcity: Floats  # 1 for a complete variable, more the more of it was imputed
    doubt: float  # how fast the cost rises with scarcity
    max_parents: int


@inlined
def is_required(rules: Rules, parent: int, child: int) -> bool:
    return len(rules.log_odds) > 0 and rules.log_odds[child, parent] == math.inf


@inlined
def arrow_cost(rules: Rules, parent: int, child: int) -> float:
    """Infinite for a forbidden arrow, and 0 for a required one, which no search ever weighs."""
    if is_required(rules, parent, child):
        return 0.0
    if rules.tier[parent] > rules.tier[child] or not (rules.may_be_parent[parent] and rules.may_be_child[child]):
        return math.inf
    cost = rules.edge_cost
    if len(rules.log_odds) and not math.isnan(rules.log_odds[child, parent]):
        cost = -rules.log_odds[child, parent]
    return cost + rules.doubt * (rules.scarcity[parent] * rules.scarcity[child] - 1)
