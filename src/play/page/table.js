// The game on the table: what is kept of it, and how it is drawn.

const STORE = "plumbline-table";

/**
 * `moves` are the game from `fen`. `aside` is a line that is being tried in their place, from the
 * ply `from` on. `at` counts the plies on the board, and `judged` those that the coach has passed.
 */
const view = {
  mode: "play", fen: null, moves: [], aside: null, at: 0, judged: 0, result: null, isLive: true,
  side: "white", bottom: "white", elo: 1200, hasCoach: true, white: "You", black: "Plumbline 1200",
  ...JSON.parse(localStorage.getItem(STORE) ?? "{}"),
};

/** What the engine has said of the position on the board, and the marks that are drawn on it. */
let [position, marks] = [null, {}];

const otherSide = (side) => (side === "white" ? "black" : "white");
const line = () => (view.aside ? [...view.moves.slice(0, view.aside.from), ...view.aside.moves] : view.moves);
const onBoard = () => ({ fen: view.fen, moves: line().slice(0, view.at) });
const wholeGame = () => ({ fen: view.fen, moves: view.moves, white: view.white, black: view.black, result: view.result });
const ends = ({ from, lands }) => [from, lands].map(squareIndex);
const lineEnds = ({ uci: [first] }) => [squareIndex(first), squareIndex(first.slice(2))];

function drawTable() {
  const last = position.steps[view.at - 1];
  const caption = position.ending ?? `${capitalised(position.turn)} to move`;
  const { arrows = [], rings = [] } = marks;
  const moved = last && last.uci !== "0000" ? ends(last) : [];
  // A drag goes on undisturbed, and the marks come when it ends.
  if (hand?.isDragging && byId("board").querySelector(".held")) return;
  drawBoard(boardOf(position.fen), { moved, arrows, rings: [...rings, ...handRings()], caption });
}

function mark(drawings) {
  Object.assign(marks, drawings);
  drawTable();
}

function listMoves() {
  const cells = position.steps.map((step, index) => {
    const kind = index >= (view.aside?.from ?? Infinity) ? "move aside" : "move";
    const move = button(step.san, () => goTo(index + 1), { class: kind, "aria-current": index + 1 === view.at && "step" });
    return html("span", {}, (step.side === "white" || index === 0) && html("small", { class: "number" }, step.label), move);
  });
  fill(byId("moves"), cells.length > 0 ? cells : [html("small", { class: "number" }, "No moves yet")]);
  if (view.at > 0) reveal(byId("moves"), cells[view.at - 1]);
}

function tell(tone, title, paragraphs = [], choices = []) {
  byId("note").className = `card ${tone}`;
  const texts = paragraphs.map((text) => text && html("p", {}, text));
  fill(byId("note"), [html("h2", {}, title), texts, choices.some(Boolean) && html("div", { class: "choices" }, choices)]);
  byId("panel").scrollTop = 0;
}

function letMove() {
  const legal = position.legal.map((move) => ({ ...move, from: squareIndex(move.from), to: squareIndex(move.to), lands: squareIndex(move.lands) }));
  const make = ({ san }) => playMove(san);
  const play = (moves) => (moves.length === 1 ? make(moves[0]) : tell("", "Promote to which piece?", [], promotionChoices(moves, make)));
  const redraw = () => (byId("board").replaceChildren(), drawTable());
  offerHand({ board: boardOf(position.fen), side: position.turn, legal, redraw, play });
}

/** Asks for the position, draws it, and keeps the game for a reload. */
async function layOut(signal) {
  offerHand(null);
  position = await ask("position", { fen: view.fen, moves: line(), at: view.at }, signal);
  marks = {};
  localStorage.setItem(STORE, JSON.stringify(view));
  document.body.dataset.mode = view.mode;
  for (const mode of ["play", "analyse"]) byId(`to-${mode}`).setAttribute("aria-pressed", view.mode === mode);
  byId("coach").setAttribute("aria-pressed", view.hasCoach);
  byId("game").classList.toggle("aside", Boolean(view.aside));
  byId("back").disabled = view.at === 0;
  byId("forward").disabled = view.at === line().length;
  byId("review").disabled = byId("save").disabled = view.moves.length === 0;
  byId("take-back").disabled = !position.steps.some((step) => step.side === view.side);
  byId("hint").disabled = byId("resign").disabled = true;
  listMoves();
  drawTable();
}
