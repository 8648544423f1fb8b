// What is said of the move on the board: our reason and lines, and the user's own notes.

const labelled = (node) => `${node.label} ${marked(node)}`;

/** Commands such as [%clk] are for programs. */
const comments = (texts = []) =>
  texts
    .map((text) => text.replace(/\[%[^\]]*\]/g, "").trim())
    .map((text) => text && html("span", { class: "comment" }, text));

function lineOfMoves(line) {
  const steps = line.nodes.map((node, index) => {
    node.button = button(index === 0 || node.side === "white" ? labelled(node) : marked(node), () => show(node), { class: "move" });
    return [node.button, comments(node.comments), node.lines.map((inner) => ["(", lineOfMoves(inner), ")"])];
  });
  return [comments(line.comments), steps];
}

const titledLine = (title, line) => html("p", { class: "line" }, html("small", {}, title), lineOfMoves(line));

function accuracyOf(game, side) {
  return game[side].accuracy === null ? "no accuracy" : `${Math.round(game[side].accuracy)}% accuracy`;
}

function introduction(game) {
  const about = [game.event, game.site, playedOn(game), [game.eco, game.opening].join(" ").trim()];
  return [
    game.partial && html("p", {}, "This game's review is partial: only its last moves were judged."),
    html("p", {}, ["white", "black"].map((side) => `${playerName(game, side)}: ${accuracyOf(game, side)}`).join(" · ")),
    html("p", {}, html("small", {}, about.filter(Boolean).join(" · "))),
    html("p", {}, html("small", {}, "Step with the arrow keys, or pick a move. Scores are in pawns, from White's side.")),
  ];
}

function drawNoteHead(node) {
  const { anchor, mark } = node;
  const clock = commands(node, "clk")[0]?.replace(/^0+:/, "");
  const title = anchor ? `${labelled(node)} in a side line` : node.parent ? labelled(node) : "Starting position";
  fill(byId("note-head"), [
    html("h2", {}, title),
    mark && html("span", { class: "kind" }, mark.kind),
    anchor ? button("Back to game", () => show(anchor)) : html("span", { class: "score" }, clock && html("small", { title: "Clock" }, `◷ ${clock} `), node.score),
  ]);
}

/** The words and the lines belong to a move of the game, and stay as they are along that move's side lines. */
function drawNoteBody(node) {
  const { game } = view;
  const { mark, better, sequel } = node;
  const verdict = node.glyphs?.find(isVerdict);
  byId("note").className = `card ${mark?.kind ?? ""}`;
  byId("note").scrollTop = 0;
  fill(byId("note-body"), [
    !node.parent && introduction(game),
    mark && html("p", {}, mark.reason),
    verdict && verdict !== mark?.glyph && html("p", {}, html("small", {}, `The ${verdict} comes from your file.`)),
    html("p", {}, comments(node.comments), !node.next && comments(game.closing)),
    html("p", { id: "aside-comment" }),
  ]);
  fill(byId("note-lines"), [
    better && titledLine(`Better (${mark.better.score})`, { nodes: better }),
    sequel?.length > 0 && titledLine(better ? "Best reply" : "What may follow", { nodes: sequel }),
    node.lines.map((line) => titledLine("Your variation", line)),
  ]);
}

function drawNote(node, isFresh) {
  drawNoteHead(node);
  if (isFresh) drawNoteBody(node.anchor ?? node);
  byId("note-lines").querySelector("[aria-current]")?.removeAttribute("aria-current");
  // A line that scrolls sideways has no room for its comments.
  fill(byId("aside-comment"), [node.anchor && comments(node.comments)]);
  if (node.anchor) {
    node.button.setAttribute("aria-current", "step");
    if (byId("aside-comment").firstChild) reveal(byId("note-body"), byId("aside-comment"));
    for (const box of [node.button.closest(".line"), byId("note-lines"), byId("note")]) reveal(box, node.button);
  }
}
