"""Time courses and perturbations, as further columns and rules, so that every learner handles them unchanged."""

from dataclasses import dataclass, replace

import numpy as np

from pathloom.bayes.cleaning.adjust import categories
from pathloom.bayes.cleaning.prepare import FEWEST_SAMPLES, Cleaning
from pathloom.bayes.knowledge import Knowledge
from pathloom.bayes.study import Prepared
from pathloom.core.arrays import Flags, Floats, Ints
from pathloom.core.errors import InputError, counted

EARLIER, EXPERIMENT = "\0earlier", "\0experiment"  # name endings that no file can hold
STEP_RANGE = 4  # a step is treated as at most this much longer or shorter than the usual one


@dataclass(frozen=True)
class Design:
    data: Prepared
    knowledge: Knowledge
    for_ranking: Floats | None = None  # by column, for the score of each pair; the data if None

    @property
    def shown(self) -> list[str]:
        """Each node's name for the user; empty for the mark of an experiment."""
        return ["" if name.endswith(EXPERIMENT) else name.removesuffix(EARLIER) for name in self.data.names]

    @property
    def targets(self) -> Flags:
        return np.array([not name.endswith((EARLIER, EXPERIMENT)) for name in self.data.names])


def design_of(cleaning: Cleaning, data: Prepared, knowledge: Knowledge) -> Design:
    design, study = Design(data, knowledge, cleaning.with_tails), cleaning.study
    samples: Ints = np.arange(data.sample_count)
    if study.time is not None:
        design, samples = _over_time(design, cleaning)
    if study.target is not None:
        marks = {name: np.isin(study.table[study.target][samples], codes) for name, codes in study.perturbed.items()}
        design = _with_experiments(design, marks, cleaning)
    return design


def _with_experiments(design: Design, marks: dict[str, Flags], cleaning: Cleaning) -> Design:
    """A perturbation shifts its target, and the rest only through that, which is what directs the edges."""
    data, knowledge = design.data, design.knowledge
    roots = {data.names[owner] for owner in data.owners[data.forced_roots]}
    targets = [
        name for name in data.names if name in marks and name not in roots and 0 < marks[name].sum() < data.sample_count
    ]
    cleaning.notes.say(f"{counted(len(targets), 'variable')} perturbed in some samples but not in all.")
    if not targets:
        return design
    names, rows = [name + EXPERIMENT for name in targets], np.array([marks[name] for name in targets])
    extended = replace(
        data,
        names=data.names + names,
        values=np.vstack([data.values, rows.astype(data.values.dtype)]),
        owners=np.r_[data.owners, len(data.names) + np.arange(len(names))],
        forced_roots=np.r_[data.forced_roots, np.zeros(len(names), bool)],
        ordered=np.r_[data.ordered, np.ones(len(names), bool)],
        arities=None if data.arities is None else np.r_[data.arities, np.full(len(names), 2)],
    )
    rules = replace(
        knowledge,
        required=knowledge.required | set(zip(names, targets, strict=True)),
        roots=knowledge.roots.union(names),
        regulators=frozenset(data.names) if knowledge.regulators is None else knowledge.regulators,
    )
    return Design(extended, rules, None if design.for_ranking is None else np.vstack([design.for_ranking, rows]))


