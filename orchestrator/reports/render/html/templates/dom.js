// The page's data, and the one way in which elements are made. Strings only ever become text nodes.

const byId = (id) => document.getElementById(id);
const INDEX = JSON.parse(byId("index").textContent);
const LETTERS = {
  passed: "\u2713", wrong_output: "W", compile_error: "C", runtime_error: "R", timeout: "T",
  memory_limit: "M", output_limit: "O", no_code: "N", unjudged: "?",
};

const ENTRIES = Array.from({ length: INDEX.entries.length / 6 }, (_, place) => {
  const [seq, model, task, sample, variant, outcome] = INDEX.entries.slice(6 * place, 6 * place + 6);
  return { seq, model, task, sample, variant, outcome: INDEX.outcomes[outcome] };
});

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

const figure = (number) => number.toLocaleString("en");
const modelName = (model) => (INDEX.models[model] === "-" ? "files" : INDEX.models[model]);
