// The dialog that shows a task's samples, one or two at a time, and the ways from one to another.

const viewer = byId("viewer");
const AXES = ["model", "sample", "variant", "round"];
let shown = null; // the panes' entries, as last asked for

/** An entry as keys of the address. What goes without saying is left out. */
function paneKeys(entry, prefix = "") {
  const values = [
    INDEX.models[entry.model],
    entry.sample || null,
    INDEX.variants[entry.variant],
    entry.round || null,
  ];
  return Object.fromEntries(PANE_KEYS.map((key, place) => [prefix + key, values[place]]));
}

function keysOf(entry) {
  const task = INDEX.tasks[entry.task];
  return { task: task.id, ...paneKeys(entry), suite: SUITES.length > 1 ? task.suite : null };
}

/** The entry that has most of what is wanted, by the order of AXES. */
function nearest(entries, wanted) {
  for (const axis of AXES) {
    const same = entries.filter((entry) => entry[axis] === wanted[axis]);
    entries = same.length ? same : entries;
  }
  return entries[0];
}

/** Of suites that share an id, the one that the address names; or else that of the filter, or of the model. */
function taskOf(state) {
  const suite = SUITES[placeOf(SUITES, state.get("suite") ?? state.get("in"))];
  const model = placeOf(INDEX.models, state.get("model"));
  const tasks = [...INDEX.tasks.keys()].filter((task) => !state.has("suite") || INDEX.tasks[task].suite === suite);
  const worth = (task) =>
    2 * (INDEX.tasks[task].suite === suite) + OF_TASK[task].some((entry) => entry.model === model);
  for (const nameOf of [(task) => task.id, shortId]) {
    const names = tasks.map((task) => nameOf(INDEX.tasks[task]));
    const name = names[placeOf(names, state.get("task"))];
    const found = tasks.filter((_, place) => names[place] === name);
    if (found.length) return found.sort((a, b) => worth(b) - worth(a))[0];
  }
  return -1;
}

/** The entry that the address names, or else the words for what this report lacks. */
function entryOf(state, task, selection, prefix = "") {
  const [model, sample, variant, round] = PANE_KEYS.map((key) => state.get(prefix + key));
  const wanted = {
    model: placeOf(INDEX.models, model),
    sample: Number(sample),
    variant: variant ? placeOf(INDEX.variants, variant) : selection.variant,
    round: Number(round),
  };
  if (sample === "passed") {
    const passed = OF_TASK[task].filter((entry) => entry.outcome.verdict === "passed" && entry.round === wanted.round);
    wanted.sample = passed.find((entry) => entry.model === wanted.model && entry.variant === wanted.variant)?.sample;
  }
  const entry = nearest(OF_TASK[task], wanted);
  const named = { model, sample, variant, round };
  const lacking = AXES.find((axis) => named[axis] !== null && entry[axis] !== wanted[axis]);
  return lacking ? `Task ${INDEX.tasks[task].id} has no ${lacking} "${named[lacking]}" in this report.` : entry;
}

function chip(text, name, verdicts, pressed, onclick) {
  const swatches = Object.keys(LETTERS).filter((verdict) => verdicts.includes(verdict))
    .map((verdict) => element("i", { className: `swatch ${verdict}` }));
  const button = element("button", { type: "button", className: "chip", title: verdicts.join(", "), onclick }, ...swatches, text);
  button.setAttribute("aria-pressed", pressed);
  button.setAttribute("aria-label", name);
  return button;
}

/** A row of chips for each way in which other entries of the task differ from this one. */
function* chipRows(entry, prefix, pressed) {
  const choose = (other) => () => go({ ...paneKeys(other, prefix), ...(prefix ? { baseline: null } : {}) });
  const all = OF_TASK[entry.task];
  const like = (...axes) => all.filter((other) => axes.every((axis) => other[axis] === entry[axis]));
  const asNow = (entries) => asOfRound(entries, entry.round);
  const rows = [
    ["Model", "model", asNow(like("variant")), (other) => [modelName(other.model)]],
    ["Sample", "sample", asNow(like("model", "variant")), (other) =>
      [[other.sample, speedupOf(other)].filter((part) => part !== undefined).join(": "), `sample ${other.sample}`]],
    ["Variant", "variant", like("seq", "round"), (other) => [INDEX.variants[other.variant]]],
    ["Round", "round", like("seq", "variant"), (other) => [other.round ? `round ${other.round}` : "first try"]],
  ];
  for (const [title, axis, entries, namesOf] of rows) {
    const chips = distinct(entries, axis).map((value) => {
      const own = entries.filter((other) => other[axis] === value);
      const other = nearest(own, entry);
      const [text, name = text] = namesOf(other);
      const verdicts = [...new Set(own.map(({ outcome }) => outcome.verdict))];
      return chip(text, name, verdicts, pressed && value === entry[axis], choose(other));
    });
    if (chips.length > 1) yield div(`choices ${axis}s`, element("span", {}, title), div("chips", ...chips));
  }
}

