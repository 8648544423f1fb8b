// The list of moves, and the players' totals.

function playerCard(side) {
  const count = (kind) => {
    const found = view.nodes.filter((node) => node.side === side && node.mark?.kind === kind);
    const next = () => show(found.find((node) => node.ply > currentMove().ply) ?? found[0]);
    return found.length > 0 && button(counted(found.length, kind, FAULTS[kind]), next, { class: `link ${kind}` });
  };
  const name = html("p", { class: `player ${side}` }, playerName(view.game, side));
  const counts = html("p", {}, Object.keys(FAULTS).map(count));
  return html("div", { class: "card" }, name, html("b", {}, accuracyOf(view.game, side)), counts);
}

function listMoves() {
  const cells = view.nodes.slice(1).map((node) => {
    const hasNotes = node.lines.length > 0 || comments(node.comments).some(Boolean);
    const content = [html("span", {}, marked(node), hasNotes && html("small", { title: "Has notes" }, " ✎")), html("small", { class: "score" }, node.score)];
    const kind = (passesFilter(node) && node.mark?.kind) || "";
    node.button = button(content, () => show(node), { class: `move ${node.side} ${kind}`, tabindex: -1 });
    const isNumbered = node.side === "white" || node.ply === 1;
    return [isNumbered && html("small", { class: "number" }, node.label), node.button];
  });
  fill(byId("moves"), cells);
  fill(byId("players"), ["white", "black"].map(playerCard));
}

function pointAtMove(node) {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  node.button?.setAttribute("aria-current", "step");
  if (list.firstChild) reveal(list, node.button ?? list.firstChild);
}
