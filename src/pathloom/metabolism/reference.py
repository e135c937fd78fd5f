"""A catalog made ready for genomes."""

from pathloom.core.catalog import Catalog, Enzymes
from pathloom.core.genome import Gene
from pathloom.core.lineage import Lineage, Taxonomy
from pathloom.metabolism.evidence import Evidence
from pathloom.metabolism.layout import Layout
from pathloom.metabolism.matching.matcher import Matcher


class Reference:
    def __init__(self, catalog: Catalog, enzymes: Enzymes, taxonomy: Taxonomy) -> None:
        self.catalog, self.taxonomy = catalog, taxonomy | catalog.taxa
        self.layout, self.matcher = Layout(catalog, self.taxonomy), Matcher(catalog, enzymes)

    def evidence(self, genes: list[Gene], lineage: Lineage, completeness: float | None = None) -> Evidence:
        return Evidence(self.layout, genes, *self.matcher.match(genes), lineage, completeness)
