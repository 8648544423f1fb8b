"use strict";

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };
const byId = (id) => document.getElementById(id);
const sources = [...document.querySelectorAll("script.game")];

// `ply` counts the game's moves on the board. `side` is a line of a mistake, and a place in it.
const view = { game: null, ply: 0, side: null, flipped: false };

/** Makes an element. Children that are strings become text, never markup. */
function make(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => make(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  make(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

const name = (game, side) => game[side].name ?? (side === "white" ? "White" : "Black");
const pairing = (game) => `${name(game, "white")} – ${name(game, "black")}`;
const isBlacks = (move) => move.label.endsWith("...");
const marked = (move) => move.san + (GLYPHS[move.fault?.kind] ?? "");
const current = () => view.game.moves[view.ply - 1];

function corner(square) {
  const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
  return view.flipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

const tile = (square, kind) => svg("rect", { ...corner(square), width: 100, height: 100, class: kind });

function arrow(path, kind) {
  const [from, to] = [corner(path.slice(0, 2)), corner(path.slice(2, 4))];
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 12;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    d: `M20 -8H${length - 36}V-23L${length} 0L${length - 36} 23V8H20z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`,
    class: `arrow ${kind}`,
  });
}

function drawBoard() {
  const { side, game } = view;
  const fault = current()?.fault;
  const step = side ? fault[side.line].steps[side.index] : current();
  const fen = step?.fen ?? game.fen;
  const [under, pieces, over] = [[], [], []];
  [...fen.split(" ")[0].replace(/\d/g, (count) => " ".repeat(count)).replaceAll("/", "")].forEach((letter, index) => {
    const square = "abcdefgh"[index % 8] + (8 - (index >> 3));
    const { x, y } = corner(square);
    under.push(tile(square, (index + (index >> 3)) % 2 ? "dark" : "light"));
    if (x === 0) under.push(svg("text", { x: 5, y: y + 19 }, square[1]));
    if (y === 700) under.push(svg("text", { x: x + 85, y: 794 }, square[0]));
    if (letter === " ") return;
    const role = letter.toLowerCase();
    pieces.push(svg("use", { href: `#${role}`, x, y, class: letter === role ? "black" : "white" }));
  });
  if (step?.path) under.push(tile(step.path.slice(0, 2), "moved"), tile(step.path.slice(2, 4), "moved"));
  if (fault && side?.line !== "better") {
    for (const { x, y } of fault.squares.map(corner)) {
      under.push(svg("rect", { x: x + 4, y: y + 4, width: 92, height: 92, rx: 10, class: "marked" }));
    }
  }
  if (fault && !side) {
    over.push(arrow(fault.better.steps[0].path, "better"));
    if (fault.worse.steps[1]) over.push(arrow(fault.worse.steps[1].path, "reply"));
  }
  byId("board").setAttribute("aria-label", `Position ${fen}`);
  byId("board").replaceChildren(...under, ...pieces, ...over);
}

function lineOfMoves(title, line) {
  const { score, steps } = current().fault[line];
  const buttons = steps.map((step, index) =>
    html(
      "button",
      {
        class: "move",
        "aria-current": view.side?.line === line && view.side.index === index && "step",
        onclick: () => show(view.ply, { line, index }),
      },
      index === 0 || !isBlacks(step) ? `${step.label} ${step.san}` : step.san,
    ),
  );
  return html("p", { class: "line" }, html("small", {}, `${title} (${score}) `), ...buttons);
}

function drawNote() {
  const move = current();
  const fault = move?.fault;
  // Commands such as [%clk] are for programs.
  const comments = (move ?? view.game).comments.map((text) => text.replace(/\[%[^\]]*\]/g, "").trim());
  const heading = move
    ? [`${move.label} ${marked(move)}`, fault && html("span", { class: "kind" }, fault.kind), html("span", { class: "score" }, move.score)]
    : ["Starting position"];
  byId("note").className = `card ${fault?.kind ?? ""}`;
  byId("note").replaceChildren(
    html("h2", {}, ...heading),
    ...(move ? [] : [html("p", {}, html("small", {}, "Step with the arrow keys, or click a move or the graph."))]),
    ...(fault ? [html("p", {}, fault.reason), lineOfMoves("Better", "better"), lineOfMoves("Played", "worse")] : []),
    ...comments.filter(Boolean).map((text) => html("p", { class: "comment" }, text)),
  );
}

function drawGraph() {
  const { moves } = view.game;
  const { clientWidth: width, clientHeight: height } = byId("graph");
  const x = (ply) => 6 + ((width - 12) * ply) / Math.max(moves.length, 1);
  const y = (move) => 6 + (height - 12) * (1 - (move?.chances ?? 0.5));
  const ridge = moves.map((move, index) => `L${x(index + 1)} ${y(move)}`).join("");
  byId("graph").replaceChildren(
    svg("path", { class: "area", d: `M0 ${height}V${y(moves[0])}${ridge}H${width}V${height}z` }),
    svg("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
    svg("path", { class: "cursor", d: `M${x(view.ply)} 0V${height}` }),
    ...moves.flatMap((move, index) =>
      move.fault ? [svg("circle", { cx: x(index + 1), cy: y(move), r: 4.5, class: move.fault.kind })] : [],
    ),
  );
}

function playerCard(side) {
  const { game } = view;
  const own = game.moves.filter((move) => isBlacks(move) === (side === "black"));
  const counts = Object.keys(GLYPHS).map((kind) => {
    const count = own.filter((move) => move.fault?.kind === kind).length;
    return count > 0 && html("span", { class: kind }, `${count} ${count === 1 ? kind : PLURALS[kind]}`);
  });
  const accuracy = game[side].accuracy === null ? "–" : `${Math.round(game[side].accuracy)}%`;
  const score = html("p", {}, html("b", {}, accuracy), html("small", {}, " accuracy"));
  return html("div", { class: "card" }, html("p", { class: `player ${side}` }, name(game, side)), score, ...counts);
}

function listMoves() {
  const cells = view.game.moves.flatMap((move, index) => {
    const attributes = { class: `move ${move.fault?.kind ?? ""}`, onclick: () => show(index + 1) };
    const button = html("button", attributes, marked(move), html("small", {}, move.score));
    const number = html("small", {}, String(parseInt(move.label)));
    if (!isBlacks(move)) return [number, button];
    return index === 0 ? [number, html("span", {}), button] : [button];
  });
  byId("moves").replaceChildren(...cells);
}

function show(ply, side = null) {
  view.ply = Math.max(0, Math.min(ply, view.game.moves.length));
  view.side = side;
  drawBoard();
  drawNote();
  drawGraph();
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.querySelectorAll("button")[view.ply - 1];
  button?.setAttribute("aria-current", "step");
  list.scrollTop = (button?.offsetTop ?? 0) - list.clientHeight / 2 + 16;
}

/** Steps through the line being shown, or else through the game. */
function stepBy(count) {
  if (!view.side) return show(view.ply + count);
  const { line, index } = view.side;
  const last = current().fault[line].steps.length - 1;
  show(view.ply, index + count < 0 ? null : { line, index: Math.min(index + count, last) });
}

function nextFault() {
  const plies = view.game.moves.flatMap((move, index) => (move.fault ? [index + 1] : []));
  show(plies.find((ply) => ply > view.ply) ?? plies[0] ?? view.ply);
}

function openGame(index) {
  const game = (view.game = JSON.parse(sources[index].textContent));
  document.title = pairing(game);
  const result = game.result.replaceAll("1/2", "½").replace("*", "");
  byId("title").replaceChildren(`${pairing(game)} `, html("span", {}, result));
  byId("about").textContent = game.about.filter(Boolean).map((text) => text.replaceAll(".??", "")).join(" · ");
  byId("players").replaceChildren(playerCard("white"), playerCard("black"));
  byId("next-fault").disabled = !game.moves.some((move) => move.fault);
  listMoves();
  show(0);
}

function start() {
  const actions = [
    ["first", "Home", () => show(0)],
    ["back", "ArrowLeft", () => stepBy(-1)],
    ["forward", "ArrowRight", () => stepBy(1)],
    ["last", "End", () => show(Infinity)],
    ["next-fault", "m", nextFault],
    ["flip", "f", () => ((view.flipped = !view.flipped), drawBoard())],
  ];
  for (const [id, , action] of actions) byId(id).onclick = action;
  document.onkeydown = (event) => {
    const found = actions.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
    if (!found || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    found[2]();
  };
  byId("graph").onclick = (event) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    show(Math.round(((event.clientX - left - 6) / (width - 12)) * view.game.moves.length));
  };
  window.onresize = drawGraph;
  const chooser = byId("games");
  sources.forEach((source, index) => chooser.append(html("option", {}, `${index + 1}. ${pairing(JSON.parse(source.textContent))}`)));
  chooser.hidden = sources.length < 2;
  chooser.onchange = () => openGame(chooser.selectedIndex);
  document.querySelector("main").hidden = false;
  openGame(0);
}

if (sources.length > 0) start();
