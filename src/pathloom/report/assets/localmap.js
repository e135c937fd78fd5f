// One variable's surroundings, drawn here because no layout can be made ahead for each of thousands.
const BOX = { width: 170, height: 30, column: 250, row: 42, most: 12 };

function relativesOf(row) {
  const adjacent = edges.filter((edge) => touches(edge, row));
  const taken = new Set(adjacent.map((edge) => otherEnd(edge, row)));
  const further = (relations) => relations.filter((relation) => !taken.has(otherEnd(relation, row)));
  return {
    ancestors: further(order.filter((relation) => relation.target === row)),
    parents: adjacent.filter((edge) => edge.kind === "directed" && edge.target === row),
    children: adjacent.filter((edge) => edge.kind === "directed" && edge.source === row),
    descendants: further(order.filter((relation) => relation.source === row)),
    undirected: adjacent.filter((edge) => edge.kind !== "directed"),
    markov: further(markov.filter((relation) => touches(relation, row))),
  };
}

function localMap(row) {
  const relatives = relativesOf(row);
  const lines = [];
  const boxes = [localBox(row, 0, 0, null, "chosen found")];
  const heading = (text, x, y) => boxes.push(svg("text", { class: "heading", x, y }, text));
  const titled = (title, group) => (group.length > BOX.most ? `${title} (${BOX.most} of ${group.length})` : title);
  const place = (relation, x, y, from, to) => {
    boxes.push(localBox(otherEnd(relation, row), x, y, relation.confidence, ""));
    if (relation.kind) lines.push(localEdge(relation, row, from, to));
  };

  const columns = [["Other ancestors", relatives.ancestors, -2], ["Parents", relatives.parents, -1],
    ["Children", relatives.children, 1], ["Other descendants", relatives.descendants, 2]];
  const tallest = Math.min(Math.max(1, ...columns.map(([, group]) => group.length)), BOX.most);
  const reach = (tallest * BOX.row) / 2;
  for (const [title, group, column] of columns) {
    const x = column * BOX.column - Math.trunc(column / 2) * 50;
    const shown = group.slice(0, BOX.most);
    if (shown.length) heading(titled(title, group), x, -(shown.length * BOX.row) / 2 - 6);
    shown.forEach((relation, index) => {
      const y = (index - (shown.length - 1) / 2) * BOX.row;
      const ends = [[x - (column * BOX.width) / 2, y], [(column * BOX.width) / 2, y / 12]];
      place(relation, x, y, ...(column < 0 ? ends : ends.reverse()));
    });
  }
  for (const [title, group, side] of [["Joined, with no clear direction", relatives.undirected, -1], ["Other Markov neighbours", relatives.markov, 1]]) {
    const shown = group.slice(0, BOX.most);
    const across = Math.min(shown.length, 5);
    const top = side > 0 ? reach + 60 : -reach - 60 - Math.floor((shown.length - 1) / 5) * BOX.row;
    if (shown.length) heading(titled(title, group), 0, top - 24);
    shown.forEach((relation, index) => {
      const [x, y] = [((index % 5) - (across - 1) / 2) * (BOX.width + 16), top + Math.floor(index / 5) * BOX.row];
      place(relation, x, y, [x, y + BOX.height / 2], [0, -BOX.height / 2]);
    });
  }
  return svg("svg", { viewBox: `-560 ${-reach - 190} 1120 ${2 * reach + 380}` }, lines, boxes);
}

function localBox(row, x, y, confidence, state) {
  const { width, height } = BOX;
  return svg("g", { class: `node ${state}`, "data-row": row },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8, fill: "#fff", stroke: "#aab4bd" }),
    svg("title", {}, labelOf(row)),
    svg("text", { x: confidence == null ? x : x - 14, y: y + 4.5 }, shortened(labelOf(row), 19)),
    svg("text", { class: "share", x: x + width / 2 - 20, y: y + 4.5 }, decimal(confidence)));
}

function localEdge(edge, centre, [x1, y1], [x2, y2]) {
  const sign = edge.partial_correlation ?? edge.weight;
  const colour = sign == null ? "#5b6670" : sign < 0 ? "#d55e00" : "#0072b2";
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const head = (x, y, turn) => svg("polygon", { points: "0,0 -10,-4.5 -10,4.5", fill: colour, transform: `translate(${x} ${y}) rotate(${angle + turn})` });
  const d = `M${x1} ${y1}L${x2} ${y2}`;
  return svg("g", { class: "edge", "data-row": edge.row },
    svg("path", { d, class: "target" }),
    svg("path", { d, stroke: colour, "stroke-width": 0.6 + 2.4 * (edge.confidence ?? 0.7) ** 2 }),
    edge.kind === "half-directed" ? (edge.source === centre ? head(x1, y1, 180) : head(x2, y2, 0))
      : ARROWS[edge.kind].match("→|↔") && head(x2, y2, 0), ARROWS[edge.kind] === "↔" && head(x1, y1, 180));
}