def _over_time(design: Design, cleaning: Cleaning) -> tuple[Design, Ints]:
    """Make each step a sample, with every variable once for its start and once for its end.

    Also return, for each step, a sample from its end.
    """
    data, discrete = design.data, design.data.arities is not None
    point, before, after, steps = _steps(cleaning)
    changing, first = ~data.forced_roots, np.unique(point, return_index=True)[1]
    # Change grows with the length of a step and noise with its root, so each step is weighted by that root.
    weight = np.sqrt(np.clip(steps / np.median(steps), 1 / STEP_RANGE, STEP_RANGE))
    if discrete and np.ptp(steps) > 0.1 * steps.min():
        cleaning.notes.warn("The steps differ in length, which discrete levels cannot allow for.")

    def at_points(values: Floats | Ints) -> np.ndarray:
        """Average the replicates of each time point; for levels, take the commonest."""
        members = point == np.arange(len(first))[:, None]
        if discrete:
            return np.argmax(
                [(values == level) @ members.T.astype(float) for level in range(int(values.max()) + 1)], axis=0
            ).astype(np.int8)
        return (values - values.mean(axis=1, keepdims=True)) @ (members.T / members.sum(axis=1))

    def stepped(values: Floats | Ints, rank: bool = False) -> np.ndarray:
        points = (
            at_points(values)
            if len(first) < len(point) or discrete
            else (values - values.mean(axis=1, keepdims=True))[:, first]
        )
        start, end = points[:, before], points[:, after]
        if discrete:
            return np.vstack([start, end[changing]])
        if rank:  # much happens within a step, so its middle is the better guide to what drove it
            return np.vstack([(start + end) / 2, (end - start / 2)[changing]])
        return np.vstack([start * weight, (start * weight + (end - start) / weight)[changing]])

    lost = np.zeros(data.values.shape, bool)
    lost.flat[data.gaps] = True
    lost = np.logical_or.reduceat(
        lost[:, np.argsort(point, kind="stable")], np.searchsorted(np.sort(point), np.arange(len(first))), axis=1
    )
    gaps = np.flatnonzero(np.vstack([lost[:, before], lost[:, after][changing]]))
    nodes = np.unique(data.owners[changing])
    extended = Prepared(
        names=[name + EARLIER for name in data.names] + [data.names[node] for node in nodes],
        values=np.ascontiguousarray(stepped(data.values)),
        owners=np.r_[data.owners, len(data.names) + np.arange(len(nodes))],
        forced_roots=np.r_[data.forced_roots, np.zeros(len(nodes), bool)],
        ordered=np.r_[data.ordered, data.ordered[changing]],
        arities=None if data.arities is None else np.r_[data.arities, data.arities[changing]],
        gaps=gaps,
        draws=np.array([stepped(data.imputed(index)).flat[gaps] for index in range(len(data.draws))]),
        efficiency=1 - cleaning.spent / data.sample_count,
        groups=None if data.groups is None else categories(data.groups[first[after]].astype(float)),
    )
    ranking = (
        None if discrete else stepped(data.values if design.for_ranking is None else design.for_ranking, rank=True)
    )
    return Design(extended, _rules_over_time(design.knowledge, data.names), ranking), first[after]


def _steps(cleaning: Cleaning) -> tuple[Ints, Ints, Ints, Floats]:
    """Return each sample's time point, and each step's first point, last point and length."""
    study, table = cleaning.study, cleaning.study.table
    if study.time is None or study.time in table.levels or np.isnan(table[study.time]).any():
        raise InputError(
            f"time: '{study.time}' must be a number in every sample. Remove its units, or the samples without a time."
        )
    series = np.zeros(table.sample_count) if study.series is None else categories(table[study.series])
    points, point = np.unique(np.column_stack([series, table[study.time]]), axis=0, return_inverse=True)
    before = np.flatnonzero(np.diff(points[:, 0]) == 0)
    if len(before) < FEWEST_SAMPLES:
        raise InputError(
            f"time: there are {counted(len(before), 'step')} from one time to the next, and a network needs "
            f"{FEWEST_SAMPLES}."
        )
    cleaning.notes.say(f"{counted(len(before), 'step')} in {len(np.unique(series)):,} series.")
    if len(points) < table.sample_count:
        advice = "" if study.series else " If they belong to separate time courses, add --series."
        cleaning.notes.warn(f"Averaged the samples that share a time, as replicates.{advice}")
    return point, before, before + 1, np.diff(points[:, 1])[before]


def _rules_over_time(knowledge: Knowledge, names: list[str]) -> Knowledge:
    """Only earlier values are parents, and each variable always depends on its own."""

    def earlier(name: str) -> str:
        return name + EARLIER

    regulators = names if knowledge.regulators is None else knowledge.regulators
    forbidden = {*knowledge.forbidden, *((name, root) for name in names for root in knowledge.roots if name != root)}
    return Knowledge(
        required=frozenset(
            (earlier(source), target) for source, target in (*knowledge.required, *zip(names, names, strict=True))
        ),
        forbidden=frozenset((earlier(source), target) for source, target in forbidden),
        probabilities={
            (earlier(a), b): min(chance, 0.999)
            for pair, chance in knowledge.probabilities.items()
            for a, b in (pair, pair[::-1])
        },
        tiers=knowledge.tiers | {earlier(name): tier for name, tier in knowledge.tiers.items()},
        roots=frozenset(map(earlier, names)),
        regulators=frozenset(map(earlier, regulators)),
    )
