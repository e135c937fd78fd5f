"""The score-based learners: order search, hill climbing and Sparse Candidate."""

import copy
import graphlib
import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pathloom.bayes import models
from pathloom.bayes.kernels.ancestors import Ancestry
from pathloom.bayes.kernels.climb import Climber, climb
from pathloom.bayes.kernels.families import IMPROVEMENT, Dag, Families, restrict
from pathloom.bayes.kernels.local import Model, Rules
from pathloom.bayes.kernels.order import Ordering, sweep
from pathloom.bayes.knowledge import Constraints
from pathloom.bayes.pattern import arrows_of, dag_of, empty_dag
from pathloom.bayes.settings import Settings
from pathloom.core.arrays import Floats, Ints
from pathloom.core.parallel import Workers

PATIENCE = 2  # a slide ends once it has lost this many edges' cost
SETTLED = 1 / 40  # sweeps end once they gain less than this many edges' cost for each variable
CHAINS = 4  # restarts run in this many chains, whatever the number of cores


@dataclass(frozen=True)
class Problem:
    model: Model
    rules: Rules
    constraints: Constraints
    unit: float  # about what one edge costs, in units of the score

    @property
    def count(self) -> int:
        return len(self.rules.tier)

    def cache(self, floor: float = 0.0, candidates: Ints | None = None) -> Families:
        if candidates is None:
            candidates = np.flatnonzero(self.rules.may_be_parent).astype(np.int32)[None]
        widest = candidates.shape[1] + self.rules.max_parents + 1
        slots = 1 << min(int(self.count * 128).bit_length(), 22)
        ring = 1 << min(int(max(self.count, 8) * 16 * min(widest, 128)).bit_length(), 23)
        return Families(
            candidates, floor, np.zeros(slots, np.uint64), np.empty(slots), np.empty(slots, np.int64),
            np.empty(slots, np.int32), np.zeros(1, np.int64), np.empty(ring, np.int32), np.empty(ring),
        )  # fmt: skip

    def dag(self, source: Ints | None = None, target: Ints | None = None) -> Dag:
        """Return the given arrows as a DAG; without any, the required ones."""
        if source is None or target is None:
            source, target = self.constraints.required.T
        return dag_of(self.count, source, target, self.rules.max_parents)

    def rank_candidates(self, dag: Dag, children: Ints, floor: float, candidates: Ints) -> Floats:
        """Fill the children's rows of `candidates`, and return what each candidate gains."""
        everyone, gains = np.flatnonzero(self.rules.may_be_parent).astype(np.int32), np.empty(candidates.shape)
        scratch = np.empty(self.count, np.int32), np.empty(self.count)
        restrict(self.model, self.rules, dag, everyone, children, floor, candidates, *scratch, gains)
        return gains


Search = Callable[[Problem, Settings, int, np.random.Generator], Dag]


def best_dag(problem: Problem, settings: Settings, random: np.random.Generator, workers: Workers) -> Dag:
    search = SEARCHES[settings.method]
    if not settings.restarts:
        return search(problem, settings, 0, random)
    shares = [len(part) for part in np.array_split(range(settings.restarts + 1), CHAINS) if len(part)]
    # The first chain repeats the plain search, so more effort never gives a worse score.
    chains = list(zip(shares, [random, *random.spawn(len(shares) - 1)], strict=True))
    return max(workers.map(partial(_run_chain, search, problem, settings), chains), key=lambda dag: dag.scores.sum())


def _run_chain(search: Search, problem: Problem, settings: Settings, chain: tuple[int, np.random.Generator]) -> Dag:
    own = replace(problem, model=models.for_another_thread(problem.model))
    return search(own, settings, chain[0] - 1, chain[1])


def search_orders(problem: Problem, settings: Settings, restarts: int, random: np.random.Generator) -> Dag:
    cache = problem.cache()
    order, best = _settle(problem, cache, random.permutation(problem.count), random)
    for _ in range(restarts):
        shaken, dag = _settle(problem, cache, _shaken(order, random), random)
        if dag.scores.sum() > best.scores.sum():
            order, best = shaken, dag
    return best


def _shaken(order: Ints, random: np.random.Generator) -> Ints:
    places = random.choice(len(order), min(len(order), 2 + int(math.sqrt(len(order)))), replace=False)
    shaken = order.copy()
    shaken[places] = order[random.permutation(places)]
    return shaken


def _settle(problem: Problem, cache: Families, order: Ints, random: np.random.Generator) -> tuple[Ints, Dag]:
    count, width = problem.count, problem.rules.max_parents + 1
    order = _lawful_order(problem, order).astype(np.int32)
    state = Ordering(
        order, np.argsort(order).astype(np.int32), problem.dag(), np.zeros((count, count), bool),
        np.zeros(count + 1, np.int64), np.zeros(width, np.int32), np.zeros(width, np.int32),
    )  # fmt: skip
    # Only possible parents need to move, once everything else stands last.
    movable = np.flatnonzero(problem.rules.may_be_parent).astype(np.int32)
    score, idle = -math.inf, 0
    while idle < 1 + 16 // count:  # a tiny network can afford more drifting over plateaus
        movers, leftward = random.permutation(movable), random.random(len(movable)) < 0.5
        sweep(problem.model, problem.rules, cache, state, movers, leftward, PATIENCE * problem.unit)
        previous, score = score, state.dag.scores.sum()
        idle = 0 if score > previous + SETTLED * count * problem.unit else idle + 1
    return state.order, state.dag


