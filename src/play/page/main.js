// The controls.

const MOST_BYTES = 1 << 20;
const LEVELS = Array.from({ length: 11 }, (_, step) => 800 + 200 * step);

function change(changes) {
  Object.assign(view, changes);
  begin(proceed);
}

const goTo = (at) => change({ at, aside: at > view.aside?.from ? view.aside : null });
const leaveAside = () => goTo(view.aside.from);

/** In analysis, a move that departs from the game starts a side line, so that the game is kept. */
function playMove(san) {
  const { at, aside, moves } = view;
  if (line()[at] === san) return goTo(at + 1);
  const goesOn = !aside && at === moves.length && (view.mode === "play" || !(view.isLive || view.result));
  if (goesOn) return change({ moves: [...moves, san], at: at + 1 });
  const from = aside?.from ?? at;
  change({ aside: { from, moves: [...line().slice(from, at), san] }, at: at + 1 });
}

async function playTyped(event) {
  event.preventDefault();
  if (!hand) return;
  const { fen, moves } = onBoard();
  try {
    const { steps } = await ask("position", { fen, moves: [...moves, byId("typed").value] }, work.signal);
    byId("typed").value = "";
    playMove(steps.at(-1).san);
  } catch (error) {
    tell("blunder", "Your move", [capitalised(error.message)]);
  }
}

/** Back to the position before the person's last move. */
function takeBack() {
  const at = position.steps.findLastIndex((step) => step.side === view.side);
  change({ moves: view.moves.slice(0, at), at, judged: at, result: null });
}

function openDialog(id) {
  byId(id).querySelector(".trouble").textContent = "";
  if (!byId(id).open) byId(id).showModal();
}

const openSetup = () => openDialog("setup");

/** Does what a dialog is for, and tells a failure in it. */
async function inDialog(id, action) {
  try {
    await action();
  } catch (error) {
    openDialog(id);
    byId(id).querySelector(".trouble").textContent = capitalised(error.message);
  }
}

async function startGame({ elements }) {
  const from = elements.start.value;
  const fen = { here: position?.fen, fen: elements.fen.value }[from];
  const { start } = await ask("position", { fen, chess960: from === "960" });
  const side = elements.side.value || (Math.random() < 0.5 ? "white" : "black");
  const elo = Number(elements.elo.value) || null;
  const names = { [side]: "You", [otherSide(side)]: `Plumbline ${elo ?? ""}`.trim() };
  byId("setup").close();
  change({ mode: "play", fen: start, moves: [], aside: null, at: 0, judged: 0, result: null, isLive: true, side, bottom: side, elo, ...names });
}

function openGame({ fen, moves, white = null, black = null, result }) {
  byId("load").close();
  change({ mode: "analyse", fen, moves, aside: null, at: 0, isLive: false, white, black, result: result === "*" ? null : result });
}

/** `source` is a text or a file. */
async function load(source) {
  fill(byId("found"), []);
  if (new Blob([source]).size > MOST_BYTES) throw new Error("this is larger than 1 MiB. 'plumbline annotate' takes files of any size.");
  const { games, has_more: hasMore } = await ask("load", source);
  if (games.length === 1 && games[0].error) throw new Error(games[0].error);
  if (games.length === 1) return openGame(games[0]);
  const title = (game) => game.error ?? `${game.white ?? "White"} – ${game.black ?? "Black"} ${game.result}`;
  const choice = (game, index) => button(`${index + 1}. ${title(game)}`, () => openGame(game), { disabled: Boolean(game.error) });
  openDialog("load");
  fill(byId("found"), [games.map(choice), hasMore && html("p", {}, `Only the first ${games.length} games are shown.`)]);
}

async function save() {
  const { pgn } = await ask("pgn", wholeGame());
  const link = html("a", { href: URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" })), download: "game.pgn" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const ACTIONS = {
  "to-play": () => change({ mode: "play", aside: null, at: view.moves.length }),
  "to-analyse": () => change({ mode: "analyse" }),
  "to-setup": openSetup,
  "to-load": () => openDialog("load"),
  save: () => save().catch((error) => tell("blunder", "The game was not saved", [capitalised(error.message)])),
  back: () => goTo(Math.max(view.at - 1, 0)),
  forward: () => goTo(Math.min(view.at + 1, line().length)),
  flip: () => ((view.bottom = otherSide(view.bottom)), localStorage.setItem(STORE, JSON.stringify(view)), drawTable()),
  "take-back": takeBack,
  hint,
  resign: () => change({ result: view.side === "white" ? "0-1" : "1-0" }),
  coach: () => change({ hasCoach: !view.hasCoach, judged: view.at }),
  review,
};

function obeyKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const step = byId("typed").value === "" && { ArrowLeft: ACTIONS.back, ArrowRight: ACTIONS.forward }[event.key];
  if (step) (event.preventDefault(), step());
  else if (/^\w$/.test(event.key)) byId("typed").focus();
}

function listenToDialogs() {
  const [setup, loader] = [byId("setup-form"), byId("load-form")];
  fill(setup.elements.elo, [LEVELS.map((elo) => html("option", {}, String(elo))), html("option", { value: "" }, "Full strength")]);
  setup.elements.elo.value = view.elo ?? "";
  setup.elements.start.onchange = () => (setup.elements.fen.hidden = setup.elements.start.value !== "fen");
  setup.onsubmit = (event) => (event.preventDefault(), inDialog("setup", () => startGame(setup)));
  const take = (source) => inDialog("load", () => load(source));
  loader.onsubmit = (event) => (event.preventDefault(), take(loader.elements.text.value));
  loader.elements.file.onchange = ({ target }) => target.files[0] && take(target.files[0]).then(() => (target.value = ""));
  for (const cancel of document.querySelectorAll(".cancel")) cancel.onclick = () => cancel.closest("dialog").close();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => (event.preventDefault(), take(event.dataTransfer.files[0] ?? event.dataTransfer.getData("text")));
  document.onpaste = (event) => void (event.target.closest?.("input, textarea") || take(event.clipboardData.getData("text")));
}

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
byId("typing").onsubmit = playTyped;
document.onkeydown = obeyKey;
document.addEventListener("wheel", scrollSidewaysByWheel, { passive: true });
// This also runs on the way back from a review.
window.onpageshow = () => begin(proceed);
window.onpagehide = () => work.abort();
ignoreStrayClicks();
listenToBoard();
listenToDialogs();
