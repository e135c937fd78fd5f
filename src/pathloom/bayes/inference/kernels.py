"""Message passing on a junction tree whose tables hold only the entries that can occur."""

from typing import NamedTuple

import numpy as np

from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.jit import helper, inlined, kernel


class Tree(NamedTuple):
    """Cliques are numbered parents first. Each array of starts has one entry past the end."""

    parent: Ints  # -1 for a root
    starts: Ints  # of each clique in `prior` and `to_separator`
    prior: Floats  # calibrated, so that without findings there is nothing to do
    to_separator: Ints  # each entry's place in the separator from the clique's parent
    parent_starts: Ints
    from_parent: Ints  # the same, for each entry of that parent
    separator_starts: Ints
    prior_separators: Floats
    home: Ints  # each variable's smallest clique
    state_starts: Ints
    states: Ints  # the variable's state in each entry of its home
    marginal_starts: Ints


class Beliefs(NamedTuple):
    cliques: Floats
    separators: Floats
    message: Floats  # scratch
    touched: Flags  # scratch


@inlined
def _pass(
    source: Floats, source_places: Ints, separator: Floats, message: Floats, target: Floats, target_places: Ints
) -> bool:
    """Hugin's update. Each message is scaled to sum to 1, so that improbable findings cannot underflow."""
    for place in range(len(separator)):
        message[place] = 0.0
    for entry in range(len(source)):
        message[source_places[entry]] += source[entry]
    total = 0.0
    for place in range(len(separator)):
        total += message[place]
    if total == 0:
        return False
    for place in range(len(separator)):
        new = message[place] / total
        message[place], separator[place] = new / separator[place] if separator[place] else 0.0, new
    for entry in range(len(target)):
        target[entry] *= message[target_places[entry]]
    return True


@helper
def _send(tree: Tree, beliefs: Beliefs, clique: int, upward: bool) -> bool:
    above = tree.parent[clique]
    own, theirs = (
        beliefs.cliques[tree.starts[clique] : tree.starts[clique + 1]],
        beliefs.cliques[tree.starts[above] : tree.starts[above + 1]],
    )
    own_places, their_places = tree.to_separator[tree.starts[clique] :], tree.from_parent[tree.parent_starts[clique] :]
    separator = beliefs.separators[tree.separator_starts[clique] : tree.separator_starts[clique + 1]]
    if upward:
        return _pass(own, own_places, separator, beliefs.message, theirs, their_places)
    return _pass(theirs, their_places, separator, beliefs.message, own, own_places)


@helper
def _propagate(tree: Tree, beliefs: Beliefs, findings: Ints) -> bool:
    """`findings` holds each variable's state, or -1. Return False if they cannot occur together."""
    for entry in range(len(tree.prior)):
        beliefs.cliques[entry] = tree.prior[entry]
    for place in range(len(tree.prior_separators)):
        beliefs.separators[place] = tree.prior_separators[place]
    touched = beliefs.touched
    for clique in range(len(touched)):
        touched[clique] = False
    for variable in range(len(findings)):
        if findings[variable] >= 0:
            home, states = tree.home[variable], tree.states[tree.state_starts[variable] :]
            table, touched[home] = beliefs.cliques[tree.starts[home] : tree.starts[home + 1]], True
            for entry in range(len(table)):
                table[entry] *= states[entry] == findings[variable]
    for step in range(2 * len(touched)):  # inward from the leaves, then outward
        upward = step < len(touched)
        clique = len(touched) - 1 - step if upward else step - len(touched)
        above = tree.parent[clique]
        if above >= 0 and touched[clique if upward else above]:
            touched[above] = touched[clique] = True
            if not _send(tree, beliefs, clique, upward):
                return False
        if upward and above >= 0 and touched[clique]:
            touched[above] = _rescale(beliefs.cliques[tree.starts[above] : tree.starts[above + 1]])
            if not touched[above]:
                return False
        elif (
            upward and touched[clique] and not _rescale(beliefs.cliques[tree.starts[clique] : tree.starts[clique + 1]])
        ):
            return False
    return True


@inlined
def _rescale(table: Floats) -> bool:
    total = 0.0
    for value in table:
        total += value
    for entry in range(len(table) if total else 0):
        table[entry] /= total
    return total > 0


@kernel
def marginals(tree: Tree, beliefs: Beliefs, findings: Ints, result: Floats) -> bool:
    if not _propagate(tree, beliefs, findings):
        return False
    for variable, home in enumerate(tree.home):
        own, states = (
            result[tree.marginal_starts[variable] : tree.marginal_starts[variable + 1]],
            tree.states[tree.state_starts[variable] :],
        )
        for entry, value in enumerate(beliefs.cliques[tree.starts[home] : tree.starts[home + 1]]):
            own[states[entry]] += value
        _rescale(own)
    return True


@kernel
def expected_counts(tree: Tree, beliefs: Beliefs, rows: Ints, weights: Floats, totals: Floats) -> None:
    """Add up each row's posterior over every clique."""
    for row in range(len(rows)):
        if _propagate(tree, beliefs, rows[row]):
            for clique in range(len(tree.parent)):
                _rescale(beliefs.cliques[tree.starts[clique] : tree.starts[clique + 1]])
            for entry in range(len(totals)):
                totals[entry] += weights[row] * beliefs.cliques[np.uint64(entry)]
