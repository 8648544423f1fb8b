// "Try again": the position before a mistake takes a move by click, tap, drag or typing.

/** The mistake being tried, the misses so far, the piece in hand, and the move that ended it. */
let attempt = null;

const canRetry = (node) => Boolean(node.mark?.answers) && passesFilter(node);

function startRetry(fault) {
  show(fault);
  const legal = fault.mark.legal.split(",").map((entry) => entry.split(" ")).map(([uci, san]) => ({ uci, san }));
  attempt = { fault, legal, misses: 0, held: null, end: null };
  tellAttempt(`${labelled(fault)} was played here. Find a better move for ${capitalised(fault.side)}.`);
}

function retryNext(after) {
  const open = view.nodes.filter(canRetry);
  if (open.length > 0) startRetry(open.find((node) => node.ply > after) ?? open[0]);
}

function drawAttempt() {
  const { fault, legal, misses, held, end } = attempt;
  byId("board").classList.toggle("open", !end);
  byId("game").classList.toggle("aside", Boolean(end));
  if (end) return drawBoard(nodeAfter(view.game, fault.parent, end), { caption: "Side line" });
  const targets = legal.filter(({ uci }) => squareIndex(uci) === held).map(({ uci }) => [landing(fault.parent.board, uci), "target"]);
  const hint = misses > 0 ? [[squareIndex(fault.mark.answers[0]), "hint"]] : [];
  drawBoard(fault.parent, { rings: [...hint, ...(held === null ? [] : [[held, "held"]]), ...targets], caption: `${capitalised(fault.side)} to move` });
}

/** The legal moves that some typing may mean, in SAN or UCI notation. */
function movesTyped(text) {
  const plain = (text) => text.replace(/[\sx+#=!?-]/g, "").replaceAll("0", "O");
  const spellings = ({ uci, san }) => {
    const squares = uci.slice(0, 2) + squareName(landing(attempt.fault.parent.board, uci));
    return [plain(san), plain(san.split("=")[0]), uci, squares];
  };
  const matching = (fold) => attempt.legal.filter((move) => spellings(move).map(fold).includes(fold(plain(text))));
  // Case only matters between a bishop and the b-pawn.
  const [exact, loose] = [matching((word) => word), matching((word) => word.toLowerCase())];
  return exact.length > 0 ? exact : loose.filter(({ uci }) => uci.startsWith(loose[0].uci.slice(0, 4)));
}

function typedMove() {
  const field = html("input", { "aria-label": "Your move", placeholder: "or type it", size: 8, autocapitalize: "off", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    const moves = movesTyped(field.value);
    if (moves.length > 0) tryOneOf(moves);
    else tellAttempt(`"${field.value}" is no legal move here.`);
  };
  return html("form", { onsubmit }, field);
}

/** `choices` stand in for the usual controls. */
function tellAttempt(text, choices) {
  const { fault, end } = attempt;
  const onward = view.nodes.some((node) => canRetry(node) && node.ply > fault.ply) && button("Next mistake", () => retryNext(fault.ply));
  const usual = end ? [onward, button("Why?", () => show(fault))] : [typedMove(), button(attempt.misses > 0 ? "Answer" : "Hint", (event) => event.detail < 2 && miss(""))];
  fill(byId("note-head"), [html("h2", {}, "Try again"), button("Back to game", () => show(fault))]);
  fill(byId("note-body"), [html("p", {}, text)]);
  fill(byId("note-lines"), [html("div", { class: "choices" }, choices ?? usual)]);
  if (view.isByKeys) byId("note-lines").querySelector("input, button").focus();
  drawAttempt();
}

function miss(remark) {
  const { fault, legal } = attempt;
  const best = legal.find(({ uci }) => uci === fault.mark.answers[0]);
  const from = squareIndex(best.uci);
  if (attempt.misses++ > 0) attempt.end = best;
  const hint = `Hint: move the ${ROLES[fault.parent.board[from].toLowerCase()]} on ${squareName(from)}.`;
  tellAttempt(remark + (attempt.end ? `The answer is ${best.san}.` : hint));
}

function tryMove(move) {
  const { fault } = attempt;
  const rank = fault.mark.answers.indexOf(move.uci);
  attempt.held = null;
  if (rank < 0) return miss(move.uci === fault.uci ? `${move.san} is the move of the game. ` : `${move.san} is not good enough. `);
  attempt.end = move;
  tellAttempt(rank === 0 ? `Right: ${move.san} is the best move.` : `Right: ${move.san} is good, and so is ${fault.better[0].san}.`);
}

/** There are several moves only for a promotion. */
function tryOneOf(moves) {
  if (moves.length === 1) return tryMove(moves[0]);
  tellAttempt("Promote to which piece?", moves.map((move) => button(capitalised(ROLES[move.uci[4]]), () => tryMove(move))));
}

/** Moves the piece in hand to a square, if it can go there. */
function dropOn(index) {
  const own = attempt.legal.filter(({ uci }) => squareIndex(uci) === attempt.held);
  const exact = own.filter(({ uci }) => squareIndex(uci.slice(2)) === index);
  const moves = exact.length > 0 ? exact : own.filter(({ uci }) => landing(attempt.fault.parent.board, uci) === index);
  if (moves.length === 0 || index === attempt.held) return false;
  tryOneOf(moves);
  return true;
}

function listenToBoard() {
  const board = byId("board");
  const whileOpen = (action) => (event) => void (attempt && !attempt.end && action(event, pointAt(event)));
  board.onpointerdown = whileOpen((event, { index }) => {
    if (event.button !== 0 || index === null || dropOn(index)) return;
    attempt.held = owner(attempt.fault.parent.board[index]) === attempt.fault.side ? index : null;
    attempt.isDragging = attempt.held !== null;
    drawAttempt();
    board.setPointerCapture(event.pointerId);
  });
  board.onpointermove = whileOpen((_, { x, y }) => {
    if (!attempt.isDragging) return;
    const piece = board.querySelector(`[data-square=${squareName(attempt.held)}]`);
    board.append(make(piece, { x: x - 50, y: y - 50 }, []));
  });
  board.onpointerup = board.onpointercancel = whileOpen((event, { index }) => {
    if (!attempt.isDragging) return;
    attempt.isDragging = false;
    if (event.type === "pointercancel" || !dropOn(index)) drawAttempt();
  });
}
