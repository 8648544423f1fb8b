// The address holds what is shown: `#game=3&ply=47&side=black`, or `#summary`.

/** Browsers refuse to change the address much more often than this, in milliseconds. */
const ADDRESS_PAUSE = 320;
let [addressTimer, addressWrites] = [null, []];

function address() {
  if (view.isSummary) return view.figure ? `#summary=${view.figure}` : "#summary";
  return view.game.error ? `#game=${view.number}` : `#game=${view.number}&ply=${currentMove().ply}&side=${view.bottom}`;
}

/** Notes a step within a game, which Back skips. A held key gets to write only now and then. */
function keepAddress() {
  clearTimeout(addressTimer);
  addressWrites = addressWrites.filter((time) => Date.now() - time < 30 * ADDRESS_PAUSE);
  const write = () => history.replaceState(null, "", address());
  if (addressWrites.length >= 20) addressTimer = setTimeout(write, ADDRESS_PAUSE);
  else addressWrites.push(Date.now()), write();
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