def _lawful_order(problem: Problem, order: Ints) -> Ints:
    """Rearrange an order so that roots come first, tiers follow each other, and required arrows point forward."""
    rules = problem.rules
    tiered = ~np.isnan(rules.tier[order])
    order = order.copy()
    order[tiered] = order[tiered][np.argsort(rules.tier[order[tiered]], kind="stable")]
    order = order[np.argsort(rules.may_be_child[order] * (2 - rules.may_be_parent[order]), kind="stable")]
    return _topological(order, problem.constraints.required)


def _topological(order: Ints, arrows: Ints) -> Ints:
    """Return the order nearest to the given one in which these arrows point forward."""
    if not len(arrows):
        return order
    sorter = graphlib.TopologicalSorter[int](dict.fromkeys(range(len(order)), ()))
    for source, target in np.argsort(order)[arrows].tolist():
        sorter.add(target, source)
    sorter.prepare()
    ready: list[int] = []
    places = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heapq.heappush(ready, place)
        places.append(heapq.heappop(ready))
        sorter.done(places[-1])
    return order[places]


def hill_climb(problem: Problem, settings: Settings, restarts: int, random: np.random.Generator) -> Dag:
    cache = problem.cache(floor=-problem.unit if settings.tabu else 0.0)
    return _with_restarts(partial(_climb_from, problem, cache, settings.tabu, random), problem, restarts, random)


def sparse_candidate(problem: Problem, settings: Settings, restarts: int, random: np.random.Generator) -> Dag:
    """Alternate between choosing each variable's candidate parents and climbing among them (Friedman 1999)."""

    def alternate(dag: Dag) -> Dag:
        # Fewer than all, which the kernels would take for the full list in order.
        width = min(max(settings.candidates, int(dag.sizes.max())), problem.count - 1)
        candidates = np.zeros((problem.count, width), np.int32)
        stale, score = np.arange(problem.count), -math.inf
        while True:
            problem.rank_candidates(dag, stale, -math.inf, candidates)
            climbed = _climb_from(problem, problem.cache(-problem.unit, candidates), settings.tabu, random, dag)
            if climbed.scores.sum() <= score + IMPROVEMENT:
                return climbed
            stale = np.flatnonzero((climbed.sizes != dag.sizes) | (climbed.parents != dag.parents).any(axis=1))
            dag, score = climbed, climbed.scores.sum()

    return _with_restarts(alternate, problem, restarts, random)


def _with_restarts(improve: Callable[[Dag], Dag], problem: Problem, restarts: int, random: np.random.Generator) -> Dag:
    best = improve(problem.dag())
    for _ in range(restarts):
        dag = improve(_shaken_dag(problem, best, random))
        if dag.scores.sum() > best.scores.sum():
            best = dag
    return best


def _shaken_dag(problem: Problem, dag: Dag, random: np.random.Generator) -> Dag:
    """Move a few variables to other places in the network's order, and turn their arrows to match."""
    source, target = arrows_of(dag)
    order = _topological(random.permutation(problem.count), np.column_stack([source, target]))
    place = np.argsort(_lawful_order(problem, _shaken(order, random)))
    turned = place[source] > place[target]
    source, target = np.where(turned, target, source), np.where(turned, source, target)
    crowded = np.bincount(target, minlength=problem.count) > problem.rules.max_parents
    kept = ~turned | (problem.constraints.allows(source, target) & ~crowded[target])
    return problem.dag(source[kept], target[kept])


def _climb_from(problem: Problem, cache: Families, tabu: int, random: np.random.Generator, start: Dag) -> Dag:
    count = problem.count
    memory = min(tabu, count - 1)  # a longer list would bar every move of a small network
    state = Climber(
        copy.deepcopy(start), empty_dag(count, problem.rules.max_parents), new_ancestry(count),
        np.zeros(start.parents.shape), np.zeros(count), np.zeros(count), np.zeros((memory, 3), np.int64),
        random.permutation(count),
    )  # fmt: skip
    climb(problem.model, problem.rules, cache, state, tabu)
    return state.best


def new_ancestry(count: int) -> Ancestry:
    return Ancestry(np.zeros((count, -(-count // 64)), np.uint64), np.ones(count, bool), np.zeros(count + 1, np.int64))


SEARCHES: dict[str, Search] = {"order": search_orders, "hill-climb": hill_climb, "sparse-candidate": sparse_candidate}
