// The task by model grid and its filters. Tasks wrap in bands, so that the grid fits any width.

const CELL = 26; // pixels, with the gap
const WIDEST_CELL = 34;
const chosen = (id) => byId(id).value;

function fill(id, options) {
  const before = chosen(id);
  byId(id).replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  if (options.some(([value]) => String(value) === before)) byId(id).value = before;
}

/** Offers the values that `entries` have, and gives those that the choice leaves. */
function narrow(id, entries) {
  const counts = [...tally(entries, (entry) => entry.outcome[id])].filter(([name]) => name);
  counts.sort((a, b) => b[1] - a[1]);
  fill(id, [["", "all"], ...counts.map(([name, count]) => [name, `${name} (${figure(count)})`])]);
  const value = chosen(id);
  return value ? entries.filter((entry) => entry.outcome[id] === value) : entries;
}

function searchedTasks() {
  const words = chosen("search").trim().toLowerCase();
  const named = INDEX.tasks.map(({ id }) => [id, id.split("/").at(-1)].some((name) => name.toLowerCase() === words));
  if (named.includes(true)) return named;
  return INDEX.tasks.map((task) => `${task.id} ${task.statement}`.toLowerCase().includes(words));
}

function cell(entries, total, name) {
  if (!entries) return element("button", { type: "button", className: "cell", disabled: true, title: name });
  const counts = tally(entries, (entry) => entry.outcome.verdict);
  const verdicts = Object.keys(LETTERS).filter((verdict) => counts.has(verdict));
  const summary = total > 1
    ? verdicts.map((verdict) => `${counts.get(verdict)} ${verdict}`).join(", ")
    : `${verdicts[0]} ${entries[0].outcome.reason}`.trim();
  const button = element("button", { type: "button", className: `cell ${verdicts[0]}`, title: `${name}: ${summary}` });
  button.setAttribute("aria-label", button.title);
  button.onclick = () => openViewer(entries);
  if (counts.get(verdicts[0]) === total) {
    button.append(LETTERS[verdicts[0]]);
  } else {
    let filled = 0;
    const stops = verdicts.map((verdict) => `var(--${verdict}) 0 ${(filled += (100 * counts.get(verdict)) / total)}%`);
    button.style.background = `linear-gradient(to top, ${stops}, var(--well) 0)`;
  }
  return button;
}

function band(tasks, models, layout, cellOf) {
  const heads = tasks.map((task) => element("th",
    { scope: "col", className: layout.upright ? "upright" : "", title: INDEX.tasks[task].id },
    element("span", {}, layout.labels.get(task))));
  const corner = element("td", {});
  corner.style.width = `${layout.names}px`;
  const rows = models.map((model) => element("tr", {},
    element("th", { scope: "row", title: modelName(model) }, layout.nameOf(model)),
    ...tasks.map((task) => element("td", {}, cellOf(task, model)))));
  const table = element("table", { className: "band" }, element("tr", {}, corner, ...heads), ...rows);
  table.style.width = `${layout.names + 4 + layout.cell * tasks.length}px`;
  return table;
}

function* bands(tasks, models, cellOf) {
  const width = byId("grid").clientWidth;
  const short = new Map(tasks.map((task) => [task, INDEX.tasks[task].id.split("/").at(-1)]));
  const labels = new Set(short.values()).size === tasks.length
    ? short : new Map(tasks.map((task) => [task, INDEX.tasks[task].id]));
  const ruler = element("canvas", {}).getContext("2d");
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const longest = Math.ceil(Math.max(...models.map((model) => ruler.measureText(modelName(model)).width))) + 12;
  // Names that differ only at their ends would look alike if cut short, so they give way to numbers.
  const numbered = longest > 0.36 * width;
  const layout = {
    labels,
    upright: [...labels.values()].some((label) => label.length > 3),
    names: numbered ? 36 : longest,
    nameOf: (model) => (numbered ? `(${model + 1})` : modelName(model)),
  };
  if (numbered) {
    yield element("ul", { className: "legend" },
      ...models.map((model) => element("li", {}, `(${model + 1}) ${modelName(model)}`)));
  }
  const most = Math.max(1, Math.floor((width - layout.names - 4) / CELL));
  const across = Math.ceil(tasks.length / Math.ceil(tasks.length / most));
  layout.cell = Math.min(WIDEST_CELL, Math.floor((width - layout.names - 4) / across));
  for (let start = 0; start < tasks.length; start += across) {
    yield band(tasks.slice(start, start + across), models, layout, cellOf);
  }
}

function draw() {
  const [variant, model, searched] = [Number(chosen("strategy")), chosen("model"), searchedTasks()];
  const scope = ENTRIES.filter((entry) =>
    entry.variant === variant && searched[entry.task] && (model === "" || entry.model === Number(model)));
  const matching = narrow("reason", narrow("verdict", scope));
  const place = (task, model) => task * INDEX.models.length + model;
  const totals = tally(scope, (entry) => place(entry.task, entry.model));
  const cells = new Map();
  for (const entry of matching) {
    const key = place(entry.task, entry.model);
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key).push(entry);
  }
  const cellOf = (task, model) =>
    cell(cells.get(place(task, model)), totals.get(place(task, model)), `${INDEX.tasks[task].id}, ${modelName(model)}`);
  const distinct = (entries, field) => [...new Set(entries.map((entry) => entry[field]))].sort((a, b) => a - b);
  const tasks = distinct(matching, "task");
  const several = new Set(INDEX.tasks.map((task) => task.suite)).size > 1;
  const parts = [...new Set(tasks.map((task) => INDEX.tasks[task].suite))].flatMap((suite) => [
    ...(several ? [element("h3", {}, suite)] : []),
    ...bands(tasks.filter((task) => INDEX.tasks[task].suite === suite), distinct(scope, "model"), cellOf),
  ]);
  byId("grid").replaceChildren(...parts);
  byId("matches").textContent = matching.length
    ? `${figure(matching.length)} of ${figure(ENTRIES.length / INDEX.variants.length)} samples, in ` +
      `${figure(tasks.length)} of ${figure(INDEX.tasks.length)} tasks. Choose a cell to read its samples.`
    : "No sample matches.";
  const present = new Set(matching.map((entry) => entry.outcome.verdict));
  byId("key").replaceChildren(...Object.keys(LETTERS).filter((verdict) => present.has(verdict)).map((verdict) =>
    element("li", {}, element("i", { className: `swatch lettered ${verdict}` }, LETTERS[verdict]), verdict)));
}

fill("model", [["", "all"], ...INDEX.models.map((_, model) => [model, modelName(model)])]);
fill("strategy", [...INDEX.variants.entries()]);
byId("strategy").value = INDEX.usualVariant;
byId("model").parentElement.hidden = INDEX.models.length < 2;
byId("strategy").parentElement.hidden = INDEX.variants.length < 2;
for (const id of ["verdict", "reason", "model", "strategy"]) byId(id).onchange = draw;
byId("search").oninput = draw;
draw();

let drawnWidth = byId("grid").clientWidth;
addEventListener("resize", () => {
  if (byId("grid").clientWidth !== drawnWidth) draw();
  drawnWidth = byId("grid").clientWidth;
});
