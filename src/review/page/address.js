// The address holds what is shown: `#game=3&ply=47&side=black`, `#summary` or `#practice=...`.

/** Browsers refuse to change the address much more often than so many times in so many milliseconds. */
const [MOST_WRITES, WRITE_PERIOD] = [20, 10_000];
const WRITE_DELAY = 300;
let [addressTimer, addressWrites] = [null, []];

const summaryAddress = () => (view.figure ? `#summary=${view.figure}` : "#summary");

function gameAddress() {
  if (!view.node) return `#game=${view.number}`;
  const aside = view.node.anchor ? `&aside=${sideNodes(view.node.anchor).indexOf(view.node) + 1}` : "";
  const filter = byId("filter").value === (view.game.player ?? "") ? "" : `&filter=${byId("filter").value || "both"}`;
  return `#game=${view.number}&ply=${currentMove().ply}&side=${view.bottom}${aside}${filter}`;
}

const address = () => (view.isSummary ? summaryAddress() : drill ? practiceAddress() : gameAddress());

/** Notes a step within a game, which Back skips. After many quick steps it waits for a pause. */
function keepAddress() {
  clearTimeout(addressTimer);
  addressWrites = addressWrites.filter((time) => Date.now() - time < WRITE_PERIOD);
  const write = () => history.replaceState(null, "", address());
  if (addressWrites.length >= MOST_WRITES) return (addressTimer = setTimeout(write, WRITE_DELAY));
  addressWrites.push(Date.now());
  write();
}

/** Goes to another game, to the summary or to practice, in a way that Back undoes. */
function visit(hash) {
  history.replaceState(null, "", address());
  history.pushState(null, "", hash);
  followAddress();
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const within = (name, least, most) => Math.max(least, Math.min(parseInt(fields.get(name)) || least, most));
  clearTimeout(addressTimer);
  if (fields.has("summary")) return openSummary(fields.get("summary"));
  const missed = [...new Set((fields.get("missed") ?? "").split(".").filter(Boolean).map(Number))];
  if (fields.has("practice") && openDrill(fields.get("practice"), within("at", 1, Infinity) - 1, missed)) return;
  openGame(within("game", 1, games.length), fields.get("side"), fields.get("filter"));
  if (view.game.error) return;
  const node = view.nodes[within("ply", 0, view.game.moves.length)];
  show(sideNodes(node)[within("aside", 0, Infinity) - 1] ?? node);
}
