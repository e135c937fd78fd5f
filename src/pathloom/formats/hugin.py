"""Hugin's .net format, for discrete chance nodes."""

import math
import re

from pathloom.core.errors import InputError
from pathloom.core.models import DiscreteModel
from pathloom.formats.model_files import Draft, number_text, originals_comment, plain_names

STRING_OR_COMMENT = re.compile(r'"((?:[^"\\]|\\.)*)"|%[^\n]*', re.S)
BLOCK = re.compile(r"\b(node|decision|utility|continuous\s+node|potential)\s*(\w+|\([^)]*\))\s*\{([^{}]*)\}")


def read_hugin(text: str, source: str) -> DiscreteModel:
    strings: list[str] = []

    def stored(match: re.Match[str]) -> str:
        """Strings can hold anything, so each is replaced by its number before the rest is parsed."""
        if match[1] is None:
            return " "
        strings.append(re.sub(r'\\(["\\])', r"\1", match[1]))
        return f" @{len(strings) - 1} "

    draft = Draft(source)
    for kind, name, body in BLOCK.findall(STRING_OR_COMMENT.sub(stored, text.replace("@", "\0"))):
        fields = dict(re.findall(r"(\w+)\s*=([^;]*);", body))
        if kind == "node":
            listed = re.findall(r"@(\d+)|([^\s()]+)", fields.get("states", ""))
            draft.declare(
                name,
                [
                    (strings[int(number)] if number else word).replace("\0", "@") or str(place)
                    for place, (number, word) in enumerate(listed)
                ],
            )
        elif kind == "potential":
            child, *parents = re.findall(r"\w+", name) or [""]
            shape = draft.shape(child, parents)
            draft.tables[child] = draft.numbers(child, fields.get("data", ""), math.prod(shape)).reshape(shape)
        else:
            raise InputError(f"{source}: '{name}' is a {kind}, and only discrete chance nodes can be read.")
    return draft.model(text)


def write_hugin(model: DiscreteModel) -> str:
    names = plain_names(model.names)
    # Readers disagree on escapes, so a state avoids the characters that need one.
    states = [plain_names(listed) if re.search(r'["\\\n%]', "".join(listed)) else listed for listed in model.states]
    lines = ["net {", "  node_size = (100 40);", "}"]
    for name, listed in zip(names, states, strict=True):
        quoted = " ".join(f'"{state}"' for state in listed)
        lines += [f"node {name} {{", f"  states = ({quoted});", "}"]
    for name, parents, table in zip(names, model.parents, model.tables, strict=True):
        rows = [f"({number_text(row)})" for row in table.reshape(-1, table.shape[-1])]
        for size in reversed(table.shape[:-1]):
            rows = ["(" + "\n    ".join(rows[start : start + size]) + ")" for start in range(0, len(rows), size)]
        lines += [
            f"potential ( {name}{' | ' * bool(parents)}{' '.join(names[parent] for parent in parents)} ) {{",
            f"  data = {rows[0]};",
            "}",
        ]
    comment = originals_comment(model, names, states)
    return "\n".join([f"% {comment}"] * bool(comment) + lines) + "\n"
