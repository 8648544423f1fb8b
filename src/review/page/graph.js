// White's winning chances through the game.

const MARGIN = 6;

function drawGraph(current) {
  const { clientWidth: width, clientHeight: height } = byId("graph");
  const x = (node) => MARGIN + ((width - 2 * MARGIN) * node.ply) / Math.max(view.nodes.length - 1, 1);
  const y = (node) => MARGIN + (height - 2 * MARGIN) * (1 - node.chances);
  const judged = view.nodes.filter((node) => node.chances !== undefined);
  const ridge = judged.map((node) => `L${x(node)} ${y(node)}`).join("");
  const left = judged[0]?.ply > 1 ? x(judged[0]) : 0;
  fill(byId("graph"), [
    svg("rect", { class: "unknown", width: ridge ? left : width, height }),
    ridge && svg("path", { class: "area", d: `M${left} ${height}V${y(judged[0])}${ridge}H${width}V${height}z` }),
    svg("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
    svg("path", { class: "cursor", d: `M${x(current)} 0V${height}` }),
    judged
      .filter((node) => node.mark)
      .map((node) => svg("circle", { cx: x(node), cy: y(node), r: passesFilter(node) ? 4.5 : 3, class: node.mark.kind })),
  ]);
}

/** The move at a click. The nearest dot wins if it is within a fingertip, whoever's it is. */
function nodeOnGraph(event) {
  const { left, top, width, height } = byId("graph").getBoundingClientRect();
  const spacing = (width - 2 * MARGIN) / Math.max(view.nodes.length - 1, 1);
  const across = (node) => Math.abs(event.clientX - left - MARGIN - spacing * node.ply);
  const down = (node) => event.clientY - top - MARGIN - (height - 2 * MARGIN) * (1 - node.chances);
  const nearest = (nodes, distance) => nodes.toSorted((a, b) => distance(a) - distance(b))[0];
  const dots = view.nodes.filter((node) => node.mark && across(node) < 8);
  return nearest(dots, (node) => Math.hypot(across(node), down(node) / 4)) ?? nearest(view.nodes, across);
}
