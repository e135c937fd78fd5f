"""The plain text format of the core catalog, which users extend."""

import re
from collections.abc import Iterator

from pathloom.core.catalog import Catalog, Pathway, Step
from pathloom.core.errors import InputError, suggestion
from pathloom.core.genome import ec_numbers, is_full
from pathloom.core.lineage import Taxonomy
from pathloom.core.names import fold
from pathloom.formats.reference import DATA, items

CORE = DATA / "core_catalog.txt"
FIELDS = ("include", "pathway", "name", "class", "range", "variant of", "same as", "step")
Line = tuple[str, str, str]  # place, field, value


def core_catalog(taxonomy: Taxonomy) -> Catalog:
    return parse_plain(CORE.read_text("utf-8"), "core", taxonomy)


def parse_plain(text: str, name: str, taxonomy: Taxonomy) -> Catalog:
    included: list[Pathway] = []
    blocks: dict[str, list[Line]] = {}
    for place, field, value in _lines(text, name):
        if field == "include":
            if value.lower() != "core":
                raise InputError(f"{place}: cannot include '{value}'. Only 'include: core' is possible.")
            included = core_catalog(taxonomy).pathways
        elif field == "pathway":
            if value in blocks or not value:
                raise InputError(f"{place}: '{value}' is empty or used twice. Give each pathway an id of its own.")
            blocks[value] = [(place, field, value)]
        elif blocks:
            blocks[next(reversed(blocks))].append((place, field, value))
        else:
            raise InputError(f"{place}: '{field}' comes before any pathway. Start with a line 'pathway: its-id'.")
    own = [_pathway(lines, taxonomy) for lines in blocks.values()]
    return Catalog(name, "core", [pathway for pathway in included if pathway.id not in blocks] + own)


def _lines(text: str, name: str) -> Iterator[Line]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            field, _, value = line.partition(":")
            if fold(field) not in FIELDS:
                raise InputError(f"{name}, line {number}: '{field[:40]}' is no field. {suggestion(field, FIELDS)}")
            yield f"{name}, line {number}", fold(field), " ".join(value.split())


def _pathway(lines: list[Line], taxonomy: Taxonomy) -> Pathway:
    values = {field: value for _, field, value in lines}
    steps: list[Step] = []
    for place, field, value in lines:
        if field == "step":
            steps.append(_step(place, value, steps))
    if not steps:
        raise InputError(f"{lines[0][0]}: '{values['pathway']}' has no step. Add a line such as 'step: 1.1.1.1'.")
    taxa = [
        taxonomy.require(taxon, place).lowest
        for place, field, text in lines
        if field == "range"
        for taxon in items(text)
    ]
    return Pathway(
        values["pathway"],
        values.get("name") or values["pathway"],
        tuple(steps),
        items(values.get("class", ""), ">"),
        tuple(taxa),
        fold(values.get("variant of", "")),
        same_as=items(values.get("same as", "")),
    )


def _step(place: str, text: str, earlier: list[Step]) -> Step:
    numbers, compounds, names = [part.strip() for part in f"{text}||".split("|")][:3]
    ecs, spontaneous = ec_numbers(numbers), numbers.lower() == "spontaneous"
    understood = spontaneous or len(ecs) == len(re.findall(r"\d[\w.-]*", numbers))
    if not understood or not (spontaneous or names or any(map(is_full, ecs))):
        raise InputError(
            f"{place}: cannot tell the enzyme from '{numbers}'. Write full EC numbers, or add its name, as in "
            "'step: 1.1.1.- | substrate -> product | enzyme name'."
        )
    left, _, right = compounds.replace("→", "->").partition("->")
    substrates, products = items(left, " + "), items(right, " + ")
    reaction = ", ".join(filter(is_full, ecs)) or next(iter(items(names)), "spontaneous")
    if repeats := sum(step.reaction.partition(" #")[0] == reaction for step in earlier):
        reaction += f" #{repeats + 1}"
    before = [step for step in earlier if set(step.products) & set(substrates)] if substrates else earlier[-1:]
    predecessors = tuple(step.reaction for step in before)
    return Step(reaction, ecs, items(names), numbers.startswith("*"), spontaneous, predecessors, substrates, products)
