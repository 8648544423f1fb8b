// The games, and each one as a tree of positions.

const FAULTS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };
const games = [...document.querySelectorAll("script.game")].map((source) => JSON.parse(source.textContent));

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const playerName = (game, side) => game[side].name ?? capitalised(side);
const pairing = (game) => `${playerName(game, "white")} – ${playerName(game, "black")}`;
const outcome = (game) => game.result.replaceAll("1/2", "½").replace("*", "");
const playedOn = (game) => game.date?.replaceAll(".??", "");

/** Where a move's piece lands. Castling is written as the king taking its rook. */
function landing(board, uci) {
  const [from, to] = [squareIndex(uci), squareIndex(uci.slice(2))];
  return owner(board[from]) === owner(board[to]) ? (from & 56) + (to > from ? 6 : 2) : to;
}

function boardAfter(board, uci) {
  if (uci === "0000") return board;
  const [from, to, next] = [squareIndex(uci), squareIndex(uci.slice(2)), [...board]];
  const [piece, target, lands] = [board[from], board[to], landing(board, uci)];
  next[from] = next[to] = " ";
  if (owner(piece) === owner(target)) next[lands + (to > from ? -1 : 1)] = target;
  // En passant.
  if (piece.toLowerCase() === "p" && target === " ") next[(from & 56) + (to % 8)] = " ";
  next[lands] = uci[4] ? (owner(piece) === "white" ? uci[4].toUpperCase() : uci[4]) : piece;
  return next;
}

/** The side and the label of a game's move, counted from 1. */
function turnOf(game, ply) {
  const fields = game.fen.split(" ");
  const count = 2 * Number(fields[5]) + (fields[1] === "b") + ply - 1;
  return count % 2 ? { side: "black", label: `${count >> 1}...` } : { side: "white", label: `${count >> 1}.` };
}

const isVerdict = (glyph) => /^[!?]+$/.test(glyph);

/** A move with our glyph and the user's. A verdict of the user's that is not ours stands in brackets. */
function marked(move) {
  const own = move.glyphs ?? [];
  const verdict = move.mark?.glyph ?? own.find(isVerdict) ?? "";
  const others = own.filter((glyph) => glyph !== verdict).map((glyph) => (isVerdict(glyph) ? `(${glyph})` : glyph));
  return [move.san + verdict, ...others].join(" ");
}

/** The position after a move. `anchor` is the move of the game that a side line belongs to. */
function nodeAfter(game, parent, move, anchor) {
  const ply = parent.ply + 1;
  return { ...move, ...turnOf(game, ply), ply, parent, anchor, board: boardAfter(parent.board, move.uci) };
}

function chain(game, parent, moves, anchor) {
  const nodes = [];
  for (const move of moves) nodes.push(nodeAfter(game, nodes.at(-1) ?? parent, move, anchor));
  nodes.forEach((node, index) => {
    node.next = nodes[index + 1];
    node.lines = (node.variations ?? []).map((line) => ({
      comments: line.comments,
      nodes: chain(game, node.parent, line.moves, anchor ?? node),
    }));
  });
  return nodes;
}

/** The starting position and the one after each move, with their side lines. */
function mainLine(game) {
  const start = { ply: 0, board: boardOf(game.fen), comments: game.comments, lines: [] };
  const nodes = [start, ...chain(game, start, game.moves)];
  start.next = nodes[1];
  for (const node of nodes.filter((node) => node.mark)) {
    const [played, ...sequel] = node.mark.sequel.moves;
    node.squares = played.squares;
    node.sequel = chain(game, node, sequel, node);
    node.better = node.mark.better && chain(game, node.parent, node.mark.better.moves, node);
  }
  return nodes;
}

/** Every position in the side lines of a move. */
function sideNodes(node) {
  const nodes = [node.better ?? [], node.sequel ?? [], node.lines.map((line) => line.nodes)].flat(2);
  return nodes.flatMap((each) => [each, ...sideNodes(each)]);
}

/** The operands of a command such as [%clk] in a move's comments. */
const commands = (node, name) =>
  (node.comments ?? []).flatMap((text) => [...text.matchAll(new RegExp(`\\[%${name}\\s+([^\\]]*)\\]`, "g"))].map((found) => found[1].trim()));
