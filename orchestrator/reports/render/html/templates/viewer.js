// The dialog that a cell of the grid opens: one model's samples of one task.

const CUT_OFF = new Set(INDEX.cutOff);
const FORTRAN_LINE = /^(?:\S+\.f90:|At line |fatal Fortran runtime error\(\S+\.f90:)(\d+)/gim;
let wanted = null;

/** An entry's texts, or null if they were left out of the file. */
async function textsOf(entry) {
  const holder = byId(`pack-${INDEX.packOf[entry.seq]}`);
  if (!holder) return null;
  const bytes = Uint8Array.from(atob(holder.textContent), (character) => character.charCodeAt(0));
  const pack = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  const record = pack.records[`${entry.seq} ${entry.variant}`];
  return Object.fromEntries(Object.entries(record).map(([name, text]) => [name, pack.texts[text]]));
}

const titled = (title, body) => element("div", {}, element("h3", {}, title), body);
const block = (title, text, className = "") => titled(title, element("pre", { className }, text.trimEnd()));

function* textBlocks(texts, task) {
  if (texts.timing) yield element("p", { className: "timing" }, texts.timing);
  if (texts.message) yield block("Diagnostic", texts.message);
  if (texts.input !== undefined) {
    yield element("div", { className: "test" },
      block(`${texts.test}: input`, texts.input),
      block("Expected output", texts.expected),
      block("Actual output", texts.actual));
  } else if (texts.test) {
    yield block(texts.test, texts.actual);
  }
  if (texts.program !== undefined) {
    const blamed = new Set(Array.from((texts.message ?? "").matchAll(FORTRAN_LINE), (match) => Number(match[1])));
    yield titled("Program", highlight(element("pre", { className: "code" }), texts.program, task.language, blamed));
  }
  if (texts.reply !== undefined) yield block("Reply", texts.reply, "prose");
}

/** The same sample under each variant. */
function* variantChips(entry) {
  for (const other of ENTRIES.filter(({ seq }) => seq === entry.seq)) {
    const chip = element("button", { type: "button", className: "chip", title: other.outcome.reason || "passed" },
      element("i", { className: `swatch ${other.outcome.verdict}` }), INDEX.variants[other.variant]);
    chip.setAttribute("aria-pressed", other === entry);
    chip.onclick = () => showSample(other);
    yield chip;
  }
}

async function showSample(entry) {
  wanted = entry;
  const texts = await textsOf(entry);
  if (wanted !== entry) return; // another was chosen while this one was being unpacked
  const { verdict, reason, meaning } = entry.outcome;
  const task = INDEX.tasks[entry.task];
  const warning = (text) => element("p", { className: "warnings" }, text);
  const variant = INDEX.variants.length > 1 ? ` (${INDEX.variants[entry.variant]})` : "";
  byId("viewer-title").textContent = `Task ${task.id}: ${modelName(entry.model)}${variant}`;
  byId("sample").replaceChildren(
    ...(variant ? [element("div", { id: "variants" }, ...variantChips(entry))] : []),
    element("p", { className: "outcome" },
      element("span", { className: `badge ${verdict}` }, verdict), " ", element("b", {}, reason), " ",
      ...meaning.split("`").map((piece, place) => (place % 2 ? element("code", {}, piece) : piece))),
    ...(CUT_OFF.has(entry.seq) ? [warning("This reply was cut off at the token limit.")] : []),
    ...(texts ? textBlocks(texts, task) : [warning("This sample's texts were left out to keep the file small.")]),
    block("Task", task.statement, "prose"),
  );
}

function openViewer(entries) {
  const chips = entries.map((entry) => {
    const chip = element("button", { type: "button", className: "chip", title: entry.outcome.reason || "passed" },
      element("i", { className: `swatch ${entry.outcome.verdict}` }), `sample ${entry.sample}`);
    chip.onclick = () => {
      for (const other of chips) other.setAttribute("aria-pressed", other === chip);
      showSample(entry);
    };
    return chip;
  });
  byId("chips").replaceChildren(...chips);
  byId("sample").replaceChildren();
  byId("viewer").showModal();
  chips[0].click();
}

byId("close").onclick = () => byId("viewer").close();
byId("viewer").onclick = (event) => {
  if (event.target === byId("viewer")) byId("viewer").close();
};
