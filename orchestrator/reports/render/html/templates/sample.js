// What is shown of one sample and of its task.

const CUT_OFF = new Set(INDEX.cutOff);
const AROUND = 2; // lines on either side of the first error's

async function unpack(number) {
  const holder = byId(`pack-${number}`);
  if (!holder) return null;
  const bytes = Uint8Array.from(atob(holder.textContent), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** An entry's texts, or null if they were left out of the file. */
async function textsOf(entry) {
  const pack = await unpack(INDEX.packOf[entry.seq]);
  const record = pack?.records[`${entry.seq} ${entry.variant} ${entry.round}`];
  return record ? Object.fromEntries(Object.entries(record).map(([name, at]) => [name, pack.values[at]])) : null;
}

/** It is in the first of the task's packs. */
async function aboutTask(task) {
  const packs = OF_TASK[task].map((entry) => INDEX.packOf[entry.seq]).filter((number) => number >= 0);
  const pack = await unpack(packs.reduce((a, b) => Math.min(a, b), Infinity));
  return pack?.task ?? { statement: INDEX.tasks[task].statement, facts: [], sources: [] };
}

const div = (className, ...children) => element("div", { className }, ...children);
const warning = (text) => element("p", { className: "warnings" }, text);
const titled = (title, body, ...beside) => div("", div("titled", element("h3", {}, title), ...beside), body);
const block = (title, text, className = "prose") => titled(title, element("pre", { className }, text.trimEnd()));
const folded = (title, body) => element("details", {}, element("summary", {}, title), body);
const listing = (code, language) => highlight(element("pre", { className: "code" }), code, language);

function output(title, [before, mark, after]) {
  const pieces = mark ? [before, element("mark", {}, mark), after.trimEnd()] : [(before + after).trimEnd()];
  return titled(title, element("pre", { className: "prose" }, ...pieces.filter(Boolean)));
}

function* testBlocks(texts) {
  if (texts.input === undefined) return yield div("test", output(texts.test, texts.actual));
  if (texts.difference) yield element("p", { className: "difference" }, texts.difference);
  yield div("test", block(`${texts.test}: input`, texts.input),
    output("Expected output", texts.expected), output("Actual output", texts.actual));
  if ([texts.input, texts.expected, texts.actual].join().includes("[s]")) {
    yield element("p", { className: "note" }, ...withCode("`[s]` stands for a blank that is part of a value."));
  }
}

/** Only the first error is marked in full, since the rest often follow from it. */
function programOf(texts, language) {
  const pre = listing(texts.program, language);
  for (const [place, [line, words]] of [...(texts.blamed ?? []).entries()].reverse()) {
    const marked = pre.children[line - 1];
    if (marked) Object.assign(marked, { className: place ? "line also" : "line blamed", title: words });
  }
  return pre;
}

function firstError(program, [line, words]) {
  const start = Math.max(0, line - 1 - AROUND);
  const lines = [...program.children].slice(start, line + AROUND).flatMap((one) => [one.cloneNode(true), "\n"]);
  const pre = element("pre", { className: "code prose" }, ...lines.slice(0, -1));
  pre.style.counterReset = `line ${start}`;
  return div("first-error", element("p", { className: "difference" }, `Line ${line}: ${words}`), pre);
}

function* outcomeBlocks(entry, texts, program) {
  const { verdict, reason, meaning } = entry.outcome;
  yield element("p", { className: "outcome" },
    element("span", { className: `badge ${verdict}` }, verdict), " ", element("b", {}, reason), " ", ...withCode(meaning));
  if (CUT_OFF.has(`${entry.seq} ${entry.round}`)) yield warning("This reply was cut off at the token limit.");
  if (!texts) yield warning("This sample's texts were left out to keep the file small.");
  if (texts?.place) yield element("p", { className: "difference place" }, texts.place);
  if (texts?.timing) yield element("p", { className: "difference timing" }, texts.timing);
  if (texts?.episode) yield element("p", { className: "episode" }, texts.episode);
  if (program && texts.blamed?.length) yield firstError(program, texts.blamed[0]);
}

/** A compiler's lines are not wrapped, since it points at their columns. */
function* evidenceBlocks({ outcome }, texts) {
  if (texts.test) yield* testBlocks(texts);
  const wrapped = outcome.verdict === "compile_error" ? "" : " prose";
  if (texts.message) yield block("Diagnostic", texts.message, `diagnostic${wrapped}`);
}

/** The prompt and the reasoning are folded, so that the commands tell the story. */
function* episodeBlocks(turns) {
  const prose = (text, className = "") => element("pre", { className: `prose ${className}` }, text.trimEnd());
  let step = 0;
  for (const [role, title, spending, reasoning, text, calls] of turns) {
    if (role !== "assistant") {
      yield folded(title, prose(text));
      continue;
    }
    yield div("turn", element("p", { className: "note" }, spending ? `${title} (${spending})` : title),
      ...(reasoning.trim() ? [folded("Reasoning", prose(reasoning))] : []),
      ...(text.trim() ? [element("p", { className: "said" }, text.trim())] : []),
      ...calls.flatMap(([tool, command, heard]) => [
        titled((heard === null ? "Not run" : `Step ${++step}`) + (tool === "bash" ? "" : ` (${tool})`), prose(command, "command")),
        ...(heard === null ? [] : [titled("Output", prose(heard, "heard"))])]));
  }
}

function* conversationBlocks(texts) {
  if (texts.turns) yield* episodeBlocks(texts.turns);
  if (texts.told) yield block("Sent to the model before this try", texts.told);
  if (texts.reasoning !== undefined) {
    yield folded(`Reasoning (${texts.reasoningTokens}, not scored)`, element("pre", { className: "prose" }, texts.reasoning));
  }
  if (texts.reply !== undefined) yield block("Reply", texts.reply);
}

/** Every pane has the same five parts, so that two of them line up. */
function samplePane(entry, texts, picker) {
  const program = texts?.program === undefined ? null : programOf(texts, languageOf(INDEX.tasks[entry.task]));
  const copy = program && copyButton(texts.program, program, texts.shortened ? "Copy (shortened)" : "Copy");
  return div("pane", picker,
    div("verdict", ...outcomeBlocks(entry, texts, program)),
    div("evidence", ...evidenceBlocks(entry, texts ?? {})),
    div("program", ...(program ? [titled(INDEX.tasks[entry.task].language === "diff" ? "Change" : "Program", program, copy)] : [])),
    div("conversation", ...conversationBlocks(texts ?? {})));
}

function baselinePane(task, [title, code], picker) {
  const program = listing(code, languageOf(task));
  return div("pane", picker, div("verdict"), div("evidence"),
    div("program", titled(title, program, copyButton(code, program))), div("conversation"));
}

/** Where two programs are mostly alike, the lines that only one has are what the reader is looking for. */
function markUnlike(panes) {
  const lines = panes.map((pane) => [...pane.querySelectorAll(".program .line")]);
  const texts = lines.map((own) => new Set(own.map((line) => line.textContent.trim())));
  const unlike = lines.map((own, side) => own.filter((line) => !texts[1 - side].has(line.textContent.trim())));
  if (!lines.some((own, side) => unlike[side].length < own.length / 2)) return;
  for (const [side, pane] of panes.entries()) {
    for (const line of unlike[side]) line.classList.add("unlike");
    const note = unlike[side].length ? "tinted: lines that the other lacks" : "the other has all of these lines";
    pane.querySelector(".program h3").append(element("small", {}, ` (${note})`));
  }
}

/** For a box that is too low for its text. */
function offerWhole(pre) {
  if (pre.scrollHeight <= pre.clientHeight) return;
  const button = element("button", { type: "button", className: "copy" }, "Show all");
  button.onclick = () => (button.textContent = pre.classList.toggle("whole") ? "Show less" : "Show all");
  pre.previousSibling.append(button);
}

function taskBlock(task, about) {
  const tags = task.tags.map((tag) => element("span", { className: "tag" }, tag));
  const statement = element("pre", { className: "prose statement" }, about.statement.trimEnd());
  return div("task", titled(SUITES.length > 1 ? `Task of ${task.suite}` : "Task", statement, div("tags", ...tags)),
    ...(about.facts.length ? [element("p", { className: "note" }, ...about.facts.flatMap((fact) => [...withCode(fact), " "]))] : []),
    div("sources", ...about.sources.map(([title, code]) => folded(title, listing(code, task.language)))));
}
