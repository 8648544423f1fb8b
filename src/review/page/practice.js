// Practice: a run of mistakes, from any games, each tried again from the position before it.

/**
 * `places` are pairs of a game's number and a ply, and `source` names them in the address.
 * `missed` are the indices of those that were not solved at the first try.
 */
let drill = null;
/** The mistake being tried, its legal moves, the misses so far, and the move that ended it. */
let attempt = null;

const markAt = ([number, ply]) => games[number - 1].moves[ply - 1].mark;
const canPractise = (place) => Boolean(markAt(place)?.answers);

/** The mistakes of the open game from a ply on, then its earlier ones, then those of later games. */
function placesFrom(number, ply, side) {
  const within = (game, index) => (game.moves ?? []).map((_, at) => [index + 1, at + 1]);
  const isWanted = (place) => canPractise(place) && (place[0] !== number || ["", turnOf(games[number - 1], place[1]).side].includes(side));
  const places = games.flatMap(within).filter((place) => place[0] >= number && isWanted(place));
  const turn = ([game, at]) => (game > number ? 2 : Number(at < ply));
  return places.sort((a, b) => turn(a) - turn(b));
}

/** A source is `habit-N`, `from-GAME-PLY-SIDE`, or the name of a figure of the summary. */
function placesOf(source) {
  const [kind, first, second, third] = source.split("-");
  if (kind === "from") return games[first - 1]?.moves ? placesFrom(Number(first), Number(second), third) : [];
  const places = kind === "habit" ? summary.plan?.habits[first]?.places : placesBehind(source);
  return (places ?? []).filter(canPractise);
}

const practise = (source) => visit(`#practice=${source}`);
const practiseFromHere = () => view.nodes.some(canRetry) && practise(`from-${view.number}-${currentMove().ply}-${byId("filter").value}`);
const canRetry = (node) => Boolean(node.mark?.answers) && passesFilter(node);
const practiceAddress = () => `#practice=${drill.source}&at=${drill.index + 1}&missed=${drill.missed.join(".")}`;

/** Says whether there is anything to practise. */
function openDrill(source, index, missed) {
  const places = placesOf(source);
  if (places.length > 0) goOn({ source, places, missed }, Math.min(index, places.length));
  return places.length > 0;
}

function goOn(run, index) {
  const [number, ply] = run.places[Math.min(index, run.places.length - 1)];
  openGame(number, turnOf(games[number - 1], ply).side);
  const fault = (view.node = view.nodes[ply]);
  const { board } = fault.parent;
  const legal = fault.mark.legal.split(",").map((entry) => entry.split(" ")).map(([uci, san]) => {
    return { uci, san, from: squareIndex(uci), to: squareIndex(uci.slice(2)), lands: landing(board, uci) };
  });
  [drill, attempt] = [{ ...run, index }, { fault, legal, misses: 0, end: null }];
  offerHand(index < run.places.length && { board, side: fault.side, legal, redraw: drawAttempt, play: tryOneOf });
  drawGraph(fault.parent);
  pointAtMove(fault.parent);
  keepAddress();
  if (!hand) return tellResult();
  tellAttempt(`${labelled(fault)} was played here. Find a better move for ${capitalised(fault.side)}.`);
}

function drawAttempt() {
  const { fault, misses, end } = attempt;
  byId("game").classList.toggle("aside", Boolean(end));
  if (end) return drawNode(nodeAfter(view.game, fault.parent, end), { caption: "Side line" });
  const hint = misses > 0 ? [[squareIndex(fault.mark.answers[0]), "hint"]] : [];
  drawNode(fault.parent, { rings: [...hint, ...handRings()], caption: `${capitalised(fault.side)} to move` });
}

function drawPractice(title, tone, paragraphs, choices) {
  const verdict = { good: "✓ Right", blunder: "✗ Wrong" }[tone];
  byId("note").className = `card ${tone}`;
  fill(byId("note-head"), [html("h2", {}, title), verdict && html("b", { class: "kind" }, verdict), button("Back to game", () => show(attempt.fault))]);
  fill(byId("note-body"), paragraphs.map((text) => text && html("p", {}, text)));
  fill(byId("note-lines"), [html("div", { class: "choices" }, choices)]);
  // On a touch screen the field would bring up a keyboard over the board.
  if (!view.isByTouch) byId("note-lines").querySelector("input, button").focus({ preventScroll: true });
  drawAttempt();
}

function tellResult() {
  const { source, places, missed } = drill;
  const again = () => goOn({ source, places, missed: [] }, 0);
  const text = `You found ${places.length - missed.length} of ${places.length} at the first try.`;
  drawPractice("Practice done", "", [text], [button("Summary", () => visit(summaryAddress())), button("Once more", again)]);
}

function typedMove() {
  const field = html("input", { "aria-label": "Your move", placeholder: "or type it", size: 8, autocapitalize: "off", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    const moves = movesTyped(field.value, attempt.legal, attempt.fault.parent.board);
    if (new Set(moves.map(({ from, to }) => `${from} ${to}`)).size === 1) tryOneOf(moves);
    else tellAttempt(`"${field.value}" ${moves.length > 0 ? "could be more than one move" : "is no legal move"} here.`);
  };
  return html("form", { onsubmit }, field);
}

/** `choices` stand in for the usual controls. */
function tellAttempt(text, tone = "", choices = null) {
  const { places, index } = drill;
  const onward = () => [button(index + 1 < places.length ? "Next" : "See the result", () => goOn(drill, index + 1))];
  const usual = attempt.end ? onward() : [typedMove(), button(attempt.misses > 0 ? "Answer" : "Hint", () => miss("", ""))];
  const reason = attempt.end && `${labelled(attempt.fault)} ${attempt.fault.mark.reason}`;
  drawPractice(`${index + 1} of ${places.length}`, tone, [text, reason], choices ?? usual);
}

function finish(move) {
  attempt.end = move;
  offerHand(null);
}

function miss(remark, tone) {
  const { fault, legal } = attempt;
  const best = legal.find(({ uci }) => uci === fault.mark.answers[0]);
  if (!drill.missed.includes(drill.index)) drill.missed.push(drill.index);
  if (attempt.misses++ > 0) finish(best);
  const hint = `Hint: move the ${ROLES[fault.parent.board[best.from].toLowerCase()]} on ${squareName(best.from)}.`;
  tellAttempt(remark + (attempt.end ? `The answer is ${best.san}.` : hint), tone);
  keepAddress();
}

function tryMove(move) {
  const { fault } = attempt;
  const rank = fault.mark.answers.indexOf(move.uci);
  if (rank < 0) return miss(`${move.san} is ${move.uci === fault.uci ? "the move of the game" : "not good enough"}. `, "blunder");
  finish(move);
  tellAttempt(rank === 0 ? `Right: ${move.san} is the best move.` : `Right: ${move.san} is good, and so is ${fault.better[0].san}.`, "good");
}

function tryOneOf(moves) {
  if (moves.length === 1) return tryMove(moves[0]);
  tellAttempt("Promote to which piece?", "", promotionChoices(moves, tryMove));
}
