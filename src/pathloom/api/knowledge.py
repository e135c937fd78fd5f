"""Read the prior, the tiers, the roots and the regulators."""

import math

from pathloom.api.study import Inputs
from pathloom.bayes.knowledge import Knowledge, Pair
from pathloom.core.errors import InputError, counted, listed
from pathloom.formats.edges import SOURCES, TARGETS
from pathloom.formats.numbers import lone_number
from pathloom.formats.table import Table, header_key

VARIABLES = ("variable", "name", "node", "gene", "compound")


def read_knowledge(inputs: Inputs) -> Knowledge:
    prior, tiers = inputs.table("prior", (*SOURCES, *TARGETS, "rule")), inputs.table("tiers", (*VARIABLES, "tier"))
    required, forbidden, probabilities = (set(), set(), {}) if prior is None else _read_prior(prior, inputs)
    return Knowledge(
        frozenset(required),
        frozenset(forbidden),
        probabilities,
        {} if tiers is None else _read_tiers(tiers, inputs),
        frozenset(inputs.names("roots")),
        None if inputs.options.regulators is None else frozenset(inputs.names("regulators", forgiving=True)),
    )


def _read_prior(table: Table, inputs: Inputs) -> tuple[set[Pair], set[Pair], dict[Pair, float]]:
    required: set[Pair] = set()
    forbidden: set[Pair] = set()
    probabilities: dict[Pair, float] = {}
    unmeasured = []
    rows = zip(table.column(*SOURCES), table.column(*TARGETS), table.column("rule", "probability"), strict=True)
    for row, (first, second, written) in enumerate(rows):
        rule, chance = header_key(written), lone_number(written) / (100 if written.endswith("%") else 1)
        if rule not in ("require", "required", "forbidarrow", "forbidedge") and not 0 <= chance <= 1:
            raise InputError(
                f"{table.place(row)}: '{written}' is not a rule. Write require, forbid-arrow, forbid-edge, or a "
                "probability from 0 to 1."
            )
        # A database of probabilities may cover more than was measured, but a typing slip must not void a rule.
        if not math.isnan(chance) and (absent := [name for name in (first, second) if not inputs.index.get(name)]):
            unmeasured += absent
            continue
        source, target = (inputs.index.require(name, table.place(row)) for name in (first, second))
        if source == target:
            raise InputError(f"{table.place(row)}: both ends are '{source}'. Remove the row.")
        if rule.startswith("require"):
            required.add((source, target))
        elif rule == "forbidarrow":
            forbidden.add((source, target))
        else:
            chance, pair = 0 if rule == "forbidedge" else chance, (min(source, target), max(source, target))
            if probabilities.setdefault(pair, chance) != chance:
                raise InputError(
                    f"{table.place(row)}: contradicts an earlier row on '{source}' and '{target}'. Keep one."
                )
    if unmeasured:
        inputs.notes.warn(
            f"prior: left out the rows on {counted(len(set(unmeasured)), 'unmeasured variable')}: "
            f"{listed(sorted(set(unmeasured)))}."
        )
    forbidden |= {way for pair, chance in probabilities.items() if chance == 0 for way in (pair, pair[::-1])}
    return required, forbidden, {pair: chance for pair, chance in probabilities.items() if chance}


def _read_tiers(table: Table, inputs: Inputs) -> dict[str, float]:
    tiers: dict[str, float] = {}
    for row, (name, written) in enumerate(zip(table.column(*VARIABLES), table.column("tier"), strict=True)):
        tier = lone_number(written)
        if math.isnan(tier):
            raise InputError(
                f"{table.place(row)}: the tier '{written}' is not a number. Number the tiers from early to late."
            )
        if tiers.setdefault(inputs.index.require(name, table.place(row)), tier) != tier:
            raise InputError(f"{table.place(row)}: '{name}' is in two tiers. Keep one row.")
    return tiers
