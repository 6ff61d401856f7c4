// The grid's filters: from the address to the samples that match, and to the controls that show the choice.

const TAGS = [...new Set(INDEX.tasks.flatMap((task) => task.tags))].sort();
const ROUNDS = Array.from({ length: INDEX.rounds + 1 }, (_, round) => String(round));
const outcomeNames = (field) => [...new Set(INDEX.outcomes.map((outcome) => outcome[field]))].filter(Boolean);
const roundName = (round) => (Number(round) ? `after round ${round}` : "first try");

// `usual` stands for a key that the address lacks. Without it, all values pass.
const FILTERS = {
  verdict: { id: "verdict", noun: "verdict", values: outcomeNames("verdict") },
  reason: { id: "reason", noun: "reason", values: outcomeNames("reason") },
  only: { id: "model", noun: "model", values: INDEX.models, name: (model) => modelName(INDEX.models.indexOf(model)) },
  variant: { id: "strategy", noun: "variant", values: INDEX.variants, usual: INDEX.variants[INDEX.usualVariant] },
  in: { id: "suite", noun: "suite", values: SUITES },
  tag: { id: "tag", noun: "tag", values: TAGS },
  round: { id: "round", noun: "", values: ROUNDS, usual: "0", name: roundName },
};

/** Ids find their tasks alone. Other words must all occur, in any order. */
function searchedTasks(search) {
  const text = search.trim().toLowerCase();
  const words = text.split(/[\s,]+/).filter(Boolean);
  const names = INDEX.tasks.map((task) => [task.id.toLowerCase(), shortId(task).toLowerCase()]);
  const known = new Set(names.flat());
  for (const ids of [[text], words]) {
    if (ids.length && ids.every((id) => known.has(id))) return names.map((own) => own.some((id) => ids.includes(id)));
  }
  const texts = INDEX.tasks.map((task) => [task.id, ...task.tags, task.statement].join(" ").toLowerCase());
  return texts.map((own) => words.every((word) => own.includes(word)));
}

/** Each sample by its latest try up to this round. Entries come in the order of their rounds. */
const asOfRound = (entries, round) =>
  [...new Map(entries.filter((entry) => entry.round <= round).map((entry) => [entry.seq, entry])).values()];

function selectionOf(state) {
  const chosen = { search: state.get("search") ?? "" };
  const unknown = [];
  for (const [key, { noun, values, usual }] of Object.entries(FILTERS)) {
    const value = values[placeOf(values, state.get(key))];
    if (state.get(key) && value === undefined) unknown.push(`This report has no ${noun || key} "${state.get(key)}".`);
    chosen[key] = value ?? usual ?? "";
  }
  const [variant, model] = [INDEX.variants.indexOf(chosen.variant), INDEX.models.indexOf(chosen.only)];
  const tasks = searchedTasks(chosen.search).map((found, task) => found
    && [INDEX.tasks[task].suite, ""].includes(chosen.in) && [...INDEX.tasks[task].tags, ""].includes(chosen.tag));
  const all = asOfRound(ENTRIES.filter((entry) => entry.variant === variant), Number(chosen.round));
  const scope = all.filter((entry) => tasks[entry.task] && (model < 0 || entry.model === model));
  const narrowed = (entries, field) => entries.filter((entry) => [entry.outcome[field], ""].includes(chosen[field]));
  const ofVerdict = narrowed(scope, "verdict");
  return { chosen, unknown, variant, total: all.length, scope, ofVerdict, matching: narrowed(ofVerdict, "reason") };
}

/** The values that `entries` have, and the chosen one even if they lack it. */
function counted(entries, field, value) {
  const counts = new Map([[value, 0], ...tally(entries, (entry) => entry.outcome[field])]);
  counts.delete("");
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]) => [name, `${name} (${figure(count)})`]);
}

function inWords(chosen) {
  const said = Object.entries(FILTERS)
    .filter(([key, { values, usual }]) => chosen[key] && (usual === undefined || values.length > 1))
    .map(([key, { noun, name = String }]) => `${noun} ${name(chosen[key])}`.trim());
  return [...said, ...(chosen.search.trim() ? [`task "${chosen.search.trim()}"`] : [])].join("; ");
}

function drawFilters({ chosen, total, scope, ofVerdict, matching }) {
  const counts = { verdict: scope, reason: ofVerdict };
  for (const [key, { id, values, usual, name = String }] of Object.entries(FILTERS)) {
    const options = counts[key] ? counted(counts[key], key, chosen[key]) : values.map((value) => [value, name(value)]);
    fill(byId(id), [...(usual === undefined ? [["", "all"]] : []), ...options], chosen[key]);
    byId(id).parentElement.hidden = !counts[key] && values.length < (key === "tag" ? 1 : 2);
  }
  if (byId("search").value !== chosen.search) byId("search").value = chosen.search;
  const found = matching.length
    ? `${figure(matching.length)} of ${figure(total)} samples, in ` +
      `${figure(distinct(matching, "task").length)} of ${figure(INDEX.tasks.length)} tasks`
    : "No sample matches";
  const hint = matching.length ? " Choose a cell to read its samples." : "";
  const words = inWords(chosen);
  byId("matches").replaceChildren(`${found}${words && `: ${words}`}.`, element("span", { className: "hint" }, hint));
}

/** The address can still name a sample that this report lacks, and the warning about it would stay. */
const refilter = (changes) => go({ ...without(SAMPLE_KEYS), ...changes, at: "tasks" });

for (const [key, { id }] of Object.entries(FILTERS)) {
  byId(id).onchange = () => {
    const { value } = byId(id);
    const reason = byId("reason").value;
    const clashes = key === "verdict" && value
      && !INDEX.outcomes.some((outcome) => outcome.verdict === value && outcome.reason === reason);
    refilter({ [key]: value, ...(clashes ? { reason: null } : {}) });
  };
}
byId("search").oninput = () => refilter({ search: byId("search").value });
byId("clear").onclick = () => refilter(without(FILTER_KEYS));
byId("search").form.onsubmit = (event) => event.preventDefault();
