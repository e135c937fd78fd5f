// Sortable tables. Only a page of rows is in the document, so long tables stay quick.
const PAGE = 15;

function sortableTable(container, rows, columns, choose) {
  if (!rows.length) return container.append(html("p", { class: "hint" }, "None."));
  columns = columns.filter((column) => rows.some((row) => column.value(row) != null));
  let shown = PAGE;
  const body = html("tbody", {});
  const count = html("span", {});
  const more = html("button", { click: () => ((shown *= 4), draw()) }, "Show more");
  const filter = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the table", input: draw });
  const words = columns.filter((column) => !column.format);
  const headers = columns.map((column) =>
    html("th", { class: column.format ? "number" : "" }, html("button", { click: () => sort(column) }, column.title)));

  function sort(column) {
    const header = headers[columns.indexOf(column)];
    const before = header.getAttribute("aria-sort");
    const rising = before ? before === "descending" : !column.format;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", rising ? "ascending" : "descending");
    const compare = column.format ? (a, b) => (a ?? 0) - (b ?? 0) : new Intl.Collator("en", { numeric: true }).compare;
    rows = rows.toSorted((a, b) => compare(column.value(a), column.value(b)) * (rising ? 1 : -1));
    draw();
  }

  function draw() {
    const text = filter.value.trim().toLowerCase();
    const kept = rows.filter((row) => !text || words.some((column) => column.value(row)?.toLowerCase().includes(text)));
    body.replaceChildren(...kept.slice(0, shown).map((row) =>
      html("tr", { tabindex: 0, click: () => choose(row), keydown: (event) => event.key === "Enter" && choose(row) },
        columns.map(({ value, format }) => html("td", { class: format ? "number" : "" }, format ? format(value(row)) : value(row))))));
    count.textContent = `${whole(Math.min(shown, kept.length))} of ${whole(kept.length)} rows`;
    more.hidden = shown >= kept.length;
  }

  container.append(html("table", {}, html("thead", {}, html("tr", {}, headers)), body));
  if (rows.length > PAGE) container.append(html("div", { class: "controls" }, filter, more, count));
  draw();
}

function drawTables() {
  const name = (title, key) => ({ title, value: (row) => labelOf(row[key]) });
  const number = (title, key, format = decimal) => ({ title, value: (row) => row[key], format });
  const text = (title, key) => ({ title, value: (row) => row[key] });
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const jump = (show) => (row) => (show(row), byId("stage").scrollIntoView({ block: "center" }));
  const tables = {
    edges: [edges, [
      name("Source", "source"), name("Target", "target"),
      { title: "Kind", value: (row) => (data.evidence ? null : `${ARROWS[row.kind]} ${row.kind}`) }, text("Status", "status"),
      text("Main sources", "sources"), number(CONFIDENCE, "confidence"), number("Direction", "direction_confidence"),
      number("Partial correlation", "partial_correlation"), number("Correlation", "correlation"), number("Weight", "weight"),
    ], jump((edge) => showEdge(edge.row, true))],
    enrichment: [rowsOf(data.enrichment), [
      text("Set", "name"), text("Id", "term"), number("In the network", "hits", whole), number("In the set", "term_genes", whole),
      number("Fold", "fold"), { title: "q", value: (row) => Number(row.q_value), format: (q) => q.toExponential(1) },
    ], jump(showGeneSet)],
    ranking: [rowsOf(data.ranking).map((gene) => ({ ...gene, node: byName.get(gene.gene) })), [
      { title: "Rank", value: (gene) => gene.row + 1, format: whole }, text("Gene", "symbol"), text("Id", "gene"),
      { title: "Score", value: (gene) => Number(gene.score), format: String },
      { title: "Brought by", value: (gene) => gene.node?.brought_by }, { title: "Main sources", value: (gene) => gene.node?.sources },
    ], (gene) => gene.node && jump(showNode)(gene.node.row)],
    marginals: [rowsOf(data.marginals), [
      text("Variable", "variable"), text(data.gaussian ? "Quantile" : "State", "state"),
      ...Object.entries({ before: data.marginals?.after ? "Before" : "Value", after: "After", error: "Standard error", low: "Low", high: "High" })
        .map(([key, title]) => ({ title, value: (row) => row[key] && Number(row[key]), format: String })),
    ], jump((row) => showNode(byName.get(row.variable).row, true))],
    markov: [markov, [
      name("Variable", "source"), name("Partner", "target"), number("Confidence", "confidence"), number("Correlation", "correlation"),
    ], jump((pair) => showLocalMap(pair.source))],
    dominance: [rowsOf(data.dominance), [
      name("Variable", "name"), number("Score", "dominance"), number("Precedes", "descendants", whole),
    ], jump((entry) => showLocalMap(entry.name))],
  };
  for (const container of document.querySelectorAll("[data-table]")) sortableTable(container, ...tables[container.dataset.table]);
}
