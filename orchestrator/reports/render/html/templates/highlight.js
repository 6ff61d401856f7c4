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
const fortran = (comment) => new RegExp(
  String.raw`(?<comment>${comment})|(?<string>${STRING})|(?<keyword>\b(?:${FORTRAN_WORDS})\b|\.[a-z]{2,5}\.)|${NUMBER}`, "gim");
const TOKENS = {
  fortran: fortran("!.*"),
  fixed: fortran("^[c*].*|!.*"),
  diff: /(?<keyword>^(?:diff|---|\+\+\+) .*)|(?<comment>^@@.*)|(?<added>^\+.*)|(?<removed>^-.*)/gm,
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

const languageOf = (task) => (task.fixedForm ? "fixed" : task.language);

/** Fills `pre` with numbered lines. */
function highlight(pre, code, language) {
  pre.replaceChildren();
  if (!code.trim()) return pre;
  const newLine = () => pre.appendChild(element("span", { className: "line" }));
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

/** A page that is served over plain HTTP has no clipboard. The text is then selected, for the reader to copy. */
function copyButton(code, pre, name = "Copy") {
  const button = element("button", { type: "button", className: "copy" }, name);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(pre);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = name), 2000);
  };
  return button;
}
