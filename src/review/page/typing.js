// Moves as people type them. The report works offline, so it cannot ask the engine's reader.

const FIGURINES = { "♔♚": "K", "♕♛": "Q", "♖♜": "R", "♗♝": "B", "♘♞": "N", "♙♟": "" };

/** A move without its number, its signs and its marks. */
function bare(text) {
  const letter = (figurine) => Object.entries(FIGURINES).find(([pair]) => pair.includes(figurine))[1];
  const move = text.replace(/^\s*\d+\s*[.…]+|^\s*[1-9]\d*\s|^[\s.…]+/, "").replace(/[♔-♟]/g, letter);
  return move.replace(/e\.?p\.?|[\s.x×:+#=!?‼⁇⁉⁈()/–—−‑-]/g, "");
}

/** The legal moves that some typing may mean, in short or long algebraic or in UCI notation. */
function movesTyped(text, legal, board) {
  const word = bare(text);
  const castles = word.toUpperCase().replaceAll("0", "O");
  if (/^O{2,3}$/.test(castles)) return legal.filter(({ san }) => bare(san) === castles);
  const matching = (pattern) => {
    const [, role, file = "", rank = "", target, promotion = ""] = word.match(pattern) ?? [];
    return legal.filter(({ uci, from, to, lands }) => {
      const [start, mover] = [squareName(from), board[from].toLowerCase()];
      const isMover = role ? mover === role.toLowerCase() : Boolean(file && rank) || (mover === "p" && (file || start[0] === uci[2]));
      const isStart = start.startsWith(file.toLowerCase()) && start.endsWith(rank);
      const isTarget = [to, ...(file && rank ? [lands] : [])].map(squareName).includes(target?.toLowerCase());
      return isMover && isStart && isTarget && ["", uci[4]].includes(promotion.toLowerCase());
    });
  };
  // Case only matters between a bishop and the b-pawn.
  const patterns = [/^([KQRBNP])?([a-h])?([1-8])?([a-h][1-8])([QRBNqrbn])?$/, /^([kqrbnp])?([a-h])?([1-8])?([a-h][1-8])([qrbn])?$/i];
  return patterns.map(matching).find((moves) => moves.length > 0) ?? [];
}