/** What is most worth setting beside an entry: its last try, or else a judged one that differs in one way and ends otherwise. */
function partnerOf(entry) {
  const differences = (other) => AXES.filter((axis) => other[axis] !== entry[axis]);
  const cost = (other) => (other.seq === entry.seq && other.variant === entry.variant
    ? Math.abs(other.round - entry.round + 0.25) - 100
    : 8 * differences(other).length + 4 * (other.outcome.verdict === entry.outcome.verdict)
      + 100 * (other.outcome.verdict === "unjudged")
      + ["model", "variant", "sample"].indexOf(differences(other)[0]));
  return OF_TASK[entry.task].filter((other) => other !== entry).sort((a, b) => cost(a) - cost(b))[0];
}

/** The nearest task that has a sample which the filters let through: of the same model, while there is one. A race goes by rank. */
function neighbour(entry, direction, { matching }) {
  if (INDEX.ranked.length) {
    const away = (other) => direction * (INDEX.ranked.indexOf(other.seq) - INDEX.ranked.indexOf(entry.seq));
    return matching.filter((other) => away(other) > 0).sort((a, b) => away(a) - away(b))[0];
  }
  const beyond = matching.filter((other) => direction * (other.task - entry.task) > 0);
  const own = beyond.filter((other) => other.model === entry.model);
  const entries = own.length ? own : beyond;
  const task = distinct(entries, "task").at(direction > 0 ? 0 : -1);
  const found = nearest(entries.filter((other) => other.task === task), entry);
  return found && nearest(OF_TASK[task], { ...found, variant: entry.variant });
}

function drawActions([entry, second], baseline, hasBaseline, selection) {
  const closed = without([...PANE_KEYS.map((key) => `beside_${key}`), "baseline"]);
  if (INDEX.tasks[entry.task].language === "diff") closed.baseline = "0"; // a reference is shown unless it is put away
  const state = parse(location.hash);
  const walk = walkOf(state);
  Object.assign(byId("walk"), { hidden: !walk, textContent: walk?.words ?? "", title: walk?.title ?? "" });
  for (const [id, direction] of [["previous", -1], ["next", 1]]) {
    const other = walk ? null : neighbour(entry, direction, selection);
    const keys = walk ? walk.step(direction) : other && keysOf(other);
    const onclick = () => {
      const target = parse(addressWith(keys));
      const task = taskOf(target);
      const first = entryOf(target, task, selection);
      // Two variants or tries of one sample stay those of one sample.
      const wanted = second?.seq === entry.seq ? { ...second, model: first.model, sample: first.sample } : second;
      go({ ...keys, ...(second && paneKeys(nearest(OF_TASK[task], wanted), "beside_")) });
    };
    Object.assign(byId(id), { disabled: !keys, onclick });
  }
  const [partner, open] = [partnerOf(entry), Boolean(second || baseline)];
  byId("beside").hidden = !partner && !hasBaseline;
  byId("beside").setAttribute("aria-pressed", open);
  byId("beside").onclick = () => go(open ? closed : partner ? paneKeys(partner, "beside_") : { baseline: 1 });
}

function titleOf(entry) {
  const variant = INDEX.variants.length > 1 ? ` (${INDEX.variants[entry.variant]})` : "";
  return `${modelName(entry.model)}${variant}${entry.round ? `, round ${entry.round}` : ""}`;
}

/** Brings the first `selector` of each box into its view, without moving the dialog. */
function reveal(boxes, selector) {
  for (const box of viewer.querySelectorAll(boxes)) {
    const inner = box.querySelector(selector);
    if (inner) box.scrollTo(inner.offsetLeft - box.clientWidth / 4, inner.offsetTop - box.clientHeight / 3);
  }
}

