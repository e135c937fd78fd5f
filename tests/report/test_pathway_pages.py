import pandas as pd
import pytest
from support.genomes import simulated_gold, table_of

import pathloom
from pathloom.api.evaluate_pathways import evaluate_pathways
from pathloom.api.pathway_demo import demo_pathways


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pathways")
    return demo_pathways(folder), folder / "pathways/report.html"


def test_the_list_follows_genome_class_and_threshold(open_page, example):
    result, path = example
    page, calls = open_page(path), result.pathways.merge(result.tables["catalog"])

    def showing():
        return int(page.inner_text("#showing").split()[0])

    free, parasite = (calls[calls.genome == name] for name in result.matrix.index)
    assert showing() == free.present.sum()
    page.select_option("#class", "Biosynthesis > Amino acids")
    many = showing()
    page.select_option("#genome", "1")
    assert showing() == parasite.present[parasite["class"] == "Biosynthesis > Amino acids"].sum() < many / 3
    page.select_option("#class", "")
    page.fill("#threshold", "0.9")
    assert showing() == (parasite.probability.round(3) >= 0.9).sum()


def test_a_heat_map_cell_opens_its_pathway(open_page, example):
    page = open_page(example[1])
    cell = page.locator("#heat rect").nth(7)
    cell.click()
    assert page.inner_text("#pathway h3") in cell.text_content()


@pytest.mark.parametrize(
    ("method", "reason"), [("model", "A key step is missing"), ("rules", "Deciding rule: unique step found")]
)
def test_a_pathway_shows_its_genes_hole_and_reason(open_page, tmp_path, method, reason):
    pathloom.predict(table_of("2.3.1.47", "2.6.1.62", "6.3.3.3"), method=method, output=tmp_path / "out")
    page = open_page(tmp_path / "out/report.html")
    page.fill("#search", "biotin")
    assert page.locator(".found-step .genes").all_inner_texts() == [f"g{number}, by EC number" for number in (1, 2, 3)]
    assert "biotin synthase" in page.inner_text(".step.hole") and "key step" in page.inner_text(".step.hole")
    assert reason in page.inner_text("#pathway") and "3 unique to it, 0 shared" in page.inner_text("#pathway")


def test_users_text_stays_text(open_page, tmp_path):
    name = "=</script><img src=x onerror=alert(1)>"
    genes = pd.DataFrame({"gene": [name], "ec": ["3.5.1.5"]})
    pathloom.predict({name: genes, "other": genes}, output=tmp_path / "out")
    page = open_page(tmp_path / "out/report.html")
    assert name in page.inner_text("#pathway") and page.locator("img").count() == 0
    assert "\t=" not in (tmp_path / "out/steps.tsv").read_text()
    assert pathloom.load(tmp_path / "out").steps.genes[0] == name


def test_the_evaluation_shows_every_check(open_page, tmp_path):
    genomes, labels = simulated_gold(2)
    evaluate_pathways(genomes, labels=labels, method="logistic", repeats=1, output=tmp_path / "out")
    page, result = open_page(tmp_path / "out/report.html"), pathloom.load(tmp_path / "out")
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == 3
    assert f"{result.measures.f1[0]:.3f}" in page.inner_text("tbody tr")
    assert result.report() == (tmp_path / "out/report.html").read_text()
