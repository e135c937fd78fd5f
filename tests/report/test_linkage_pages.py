"""The reports of maps and queries, in Chromium."""

import pathloom


def test_a_query_explains_its_genes_edges_and_sets(organism, open_page, tmp_path):
    found = pathloom.expand(
        organism.linkage,
        organism.names[organism.processes[1][:6]],
        groups=organism.folder / "held_out.gmt",
        output=tmp_path / "result",
    )
    page, best = open_page(tmp_path / "result" / "report.html"), found.nodes.iloc[6]
    assert page.locator(".view .edge").count() == len(found.edges)
    page.locator('[data-table="ranking"] tbody tr').first.click()
    assert all(text in page.inner_text("#details") for text in (best.label, best.brought_by, best.sources))
    page.locator('[data-table="edges"] tbody tr').first.click()
    assert found.edge_evidence.observed[0] in page.inner_text(".evidence")
    page.locator('[data-table="enrichment"] tbody tr').first.click()
    assert page.locator(".node.found").count() == found.enrichment.hits[0]


def test_a_huge_query_has_a_full_table_and_a_partial_drawing(organism, open_page, tmp_path):
    found = pathloom.expand(organism.linkage, organism.names[:700], output=tmp_path / "result")
    assert len(found.ranking) == 200
    assert "of 740 nodes" in open_page(tmp_path / "result" / "report.html").inner_text("#showing")


def test_a_map_shows_its_sources_and_base_rate(organism, open_page):
    page = open_page(organism.folder / "map" / "report.html")
    assert f"{organism.linkage.base_rate:.3f}" in page.inner_text(".summary")
    assert set(page.locator("td:first-child").all_inner_texts()) == {"binding", "lethal", "expression", "places"}
    assert page.locator("img").evaluate("image => image.naturalWidth > 500")
