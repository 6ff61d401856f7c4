// A sample that was opened from a table is one of a list: its column's, or that of a cell which lists tasks.
// The address names the list and the place in it, so that "Next task" walks it even in a page that was sent on.

const TABLES = [...document.querySelectorAll("main .figures")];
const samplesIn = (holder) => [...(holder?.querySelectorAll("a") ?? [])].filter((link) => parse(link.hash).has("task"));

/** `table.column`, `table.column.row`, or `pair.paragraph`. */
function listNamed(name) {
  const [table, column, row] = name.split(".");
  if (table === "pair") return samplesIn(byId("pair")?.children[column]);
  const rows = [...(TABLES[table]?.tBodies[0].rows ?? [])];
  return (row === undefined ? rows : [rows[row]]).flatMap((one) => samplesIn(one?.cells[column]));
}

/** The keys that place a link in its list. A race's winner stands in the ranking. */
function placeInList(link) {
  const paragraph = link.closest("#pair p");
  const own = link.closest("#won") ? samplesIn(byId("ranking")).find((other) => other.hash === link.hash) : link;
  const cell = own.closest("td");
  if (!parse(link.hash).has("task") || !(cell || paragraph)) return {};
  const parts = paragraph ? ["pair", [...byId("pair").children].indexOf(paragraph)]
    : [TABLES.indexOf(cell.closest("table")), cell.cellIndex, ...(cell.matches(".listed") ? [cell.parentElement.sectionRowIndex] : [])];
  const list = parts.join(".");
  return { list, item: listNamed(list).indexOf(own) };
}

/** Null unless the address is in a list. A step beyond either end is undefined. */
function walkOf(state) {
  const [links, item] = [listNamed(state.get("list") ?? ""), Number(state.get("item"))];
  if (!links[item]) return null;
  const step = (direction) => links[item + direction] && {
    ...without(["task", "suite", ...PANE_KEYS]), ...Object.fromEntries(parse(links[item + direction].hash)), item: item + direction,
  };
  return { step, words: `${item + 1} of ${figure(links.length)}`, title: links[item].closest(".card").querySelector("h2").textContent };
}
