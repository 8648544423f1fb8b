// The board, with its arrows and their key.

const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** A board is a list of FEN's letters from a8 to h1, with a space for an empty square. */
const boardOf = (fen) => [...fen.split(" ")[0].replace(/\d/g, (count) => " ".repeat(count)).replaceAll("/", "")];
const squareIndex = (name) => name.charCodeAt(0) - 97 + 8 * (8 - Number(name[1]));
const squareName = (index) => "abcdefgh"[index % 8] + (8 - (index >> 3));
const owner = (letter) => (letter === " " ? null : letter < "a" ? "white" : "black");

function corner(index) {
  const shown = view.bottom === "black" ? 63 - index : index;
  return { x: 100 * (shown % 8), y: 100 * (shown >> 3) };
}

/** A pointer's place in the board's own units, and the square there, if any. */
function pointAt(event) {
  const { left, top, width } = byId("board").getBoundingClientRect();
  const [x, y] = [(800 * (event.clientX - left)) / width, (800 * (event.clientY - top)) / width];
  const shown = Math.floor(x / 100) + 8 * Math.floor(y / 100);
  const isInside = Math.min(x, y) >= 0 && Math.max(x, y) < 800;
  return { x, y, index: !isInside ? null : view.bottom === "black" ? 63 - shown : shown };
}

const tile = (index, kind) => svg("rect", { ...corner(index), width: 100, height: 100, class: kind });

function ring(index, kind) {
  const { x, y } = corner(index);
  return svg("rect", { x: x + 4, y: y + 4, width: 92, height: 92, rx: 10, class: kind });
}

function arrow(ends, kind) {
  const [from, to] = ends.map(corner);
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 12;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    d: `M20 -8H${length - 36}V-23L${length} 0L${length - 36} 23V8H20z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`,
    class: `arrow ${kind}`,
  });
}

function coordinates(index) {
  const [{ x, y }, [file, rank]] = [corner(index), squareName(index)];
  return [x === 0 && svg("text", { x: 4, y: y + 22 }, rank), y === 700 && svg("text", { x: x + 83, y: 794 }, file)];
}

const piece = (letter, index, attributes) => svg("use", { href: `#${letter.toLowerCase()}`, ...corner(index), class: owner(letter), ...attributes });

/**
 * `moved` are squares. `rings` are pairs of a square and a class, `arrows` of two squares and a
 * class, and `ghosts` of a square and the letter of a man who is not there. `caption` leads the key.
 */
function drawBoard(board, { moved = [], arrows = [], rings = [], ghosts = [], caption } = {}) {
  const men = board.flatMap((letter, index) => (letter === " " ? [] : [{ letter, index }]));
  fill(byId("board"), [
    board.map((_, index) => tile(index, (index + (index >> 3)) % 2 ? "dark" : "light")),
    moved.map((index) => tile(index, "moved")),
    rings.map(([index, kind]) => ring(index, kind)),
    board.map((_, index) => coordinates(index)),
    ghosts.map(([index, letter]) => piece(letter, index, { opacity: 0.45 })),
    men.map(({ letter, index }) => piece(letter, index, { "data-square": squareName(index) })),
    arrows.filter(([[from, to]]) => from !== to).map(([ends, kind]) => arrow(ends, kind)),
  ]);
  const described = men.map(({ letter, index }) => `${owner(letter)} ${ROLES[letter.toLowerCase()]} ${squareName(index)}`);
  byId("board").setAttribute("aria-label", described.join(", "));
  const names = { better: "better move", best: "best move", reply: "best reply", threat: "threat", plan: "plan", marked: "in the reason" };
  const kinds = new Set([...arrows, ...rings].map(([, kind]) => kind));
  fill(byId("key"), [caption && html("b", {}, caption), [...kinds].map((kind) => names[kind] && html("span", { class: kind }, names[kind]))]);
}
