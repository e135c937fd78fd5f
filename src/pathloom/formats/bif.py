"""The Bayesian Interchange Format."""

import itertools
import math
import re

import numpy as np

from pathloom.core.errors import InputError
from pathloom.core.models import DiscreteModel
from pathloom.formats.model_files import Draft, number_text, originals_comment, plain_names

COMMENTS = re.compile(r'("[^"\n]*")|(?<![\w/])//[^\n]*|/\*.*?\*/|\bproperty\s[^;\n]*;', re.S)
VARIABLE = re.compile(r'\bvariable\s+("[^"]*"|[^\s{]+)\s*\{\s*type\s+discrete\s*\[\s*(\d+)\s*\]\s*\{([^}]*)\}')
PROBABILITY = re.compile(r"\bprobability\s*\(([^{]*)\)\s*\{([^}]*)\}")
WORD = re.compile(r'"([^"]*)"|([^\s,|]+)')


def read_bif(text: str, source: str) -> DiscreteModel:
    draft, bare = Draft(source), COMMENTS.sub(lambda match: match[1] or " ", text)
    for name, count, listed in VARIABLE.findall(bare):
        draft.declare(name.strip('"'), states := _words(listed))
        if len(states) != int(count):
            raise InputError(f"{source}: {name} is declared with {count} states, but lists {len(states)}.")
    for heading, body in PROBABILITY.findall(bare):
        child, *parents = _words(heading) or [""]
        draft.tables[child] = _table(draft, child, parents, body)
    return draft.model(text)


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in WORD.findall(text)]


def _table(draft: Draft, child: str, parents: list[str], body: str) -> np.ndarray:
    shape = draft.shape(child, parents)
    table = np.full(shape, np.nan)
    for entry in sorted(
        filter(None, map(str.strip, body.split(";"))), key=lambda entry: not entry.startswith("default")
    ):
        if entry.startswith("table"):  # here, unlike in the other formats, the node's own state changes slowest
            table = np.moveaxis(
                draft.numbers(child, entry[5:], math.prod(shape)).reshape(shape[-1], *shape[:-1]), 0, -1
            )
        elif entry.startswith("default"):
            table[...] = draft.numbers(child, entry[7:], shape[-1])
        else:
            given, _, numbers = entry.removeprefix("(").rpartition(")")
            try:
                row = tuple(
                    draft.states[parent].index(state) for parent, state in zip(parents, _words(given), strict=True)
                )
            except ValueError:
                raise InputError(
                    f"{draft.source}: in the table of '{child}', ({given}) are not states of its parents."
                ) from None
            table[row] = draft.numbers(child, numbers, shape[-1])
    return table


def write_bif(model: DiscreteModel) -> str:
    names, states = plain_names(model.names), [plain_names(listed, numbers_allowed=True) for listed in model.states]
    lines = ['network "pathloom" {', "}"]
    for name, listed in zip(names, states, strict=True):
        lines += [f"variable {name} {{", f"  type discrete [ {len(listed)} ] {{ {', '.join(listed)} }};", "}"]
    for name, parents, table in zip(names, model.parents, model.tables, strict=True):
        lines.append(
            f"probability ( {name}{' | ' * bool(parents)}{', '.join(names[parent] for parent in parents)} ) {{"
        )
        rows = zip(
            itertools.product(*(states[parent] for parent in parents)), table.reshape(-1, table.shape[-1]), strict=True
        )
        lines += [
            f"  {'(' + ', '.join(given) + ')' if parents else 'table'} {number_text(row, ', ')};" for given, row in rows
        ] + ["}"]
    comment = originals_comment(model, names, states)
    return "\n".join([f"// {comment}"] * bool(comment) + lines) + "\n"
