// The plot of an edge's two variables: counts on a grid, or single samples if the report was asked to hold them.
const PLOT = { left: 22, size: 220 };

function pairPlot(edge) {
  const marks = data.samples ? samplePoints(edge) : binnedCounts(edge);
  if (!marks) return null;
  const { left, size } = PLOT;
  return svg("svg", { viewBox: `0 0 ${left + size + 30} ${size + 24}`, role: "img", "aria-label": "Plot of the two variables" },
    marks,
    svg("rect", { x: left, y: 0.5, width: size, height: size, fill: "none", stroke: "#aab4bd" }),
    svg("text", { x: left + size / 2, y: size + 17 }, `${shortened(labelOf(edge.source), 34)} →`),
    svg("text", { transform: `translate(12 ${size / 2}) rotate(-90)` }, `${shortened(labelOf(edge.target), 34)} →`));
}

function binnedCounts(edge) {
  const counts = data.bins?.counts[edge.row]?.split(" ").map(Number);
  if (!counts) return null;
  const across = data.bins.source_bins[edge.row];
  const up = data.bins.target_bins[edge.row];
  const [width, height, most] = [PLOT.size / across, PLOT.size / up, Math.max(...counts)];
  return counts.map((count, cell) => count > 0 && svg("rect", {
    x: PLOT.left + Math.floor(cell / up) * width, y: PLOT.size + 0.5 - ((cell % up) + 1) * height, width, height,
    fill: "#1c3f5e", "fill-opacity": 0.06 + (0.9 * count) / most, stroke: "#fff",
  }, svg("title", {}, `${count} ${count > 1 ? "samples" : "sample"}`)));
}

function samplePoints(edge) {
  const [x, y] = [edge.source, edge.target].map((row) => {
    const values = data.samples.values[row];
    const seen = values.filter((value) => value != null).sort((a, b) => a - b);
    return values.map((value) => (value == null ? null : 8 + ((PLOT.size - 16) * (value - seen[0])) / (seen.at(-1) - seen[0] || 1)));
  });
  return data.samples.ids.map((id, sample) => x[sample] != null && y[sample] != null && svg("circle",
    { cx: PLOT.left + x[sample], cy: PLOT.size - y[sample], r: 3, fill: "#1c3f5e", "fill-opacity": 0.55 }, svg("title", {}, id)));
}
