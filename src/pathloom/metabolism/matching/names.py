"""Enzyme names, reduced to keys that survive the ways in which annotators write them."""

import re
from collections.abc import Iterator

AMINO_ACIDS = (
    "alan|argin|aspar|cyst|glutam|histid|homo|isoleuc|leuc|lys|methion|ornith|phenylalan|prol|ser|threon|trypto|"
    "tyros|val|lactate|malate|amino"
)
# The natural isomer often goes unsaid: L for amino acids, D for sugars. The other isomer is another enzyme.
NATURAL_ISOMER = re.compile(rf"\b(?:l-(?={AMINO_ACIDS})|d-(?!{AMINO_ACIDS})|sn-|o-(?=[a-z]+transferase))")
SPELLINGS = {
    "aminotransferase": "transaminase",
    "synthetase": "synthase",
    "pyrophosph": "diphosph",
    "coenzyme a": "coa",
    "coenzyme-a": "coa",
    "acyl-carrier-protein": "acp",
    "acyl carrier protein": "acp",
    "acyl-carrier protein": "acp",
    "hydrolyzing": "hydrolysing",
    "sulph": "sulf",
    "thiamine": "thiamin",
    "α": "alpha",
    "β": "beta",
    "\N{GREEK SMALL LETTER GAMMA}": "gamma",
    "δ": "delta",
}
RESPELL = re.compile("|".join(SPELLINGS))
PUNCTUATION = re.compile(r"[^a-z0-9]+")
ASIDE = re.compile(r"\s+(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])(?=[\s,]|$)")
QUALIFIER = re.compile(
    r"(?:putative|probable|predicted|(?:bi|tri|multi)functional|fused|(?:cyto|peri)plasmic|cytosolic|mitochondrial|"
    r"peroxisomal|biosynthetic|degradative|[a-z]+abolic|constitutive|inducible|anaerobic|soluble|"
    r"(?:class|type) \w+|\S+-(?:dependent|specific|binding|linked)|\(?[35]' truncated\)?)\s+"
)
# Such proteins act on an enzyme or resemble one, and do not do its work.
NOT_THE_ENZYME = re.compile(
    r"regulat|repressor|activat(?:or|ing|ase)|inhibitor|assembly|maturation|accessory|chaperone|family|domain|"
    r"-like|homolog|inactive|interacting|associated|leader|biogenesis|cofactor|(?:ase|operon)[ -]binding|pseudogene"
)
SEPARATOR = re.compile(r"/| and |; ")
PART = re.compile(r"\b(?:subunit|chain|component)\b")


def name_key(name: str) -> str:
    plain = NATURAL_ISOMER.sub("", RESPELL.sub(lambda found: SPELLINGS[found[0]], name.lower()))
    return PUNCTUATION.sub("", plain)


def without_asides(name: str) -> str:
    return ASIDE.sub("", name)


def functions(product: str) -> list[str]:
    """Split the name of a protein with several functions."""
    return SEPARATOR.split(product)


def readings(name: str) -> Iterator[str]:
    """Yield the keys of a name, from the literal one to the one with all decoration gone."""
    name = name.lower().strip()
    yield name_key(name)
    if NOT_THE_ENZYME.search(name.replace("regulatory", "")):
        return
    while True:
        for form in dict.fromkeys([name, without_asides(name)]):
            yield from map(name_key, _shortened(form))
        if not (qualifier := QUALIFIER.match(name)):
            return
        name = name[qualifier.end() :]


def _shortened(name: str) -> Iterator[str]:
    """Drop trailing words (subunits, isozyme numbers, gene symbols), but never an enzyme's own noun."""
    words = name.split()
    while words:
        yield " ".join(words)
        last = words.pop().rstrip(",")
        if last.endswith("ase") and not PART.search(" ".join(words)):
            return
