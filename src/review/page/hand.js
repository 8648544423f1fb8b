// Making a move on the board, by click, tap or drag.

/**
 * While a move is wanted: the `board`, the `side` to move, its `legal` moves, each with the squares
 * `from`, `to` and `lands`, and what to do to `redraw` the board and to `play` one of some moves.
 * There are several only for a promotion. For castling, `to` is the rook's square.
 */
let hand = null;

function offerHand(offer) {
  hand = offer ? { ...offer, held: null, isDragging: false } : null;
  byId("board").classList.toggle("open", Boolean(hand));
}

/** The piece in hand, and where it can go. */
function handRings() {
  const targets = hand?.legal.filter(({ from }) => from === hand.held) ?? [];
  return hand && hand.held !== null ? [[hand.held, "held"], ...targets.map(({ lands }) => [lands, "target"])] : [];
}

/** Moves the piece in hand to a square, if it can go there. */
function dropOn(index) {
  const own = hand.legal.filter(({ from }) => from === hand.held);
  const exact = own.filter(({ to }) => to === index);
  const moves = exact.length > 0 ? exact : own.filter(({ lands }) => lands === index);
  if (moves.length === 0 || index === hand.held) return false;
  hand.held = null;
  hand.play(moves);
  return true;
}

const promotionChoices = (moves, play) => moves.map((move) => button(capitalised(ROLES[move.uci[4]]), () => play(move)));

function listenToBoard() {
  const board = byId("board");
  const whileOpen = (action) => (event) => void (hand && action(event, pointAt(event)));
  board.onpointerdown = whileOpen((event, { index }) => {
    if (event.button !== 0 || index === null || dropOn(index)) return;
    hand.held = owner(hand.board[index]) === hand.side ? index : null;
    hand.isDragging = hand.held !== null;
    hand.redraw();
    board.setPointerCapture(event.pointerId);
  });
  board.onpointermove = whileOpen((_, { x, y }) => {
    if (!hand.isDragging) return;
    const held = board.querySelector(`[data-square=${squareName(hand.held)}]`);
    board.append(make(held, { x: x - 50, y: y - 50 }, []));
  });
  board.onpointerup = board.onpointercancel = whileOpen((event, { index }) => {
    if (!hand.isDragging) return;
    hand.isDragging = false;
    if (event.type === "pointercancel" || !dropOn(index)) hand.redraw();
  });
}
