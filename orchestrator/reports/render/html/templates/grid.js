// The task by model grid. Tasks wrap in bands, so that it fits any width. It is one stop for the Tab key.

const CELL = 26; // pixels, with the gap
const WIDEST_CELL = 34;
const cellAt = (place) => byId("grid").querySelector(`[data-place="${place}"]`);

function cell(entries, total, name) {
  if (!entries) return element("button", { type: "button", className: "cell", disabled: true, title: name });
  const counts = tally(entries, (entry) => entry.outcome.verdict);
  const verdicts = Object.keys(LETTERS).filter((verdict) => counts.has(verdict));
  const summary = total > 1
    ? verdicts.map((verdict) => `${counts.get(verdict)} ${verdict}`).join(", ")
    : `${verdicts[0]} ${entries[0].outcome.reason || (speedupOf(entries[0]) ?? "")}`.trim();
  const button = element("button",
    { type: "button", className: `cell ${verdicts[0]}`, title: `${name}: ${summary}`, tabIndex: -1 });
  button.setAttribute("aria-label", button.title);
  button.dataset.place = `${entries[0].task} ${entries[0].model}`;
  button.onclick = () => go({ ...without(SAMPLE_KEYS), ...keysOf(entries[0]), at: "tasks" });
  if (counts.get(verdicts[0]) === total) {
    button.append(LETTERS[verdicts[0]]);
  } else {
    button.classList.add("mixed");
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
  table.style.width = `min(100%, ${layout.names + 4 + layout.cell * tasks.length}px)`; // paper can be narrower
  return table;
}

function* bands(tasks, models, width, cellOf) {
  const short = new Map(tasks.map((task) => [task, shortId(INDEX.tasks[task])]));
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

function drawGrid({ scope, matching }, width) {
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
  const tasks = distinct(matching, "task");
  const parts = SUITES.flatMap((suite) => {
    const own = tasks.filter((task) => INDEX.tasks[task].suite === suite);
    const title = SUITES.length > 1 ? [element("h3", {}, suite)] : [];
    const models = distinct(scope.filter((entry) => INDEX.tasks[entry.task].suite === suite), "model");
    return own.length ? [...title, ...bands(own, models, width, cellOf)] : [];
  });
  const focused = document.activeElement.dataset.place;
  byId("grid").replaceChildren(...parts);
  byId("grid").querySelector(".cell:enabled")?.setAttribute("tabindex", 0);
  if (focused) cellAt(focused)?.focus({ preventScroll: true });
  drawKey(new Set(matching.map((entry) => entry.outcome.verdict)));
}

function drawKey(present) {
  const item = (className, letter, text) =>
    element("li", {}, element("i", { className: `swatch lettered ${className}` }, letter), text);
  const others = [
    [".mixed", "mixed", "several samples: each verdict fills its share, and what the filter leaves out stays blank"],
    [":disabled", "blank", "no sample, or none that matches"],
  ].filter(([selector]) => byId("grid").querySelector(`.cell${selector}`));
  byId("key").replaceChildren(
    ...Object.keys(LETTERS).filter((verdict) => present.has(verdict)).map((name) => item(name, LETTERS[name], name)),
    ...others.map(([, className, text]) => item(className, "", text)));
}

/** The cells in the direction of a key, the nearest first. A model's row goes on in the next band. */
function cellsFrom(from, key) {
  const rows = [...byId("grid").querySelectorAll("tr:has(.cell)")];
  const modelOf = (row) => row.cells[0].title;
  const [model, column] = [modelOf(from.closest("tr")), from.closest("td").cellIndex];
  const line = key === "ArrowUp" || key === "ArrowDown"
    ? rows.map((other) => other.cells[Math.min(column, other.cells.length - 1)].firstChild)
    : rows.filter((other) => modelOf(other) === model).flatMap((other) => [...other.querySelectorAll(".cell")]);
  const [before, after] = [line.slice(0, line.indexOf(from)), line.slice(line.indexOf(from) + 1)];
  const [back, fromTheEnd] = [[...before].reverse(), [...after].reverse()];
  return { ArrowLeft: back, ArrowUp: back, ArrowRight: after, ArrowDown: after, Home: before, End: fromTheEnd }[key];
}

byId("grid").onkeydown = (event) => {
  const cells = event.altKey || event.metaKey ? undefined : cellsFrom(event.target, event.key);
  if (!cells) return;
  event.preventDefault();
  cells.find((other) => !other.disabled)?.focus();
};
byId("grid").addEventListener("focusin", (event) => {
  byId("grid").querySelector("[tabindex='0']").tabIndex = -1;
  event.target.tabIndex = 0;
});
