// A position of a game on the board, with our arrows and the user's own.

const ends = (node) => [squareIndex(node.uci), landing(node.parent.board, node.uci)];

function drawNode(node, extras) {
  drawBoard(node.board, { moved: node.parent && node.uci !== "0000" ? ends(node) : [], ...extras });
}

/** The user's arrows or squares, such as `Ge2e4`, as pairs of their squares and a class. */
function drawings(node, name, pattern) {
  const found = commands(node, name).flatMap((list) => list.split(",")).map((item) => item.trim().match(pattern));
  return found.filter(Boolean).map(([, colour, ...squares]) => [squares.map(squareIndex), `own-${colour}`]);
}

function drawPosition(node) {
  const ours = node.better ? [[node.better[0], "better"], [node.sequel[0], "reply"]].filter(([move]) => move) : [];
  const arrows = [...ours.map(([move, kind]) => [ends(move), kind]), ...drawings(node, "cal", /^([RGBY])([a-h][1-8])([a-h][1-8])$/)];
  const own = drawings(node, "csl", /^([RGBY])([a-h][1-8])$/).map(([[index], kind]) => [index, kind]);
  const rings = [...(node.squares ?? []).map((name) => [squareIndex(name), "marked"]), ...own];
  // The better move may be by the man who has just moved.
  const starts = node.better ? [squareIndex(node.better[0].uci)] : [];
  const ghosts = starts.filter((index) => node.board[index] === " ").map((index) => [index, node.parent.board[index]]);
  drawNode(node, { arrows, rings, ghosts, caption: node.anchor && "Side line" });
}
