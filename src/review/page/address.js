// The address holds what is shown: `#game=3&ply=47&side=black`, or `#summary`.

/** Browsers refuse to change the address much more often than so many times in so many milliseconds. */
const [MOST_WRITES, WRITE_PERIOD] = [20, 10_000];
const WRITE_DELAY = 300;
let [addressTimer, addressWrites] = [null, []];

const summaryAddress = () => (view.figure ? `#summary=${view.figure}` : "#summary");
const gameAddress = () => `#game=${view.number}` + (view.node ? `&ply=${currentMove().ply}&side=${view.bottom}` : "");
const address = () => (view.isSummary ? summaryAddress() : gameAddress());

/** Notes a step within a game, which Back skips. After many quick steps it waits for a pause. */
function keepAddress() {
  clearTimeout(addressTimer);
  addressWrites = addressWrites.filter((time) => Date.now() - time < WRITE_PERIOD);
  const write = () => history.replaceState(null, "", address());
  if (addressWrites.length >= MOST_WRITES) return (addressTimer = setTimeout(write, WRITE_DELAY));
  addressWrites.push(Date.now());
  write();
}

/** Goes to another game or to the summary, in a way that Back undoes. */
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
  openGame(within("game", 1, games.length), fields.get("side"));
  if (!view.game.error) show(view.nodes[within("ply", 0, view.game.moves.length)]);
}
