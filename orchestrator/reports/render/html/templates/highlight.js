// Enough of a lexer to read a program by. Highlighting here keeps the markup out of the file.

const anyOf = (words) => words.trim().split(/\s+/).join("|");
const NUMBER = String.raw`(?<number>\b\d+\.?\d*(?:[ed][+-]?\d+)?)`;
const STRING = String.raw`"[^"\n]*"|'[^'\n]*'`;
const FORTRAN_WORDS = anyOf(`
  allocatable allocate associate block call case character class close complex contains continue cycle deallocate
  default dimension do double elemental else elseif end enddo endif exit external function goto if implicit integer
  intent interface intrinsic logical module none only open optional parameter pointer precision print private procedure
  program public pure read real recursive result return save select stop subroutine target then type use where while
  write`);
const PYTHON_WORDS = anyOf(`
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`);
const TOKENS = {
  fortran: new RegExp(
    String.raw`(?<comment>!.*)|(?<string>${STRING})|(?<keyword>\b(?:${FORTRAN_WORDS})\b|\.[a-z]{2,5}\.)|${NUMBER}`, "gi"),
  python: new RegExp(
    String.raw`(?<comment>#.*)|(?<string>"""[^]*?"""|'''[^]*?'''|${STRING})|(?<keyword>\b(?:${PYTHON_WORDS})\b)|${NUMBER}`, "g"),
};

function* tokens(code, language) {
  let done = 0;
  for (const match of code.matchAll(TOKENS[language])) {
    yield ["", code.slice(done, match.index)];
    yield [Object.keys(match.groups).find((kind) => match.groups[kind] !== undefined), match[0]];
    done = match.index + match[0].length;
  }
  yield ["", code.slice(done)];
}

/** Fills `pre` with numbered lines, marking those in `blamed`. */
function highlight(pre, code, language, blamed = new Set()) {
  pre.replaceChildren();
  if (!code.trim()) return pre;
  let number = 0;
  const newLine = () => pre.appendChild(element("span", { className: blamed.has(++number) ? "line blamed" : "line" }));
  let line = newLine();
  for (const [kind, text] of tokens(code.trimEnd(), language)) {
    text.split("\n").forEach((piece, place) => {
      if (place) {
        pre.append("\n");
        line = newLine();
      }
      line.append(kind ? element("span", { className: kind }, piece) : piece);
    });
  }
  return pre;
}

if (byId("winner")) highlight(byId("winner"), byId("winner").textContent, INDEX.tasks[0].language);
