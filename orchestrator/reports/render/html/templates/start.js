// Draws the page from its address, at the start and whenever that changes.

const PAPER = 660; // pixels across a card on A4
const drawn = { width: byId("grid").clientWidth };

function draw() {
  const state = parse(location.hash);
  // The grid is slow to draw, and a list of tasks that is drawn again loses the keyboard's focus.
  const filters = JSON.stringify([...FILTER_KEYS.map((key) => state.get(key)), drawn.width]);
  if (filters !== drawn.filters) {
    Object.assign(drawn, { filters, selection: selectionOf(state) });
    drawGrid(drawn.selection, drawn.width);
  }
  drawFilters(drawn.selection);
  const pair = JSON.stringify([state.get("a"), state.get("b")]);
  if (VERSUS && pair !== drawn.pair) drawPair(state);
  drawn.pair = pair;
  const unknown = [...drawn.selection.unknown, ...drawViewer(state, drawn.selection)];
  Object.assign(byId("unknown"), { textContent: unknown.join(" "), hidden: !unknown.length });
  if (unknown.length) byId("unknown").scrollIntoView({ block: "nearest" });
}

/** An open sample hides the page's scroll bar, which is no reason to lay the grid out again. */
function fitGrid() {
  if (shown || drawn.width === byId("grid").clientWidth) return;
  drawn.width = byId("grid").clientWidth;
  requestAnimationFrame(draw);
}

if (byId("winner")) {
  const [pre, code] = [byId("winner"), byId("winner").textContent];
  byId("won").firstElementChild.append(copyButton(code, highlight(pre, code, languageOf(INDEX.tasks[0]))));
}

const isFirstVisit = !history.state;
addEventListener("click", follow);
addEventListener("popstate", arrive);
addEventListener("beforeprint", () => drawGrid(drawn.selection, PAPER));
addEventListener("afterprint", () => drawGrid(drawn.selection, drawn.width));
addEventListener("pageshow", (event) => event.persisted && arrive());
new ResizeObserver(fitGrid).observe(byId("matches"));
addEventListener("popstate", fitGrid); // the window may have been resized behind a sample
arrive();
if (isFirstVisit && byId("unknown").hidden) scrollToSection();