async function drawSamples(entries, wantsBaseline, selection) {
  const [entry, second] = entries;
  const isNewTask = shown?.[0].task !== entry.task;
  shown = entries;
  if (!viewer.open) {
    byId("sample").replaceChildren();
    viewer.showModal();
    viewer.focus();
  }
  const [about, ...texts] = await Promise.all([aboutTask(entry.task), ...entries.map(textsOf)]);
  if (shown !== entries) return; // another was chosen while these were being unpacked
  const task = INDEX.tasks[entry.task];
  const code = about.sources.find(([title]) => ["Baseline", "Reference"].includes(title));
  const name = code?.[0].toLowerCase();
  const baseline = (wantsBaseline ?? (name === "reference" && !second)) && code;
  const picker = (prefix, own) => div("picker", ...chipRows(own, prefix, !(prefix && baseline)), ...(prefix && code
    ? [div("choices", element("span", {}, "Or"), chip(name, name, [], Boolean(baseline), () => go({ baseline: 1 })))]
    : []));
  const panes = [samplePane(entry, texts[0], picker("", entry))];
  if (baseline) panes.push(baselinePane(task, code, picker("beside_", second ?? entry)));
  else if (second) panes.push(samplePane(second, texts[1], picker("beside_", second)));
  if (panes.length > 1 && task.language !== "diff") markUnlike(panes);
  const chipsNow = () => [...viewer.querySelectorAll(".chip")];
  const focused = chipsNow().indexOf(document.activeElement);
  const beside = baseline ? ` beside the ${name}` : second ? ` beside ${titleOf(second)}` : "";
  byId("viewer-title").textContent = `Task ${task.id}: ${titleOf(entry)}${beside}`;
  viewer.classList.toggle("two", panes.length > 1);
  byId("sample").replaceChildren(taskBlock(task, about), div("panes", ...panes));
  drawActions(entries, baseline, Boolean(code), selection);
  viewer.querySelectorAll(".statement, .diagnostic, .test pre").forEach(offerWhole);
  reveal(".test pre", "mark");
  reveal(".chips", "[aria-pressed='true']");
  if (isNewTask) viewer.scrollTo(0, 0);
  if (!viewer.contains(document.activeElement) || document.activeElement.disabled) {
    (chipsNow()[focused] ?? viewer).focus({ preventScroll: true });
  }
}

function hideViewer() {
  const last = shown?.[0];
  shown = null;
  if (viewer.open) viewer.close();
  if (last && document.activeElement.matches(".cell")) cellAt(`${last.task} ${last.model}`)?.focus();
}

/** Gives the words for whatever the address names and this report lacks. */
function drawViewer(state, selection) {
  const task = state.has("task") ? taskOf(state) : -1;
  const prefixes = task < 0 ? [] : ["", ...(state.has("beside_model") ? ["beside_"] : [])];
  const entries = prefixes.map((prefix) => entryOf(state, task, selection, prefix));
  const lacking = entries.filter((entry) => typeof entry === "string");
  const where = state.has("suite") ? ` in suite "${state.get("suite")}"` : "";
  if (state.has("task") && task < 0) lacking.push(`This report has no task "${state.get("task")}"${where}.`);
  if (task < 0 || lacking.length) hideViewer();
  else drawSamples(entries, state.has("baseline") ? state.get("baseline") !== "0" : null, selection);
  return lacking;
}

byId("close").onclick = closeSample;
viewer.addEventListener("close", () => shown && !viewer.open && closeSample());
viewer.onkeydown = (event) => {
  const button = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
  if (button && !event.altKey && !event.metaKey && !event.shiftKey && !event.target.matches("pre")) byId(button).click();
};

function isOnBackdrop({ target, clientX, clientY }) {
  const { left, right, top, bottom } = viewer.getBoundingClientRect();
  return target === viewer && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

// The second click of a double click on a cell lands on the dialog that the first has opened, and must do nothing.
let press = {};
function guardClicks(event) {
  if (event.type === "mousedown" && event.detail === 1) press = { whileOpen: viewer.open, outside: isOnBackdrop(event) };
  if (event.detail > 1 && viewer.open && !press.whileOpen) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click" && press.outside && isOnBackdrop(event)) {
    closeSample();
  }
}
for (const type of ["mousedown", "click"]) addEventListener(type, guardClicks, { capture: true });
