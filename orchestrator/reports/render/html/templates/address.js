// The part of the address after `#` is the page's whole state. Controls change it, and `draw` follows it.

const FILTER_KEYS = ["verdict", "reason", "only", "variant", "in", "tag", "round", "search"];
const PANE_KEYS = ["model", "sample", "under", "try"];
const SAMPLE_KEYS = ["task", "suite", ...PANE_KEYS, ...PANE_KEYS.map((key) => `beside_${key}`), "baseline", "list", "item"];
const without = (keys) => Object.fromEntries(keys.map((key) => [key, null]));
let afterClosing = null; // while the browser is going back: what to do once it has

function parse(hash) {
  const text = hash.replace(/^#/, "");
  const state = new URLSearchParams(text && !text.includes("=") ? `at=${text}` : text);
  if (state.has("model") && !state.has("task")) {
    state.set("only", state.get("model"));
    state.delete("model");
  }
  return state;
}

function addressWith(changes) {
  const state = parse(location.hash);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") state.delete(key);
    else state.set(key, value);
  }
  return `#${state}`;
}

/** A `step` is one that Back undoes. Opening a sample is always one, and moving between samples never is. */
function go(changes, step = false) {
  if (afterClosing) return void afterClosing.push(() => go(changes, step));
  const address = addressWith(changes);
  const opens = parse(address).has("task");
  const isNew = opens ? !history.state?.sample : step && address !== location.hash;
  history[isNew ? "pushState" : "replaceState"]({ sample: opens }, "", address);
  draw();
}

function closeSample() {
  if (afterClosing || !history.state?.sample) return;
  afterClosing = [];
  history.back();
}

/** A sample whose address was sent or typed gets the page behind it as a step, so that Back closes it too. */
function arrive() {
  const waiting = afterClosing ?? [];
  afterClosing = null;
  if (parse(location.hash).has("task") && !history.state?.sample) {
    const address = location.hash;
    history.replaceState({ sample: false }, "", addressWith(without(SAMPLE_KEYS)));
    draw();
    scrollToSection();
    history.pushState({ sample: true }, "", address);
  }
  draw();
  for (const action of waiting) action();
}

function scrollToSection() {
  const section = byId(parse(location.hash).get("at"));
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

/** A link to a sample or a section keeps the filters. One that has filters replaces them. */
function follow(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = parse(link.hash);
  const replaced = FILTER_KEYS.some((key) => target.has(key)) ? FILTER_KEYS : [];
  go({ ...without([...replaced, ...SAMPLE_KEYS]), ...Object.fromEntries(target), ...placeInList(link) }, true);
  if (target.has("at")) scrollToSection();
}

/** The position of a name. A `+` that was typed into the address arrives as a blank. */
function placeOf(names, name) {
  return names.includes(name) ? names.indexOf(name) : names.findIndex((one) => one.replaceAll("+", " ") === name);
}
