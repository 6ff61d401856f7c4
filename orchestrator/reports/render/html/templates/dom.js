// The page's data, and the one way in which elements are made. Strings only ever become text nodes.

const byId = (id) => document.getElementById(id);
const INDEX = JSON.parse(byId("index").textContent);
const LETTERS = {
  passed: "\u2713", wrong_output: "W", compile_error: "C", runtime_error: "R", timeout: "T",
  memory_limit: "M", output_limit: "O", no_code: "N", unjudged: "?",
};

const ENTRIES = Array.from({ length: INDEX.entries.length / 7 }, (_, place) => {
  const [seq, model, task, sample, variant, round, outcome] = INDEX.entries.slice(7 * place, 7 * place + 7);
  return { seq, model, task, sample, variant, round, outcome: INDEX.outcomes[outcome] };
});
const OF_TASK = INDEX.tasks.map(() => []);
for (const entry of ENTRIES) OF_TASK[entry.task].push(entry);
const SUITES = [...new Set(INDEX.tasks.map((task) => task.suite))];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function tally(items, keyOf) {
  const counts = new Map();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

function fill(select, options, value) {
  select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  select.value = value;
}

const distinct = (entries, field) => [...new Set(entries.map((entry) => entry[field]))].sort((a, b) => a - b);
const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? element("code", {}, piece) : piece));
const shortId = (task) => task.id.split("/").at(-1) || task.id;
const speedupOf = (entry) => (entry.round ? undefined : INDEX.speedups[`${entry.seq} ${entry.variant}`]);
const figure = (number) => number.toLocaleString("en");
const modelName = (model) => (INDEX.models[model] === "-" ? "files" : INDEX.models[model]);
