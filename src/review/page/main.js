// What is shown, and the controls that change it.

/** `nodes` is the open game's main line, and `node` the position on the board, maybe of a side line. */
const view = { number: 1, game: games[0], nodes: [], node: null, bottom: "white", isSummary: false, figure: null };

const currentMove = () => view.node.anchor ?? view.node;
const passesFilter = (node) => ["", node.side].includes(byId("filter").value);
const faults = () => view.nodes.filter((node) => node.better && passesFilter(node));

function gameTitle(number) {
  const game = games[number - 1];
  const parts = game.error ? ["Could not be read"] : [pairing(game), outcome(game), playedOn(game), game.partial && "partial"];
  return `${number}. ${parts.filter(Boolean).join(" · ")}`;
}

function show(node) {
  const isFresh = Boolean(attempt) || !view.node || currentMove() !== (node.anchor ?? node);
  [view.node, attempt, drill] = [node, null, null];
  offerHand(null);
  byId("game").classList.toggle("aside", Boolean(node.anchor));
  drawPosition(node);
  drawNote(node, isFresh);
  drawGraph(currentMove());
  pointAtMove(currentMove());
  keepAddress();
}

function turnTo(id, title) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  view.isSummary = id === "summary";
  byId("to-summary").setAttribute("aria-pressed", view.isSummary);
  byId("games").selectedIndex = view.isSummary ? 0 : view.number;
  byId("title").textContent = document.title = title;
}

function openSummary(figure) {
  offerHand(null);
  turnTo("summary", `Summary of ${counted(games.length, "game")}`);
  if (!byId("summary").firstChild) drawSummary();
  returnToFigure(figure || null);
}

function applyFilter() {
  listMoves();
  byId("previous-fault").disabled = byId("next-fault").disabled = faults().length === 0;
  byId("retry").disabled = !view.nodes.some(canRetry);
}

function openGame(number, bottom, filter) {
  const game = games[number - 1];
  Object.assign(view, { number, game, node: null });
  [attempt, drill] = [null, null];
  if (game.error) {
    turnTo("unread", `Game ${number} could not be read`);
    return fill(byId("unread"), [html("h2", {}, document.title), html("p", {}, game.error)]);
  }
  turnTo("game", `${pairing(game)} ${outcome(game)}`);
  view.bottom = ["white", "black"].includes(bottom) ? bottom : (game.player ?? "white");
  view.nodes = mainLine(game);
  byId("filter").value = { both: "", white: "white", black: "black" }[filter] ?? game.player ?? "";
  applyFilter();
}

function stepBack() {
  const { parent, anchor } = view.node;
  show(anchor && !parent.anchor ? anchor : (parent ?? view.node));
}

function flip() {
  view.bottom = view.bottom === "white" ? "black" : "white";
  if (attempt) drawAttempt();
  else drawPosition(view.node);
  keepAddress();
}

const ACTIONS = [
  ["first", "Home", () => show(view.nodes[0])],
  ["back", "ArrowLeft", stepBack],
  ["forward", "ArrowRight", () => show(view.node.next ?? view.node)],
  ["last", "End", () => show(view.nodes.at(-1))],
  ["previous-fault", "p", () => show(faults().findLast((node) => node.ply < currentMove().ply) ?? faults().at(-1) ?? view.node)],
  ["next-fault", "m", () => show(faults().find((node) => node.ply > currentMove().ply) ?? faults()[0] ?? view.node)],
  ["retry", "t", practiseFromHere],
  ["flip", "f", flip],
  [null, "Escape", () => show(currentMove())],
];

function obeyKey(event) {
  view.isByTouch = false;
  // Many keyboards need AltGr or Option for a bracket.
  const isBracket = "[]".includes(event.key) && event.altKey;
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !isBracket)) return;
  // While a move is wanted, letters are that move.
  const field = hand && !view.isSummary && byId("note-lines").querySelector("input");
  if (field && /^[\w.-]$/.test(event.key)) return field.focus();
  if (event.target.matches("input") && event.key !== "Escape") return;
  const next = view.number + ({ "[": -1, "]": 1 }[event.key] ?? NaN);
  if (games[next - 1]) return visit(`#game=${next}`);
  const found = ACTIONS.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  if (!found || byId("game").hidden) return;
  event.preventDefault();
  found[2]();
}

function start() {
  for (const [id, , action] of ACTIONS) if (id) byId(id).onclick = action;
  const chooser = byId("games");
  fill(chooser, [html("option", {}, "All games"), games.map((_, index) => html("option", {}, gameTitle(index + 1)))]);
  chooser.onchange = () => visit(chooser.selectedIndex === 0 ? "#summary" : `#game=${chooser.selectedIndex}`);
  byId("to-summary").onclick = () => visit(view.isSummary ? gameAddress() : summaryAddress());
  byId("filter").onchange = () => (applyFilter(), show(currentMove()));
  byId("graph").onclick = (event) => show(nodeOnGraph(event));
  document.onkeydown = obeyKey;
  document.addEventListener("pointerdown", (event) => (view.isByTouch = event.pointerType === "touch"), { capture: true });
  document.addEventListener("wheel", scrollSidewaysByWheel, { passive: true });
  ignoreStrayClicks();
  window.onresize = () => !byId("game").hidden && drawGraph(currentMove());
  window.onhashchange = followAddress;
  listenToBoard();
  followAddress();
}

byId("partial").hidden = !summary.partial;
if (games.length > 0) start();
