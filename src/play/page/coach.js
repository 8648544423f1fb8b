// What happens after each change: the engine's turn, the coach's word, or the analysis.

/** A reply that comes at once is hard to see. In milliseconds. */
const LEAST_PAUSE = 300;

const pawns = (cp) => (cp > 0 ? "+" : "") + (cp / 100).toFixed(2);
const scoreText = ({ cp, mate }) => (mate === undefined ? pawns(cp) : `#${mate}`);
const lastMove = () => `${position.steps[view.at - 1].label} ${position.steps[view.at - 1].san}`;

async function proceed(signal) {
  await layOut(signal);
  await (view.mode === "play" ? playOn(signal) : analyse(signal));
}

function tellEnd(text) {
  tell("", "Game over", [text], [view.moves.length > 0 && button("Review the game", review), button("New game", openSetup)]);
}

/** Says whether the person's last move is a mistake, which they may then take back. */
async function warnOfMistake(signal) {
  tell("", "The coach is looking");
  const { kind, glyph, fault, explanation } = await ask("verdict", onBoard(), signal);
  if (!["mistake", "blunder"].includes(kind)) return false;
  const title = `${lastMove()}${glyph} is a ${kind}`;
  const choices = () => [button("Try again", takeBack), button("Play on", () => ((view.judged = view.at), begin(proceed)))];
  const showWhy = () => tell(kind, title, [explanation.text], choices());
  tell(kind, title, [fault || "There is something much better."], [choices(), button("Show the better move", showWhy)]);
  mark({ arrows: fault && explanation.worse.uci[1] ? [[lineEnds({ uci: explanation.worse.uci.slice(1) }), "reply"]] : [] });
  return true;
}

async function playOn(signal) {
  if (!view.isLive) return tell("", "No game is under way", [], [button("New game", openSetup)]);
  if (view.at < view.moves.length) return tell("", "An earlier position", [], [button("Back to the game", () => goTo(view.moves.length))]);
  if (position.ending) return tellEnd(position.ending);
  if (view.result) return tellEnd("You have resigned.");
  byId("resign").disabled = false;
  if (position.turn === view.side) return offerTurn(signal);
  if (view.hasCoach && view.judged < view.at && (await warnOfMistake(signal))) return;
  view.judged = view.at;
  tell("", `${view[position.turn]} is thinking`);
  const pause = new Promise((done) => setTimeout(done, LEAST_PAUSE));
  const [{ san }] = await Promise.all([ask("move", { ...onBoard(), elo: view.elo }, signal), pause]);
  signal.throwIfAborted();
  view.at = view.moves.push(san);
  await proceed(signal);
}

async function offerTurn(signal) {
  const rival = view[otherSide(view.side)];
  const said = view.at > 0 ? `${rival} played ${lastMove()}.` : `You play ${capitalised(view.side)} against ${rival}.`;
  byId("hint").disabled = false;
  letMove();
  tell("", "Your move", [said]);
  const threat = view.hasCoach && (await ask("threat", onBoard(), signal));
  if (!threat.text) return;
  tell("inaccuracy", "Your move, and watch out", [said, threat.text]);
  mark({ arrows: [[ends(threat.move), "threat"]] });
}

function hint() {
  begin(async (signal) => {
    tell("", "The coach is looking");
    const { move, reason } = await ask("hint", onBoard(), signal);
    const answer = () => (tell("good", `Play ${move.san}`, [reason]), mark({ arrows: [[ends(move), "best"]], rings: [] }));
    const role = ROLES[boardOf(position.fen)[squareIndex(move.from)].toLowerCase()];
    tell("good", "Hint", [`Move the ${role} on ${move.from}.`], [button("Show the move", answer)]);
    mark({ rings: [[squareIndex(move.from), "hint"]] });
  });
}

function drawLines({ depth, lines }, reasons) {
  const row = (each) => {
    const head = html("span", {}, html("b", {}, scoreText(each.score)), ` ${each.text}`);
    return button([head, html("small", {}, reasons.get(each.san[0]) ?? "")], () => playMove(each.san[0]), { class: "best-line" });
  };
  fill(byId("lines"), [html("h2", {}, "Best lines ", html("small", {}, `depth ${depth}`)), lines.map(row)]);
  mark({ arrows: [[lineEnds(lines[0]), "best"], ...(marks.arrows ?? []).filter(([, kind]) => kind !== "best")] });
}

function drawExamination({ overview, static: ledger, threat, plans, plans_text: text }) {
  const threatText = threat && `${capitalised(otherSide(position.turn))} ${threat.text}.`;
  fill(byId("plans"), text || threat ? [html("h2", {}, text ? "Plans" : "Threat"), [threatText, text].map((each) => each && html("p", {}, each))] : []);
  const squaresOf = (count) => plans.map(({ squares }) => squares.map(squareIndex)).filter(({ length }) => length === count);
  const aims = squaresOf(1).map(([index]) => [index, "plan"]);
  mark({ arrows: [...(marks.arrows ?? []), ...squaresOf(2).map((way) => [way, "plan"])], rings: aims });
  const cells = (name, cp) => [html("span", {}, name), html("span", {}, cp === null ? "" : pawns(cp))];
  const detail = (each) => {
    const point = () => mark({ rings: [...aims, ...each.squares.map((name) => [squareIndex(name), "marked"])] });
    return button(cells(each.text, each.cp), point, { class: "entry", onpointerenter: point });
  };
  const section = ({ heading, cp, details }) => [html("b", { class: "entry" }, cells(heading, cp)), details.map(detail)];
  fill(byId("ledger"), [html("h2", {}, "Ledger"), overview.map(section), html("b", { class: "entry" }, cells("Total, in pawns for White", ledger.cp))]);
}

async function analyse(signal) {
  for (const id of ["lines", "plans", "ledger"]) fill(byId(id), []);
  letMove();
  const way = view.aside ? [button("Back to the game", leaveAside)] : [];
  if (view.at === 0) tell("", view.white && view.moves.length > 0 ? `${view.white} – ${view.black}` : "Analysis", ["Move either side. Each move gets its verdict."]);
  else if (position.steps[view.at - 1].uci === "0000") tell("", "A null move", [], way);
  else {
    tell("", lastMove(), ["…"], way);
    const { kind, glyph, explanation } = await ask("verdict", onBoard(), signal);
    tell(kind ?? (explanation.is_best ? "good" : ""), [lastMove() + (glyph ?? ""), kind].filter(Boolean).join(" · "), [explanation.text, position.ending], way);
  }
  if (position.legal.length === 0) return;
  let latest = null;
  const reasons = new Map();
  await ask("analysis", onBoard(), signal, ({ analysis, examination, reasons: lines }) => {
    latest = analysis ?? latest;
    for (const { san, reason } of lines ?? []) if (reason) reasons.set(san[0], reason);
    if (examination) drawExamination(examination);
    else if (latest) drawLines(latest, reasons);
  });
}

function review() {
  begin(async (signal) => {
    const bar = html("progress", { max: view.moves.length + 1, value: 0, "aria-label": "Moves reviewed" });
    tell("", "Reviewing the game", [bar], [button("Stop", () => begin(proceed))]);
    const game = { ...wholeGame(), side: view.isLive ? view.side : null };
    const { report } = await ask("review", game, signal, ({ judged }) => judged && (bar.value = judged));
    location.href = report;
  });
}
