// Any two of many models: how they differ, and the tasks that only one of them solves.

const VERSUS = JSON.parse(byId("pairs").textContent);

function solvedAlone(side, tasks) {
  const [name, address] = VERSUS.sides[side];
  const links = tasks.map((task) => element("a", { href: `#${new URLSearchParams({ task })}&${address.slice(1)}` }, task));
  return element("p", {}, element("b", {}, `Only ${name} solves ${figure(tasks.length)}`), tasks.length ? ": " : ".",
    ...links.flatMap((link, place) => (place ? [", ", link] : [link])));
}

function drawPair(state) {
  const names = VERSUS.sides.map(([name]) => name);
  const a = Math.max(0, placeOf(names, state.get("a")));
  const met = new Map(VERSUS.pairs.filter((pair) => pair[0] === a || pair[1] === a).map((pair) => [pair[0] + pair[1] - a, pair]));
  const others = [...met.keys()].sort((x, y) => x - y);
  const b = others.find((other) => other === placeOf(names, state.get("b"))) ?? others[0];
  fill(byId("side-a"), names.map((name) => [name, name]), names[a]);
  fill(byId("side-b"), others.map((other) => [names[other], names[other]]), names[b]);
  const [first, second, words, onlyFirst, onlySecond] = met.get(b);
  byId("pair").replaceChildren(element("p", {}, words), solvedAlone(first, onlyFirst), solvedAlone(second, onlySecond));
}

for (const key of VERSUS ? ["a", "b"] : []) {
  byId(`side-${key}`).onchange = () => go({ ...without(SAMPLE_KEYS), [key]: byId(`side-${key}`).value, at: "comparison" });
}
