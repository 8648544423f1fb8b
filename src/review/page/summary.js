// The training plan, and the totals over all games. Each figure opens the list of its moves.

const summary = JSON.parse(document.querySelector("script.summary").textContent);
const GLYPHS = ["?!", "?", "??"];
const FIRST_ROWS = 10;

/** It names the kind of mistake, and not the reason, which would give the answer away. */
function moveLink([number, ply]) {
  const game = games[number - 1];
  const move = game.moves[ply - 1];
  const title = html("b", { class: move.mark.kind }, `${turnOf(game, ply).label} ${move.san}${move.mark.glyph}`);
  return html("li", {}, html("a", { href: `#game=${number}&ply=${ply}` }, title, html("small", {}, ` ${gameTitle(number)}`), html("p", {}, move.mark.topic)));
}

const gameLink = (number, note) => html("li", {}, html("a", { href: `#game=${number}` }, gameTitle(number), note));

function practiceButton(source) {
  const count = placesOf(source).length;
  return count > 0 && button(`Practise ${counted(count, "position")}`, () => practise(source), { class: "practise" });
}

function trainingPlan({ title, habits, remarks }) {
  const habit = (each, index) => html("div", { class: "card habit" }, html("h3", {}, `${index + 1}. ${each.title}`), html("p", {}, each.evidence), practiceButton(`habit-${index}`));
  return [html("h2", {}, title), habits.map(habit), remarks.map((remark) => html("p", {}, remark))];
}

/** A figure's name has its table, its row, and `games`, `moves` or one of the kinds of fault. */
function placesBehind(name) {
  const [table, row, figure] = name.split("-");
  const faults = summary.tables[table]?.rows[row]?.faults ?? [];
  return faults[Object.keys(FAULTS).indexOf(figure)] ?? faults.flat().sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

function listBehind(name) {
  const [[table, row, figure], places] = [name.split("-"), placesBehind(name)];
  const isOfGames = figure === "games" || places.length === 0;
  const items = isOfGames ? summary.tables[table].rows[row].games.map((number) => gameLink(number)) : places.map(moveLink);
  return html("tr", { class: "behind" }, html("td", { colspan: 6 }, practiceButton(name), html("ul", {}, items)));
}

/** Opens a figure's list under its row, in the place of any other. Returns its button. */
function openFigure(name) {
  const sheet = byId("summary");
  sheet.querySelector(".behind")?.remove();
  sheet.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
  const opener = [...sheet.querySelectorAll("[data-figure]")].find((each) => each.dataset.figure === name);
  view.figure = opener ? name : null;
  if (!opener) return null;
  opener.setAttribute("aria-expanded", "true");
  opener.closest("tr").hidden = false;
  opener.closest("tr").after(listBehind(name));
  return opener;
}

function toggleFigure({ currentTarget: opener }) {
  const top = opener.getBoundingClientRect().top;
  openFigure(view.figure === opener.dataset.figure ? null : opener.dataset.figure);
  // A list that closes above must not pull the figure from under the pointer.
  byId("summary").scrollTop += opener.getBoundingClientRect().top - top;
  const list = byId("summary").querySelector(".behind");
  if (list) for (const part of [list, opener]) reveal(byId("summary"), part);
  keepAddress();
}

function summaryTable(table, tableIndex) {
  const line = (row, rowIndex) => {
    const cell = (figure, text) => {
      const attributes = { class: `link ${figure}`, "data-figure": `${tableIndex}-${rowIndex}-${figure}`, "aria-expanded": "false" };
      return html("td", {}, text === 0 ? "–" : button(String(text), toggleFigure, attributes));
    };
    return html(
      "tr",
      { hidden: rowIndex >= FIRST_ROWS },
      html("th", { scope: "row" }, row.name),
      cell("games", row.games.length),
      cell("moves", table.is_of_faults ? row.moves : `${Math.round(row.accuracy)}%`),
      Object.keys(FAULTS).map((kind, index) => cell(kind, row.faults[index].length)),
    );
  };
  const heads = [table.title, "games", table.is_of_faults ? "in all" : "accuracy", ...GLYPHS];
  const head = html("tr", {}, heads.map((text) => html("th", { scope: "col" }, text)));
  const rows = table.rows.map(line);
  const showAll = () => (rows.forEach((row) => (row.hidden = false)), more.remove(), rows[FIRST_ROWS].querySelector("button").focus());
  const more = html("tr", {}, html("td", { colspan: 6 }, button(`Show all ${rows.length}`, showAll, { class: "link" })));
  return html("table", { class: "card" }, html("thead", {}, head), html("tbody", {}, rows, rows.length > FIRST_ROWS && more));
}

/** Comes back to the link by which the summary was left, or else to the figure. */
function returnToFigure(name) {
  if (name === view.figure && view.link?.isConnected) return view.link.focus();
  const opener = openFigure(name);
  if (opener) reveal(byId("summary"), opener);
}

function drawSummary() {
  byId("summary").onclick = (event) => (view.link = event.target.closest("a"));
  const left = summary.left_out.map(({ game, cause }) => gameLink(game, html("p", {}, capitalised(cause))));
  fill(byId("summary"), [
    summary.plan && trainingPlan(summary.plan),
    html("p", {}, "?! is an inaccuracy, ? a mistake and ?? a blunder. Each figure opens the moves behind it."),
    summary.tables.map(summaryTable),
    left.length > 0 && [html("h2", {}, "Not counted"), html("ul", {}, left)],
  ]);
}
