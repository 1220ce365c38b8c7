
const part = (id) => document.getElementById(id);
const texts = JSON.parse(part("texts").textContent);
const MAX_HITS = 300;
const CONTEXT = 30; // characters on each side of a match
let current = 0; // the page that shows, or 0 while the viewer is closed
let folded = null; // the pages' texts as search sees them
let hits = [];

// ---- Pages

function show(page) {
  current = Math.min(texts.length, Math.max(0, page));
  part("viewer").hidden = !current;
  document.querySelector("main").inert = Boolean(current);
  history.replaceState(null, "", current ? `#page=${current}` : "#");
  if (!current) return;
  part("page").src = pageImage("", current);
  part("stage").scrollTop = 0;
  part("number").value = current;
  part("previous").disabled = current === 1;
  part("next").disabled = current === texts.length;
  part("text").textContent = texts[current - 1];
  for (const hit of part("hits").children) hit.ariaCurrent = Number(hit.value) === current;
  for (const near of [current + 1, current + 2, current - 1]) {
    if (near >= 1 && near <= texts.length) new Image().src = pageImage("", near);
  }
}

const turnTo = (page) => show(Math.max(1, page));
const pressed = (id) => part(id).ariaPressed === "true";

function toggle(id) {
  part(id).ariaPressed = !pressed(id);
  arrange();
}

function arrange() {
  part("stage").classList.toggle("zoomed", pressed("zoom"));
  part("text").hidden = !pressed("show-text");
  part("found").hidden = !part("found").textContent;
  document.querySelector("aside").hidden = part("text").hidden && part("found").hidden;
}

// ---- Search. Like `pluto search`, it ignores width, case, white space and look-alikes.

const alike = JSON.parse(part("alike").textContent);
const usual = new Map(Object.entries(alike).flatMap(([char, others]) => [...others].map((other) => [other, char])));
const unusual = new RegExp(`[${[...usual.keys()].join("")}]`, "gu");
const plain = (text) => text.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
const fold = (text) => plain(text).toLowerCase().replace(/\s/g, "").replace(unusual, (other) => usual.get(other));

function hitButton(page, word) {
  const text = plain(texts[page - 1]).replace(/\s+/g, " ");
  const spaced = [...word].map((char) => `[\\u{${char.codePointAt(0).toString(16)}}${alike[char] ?? ""}]`).join(" ?");
  const match = new RegExp(spaced, "iu").exec(text) ?? { index: 0, 0: "" };
  const end = match.index + match[0].length;
  const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const button = Object.assign(make("button", ""), { value: page, onclick: () => show(page) });
  const before = text.slice(Math.max(0, match.index - CONTEXT), match.index);
  button.append(make("b", page), before, make("mark", match[0]), text.slice(end, end + CONTEXT));
  return button;
}

function search() {
  const words = part("query").value.split(/\s+/).map(fold).filter(Boolean);
  folded ??= texts.map(fold);
  hits = folded.flatMap((text, at) => (words.length && words.every((word) => text.includes(word)) ? [at + 1] : []));
  part("found").textContent = words.length ? part("found").dataset.words.replace("#", hits.length) : "";
  part("hits").replaceChildren(...hits.slice(0, MAX_HITS).map((page) => hitButton(page, words[0])));
  arrange();
  show(hits.find((page) => page >= current) ?? hits[0] ?? current);
}

function nextHit(backwards) {
  const earlier = hits.findLast((page) => page < current) ?? hits.at(-1);
  const later = hits.find((page) => page > current) ?? hits[0];
  show((backwards ? earlier : later) ?? current);
  part("hits").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function startSearch() {
  turnTo(current);
  part("query").focus();
  part("query").select();
}

// ---- Keys and clicks

const back = () => turnTo(current - 1);
const forward = () => turnTo(current + 1);
const KEYS = {
  ArrowLeft: back,
  PageUp: back,
  ArrowRight: forward,
  PageDown: forward,
  ArrowUp: () => (pressed("zoom") ? part("stage").scrollBy(0, -80) : back()),
  ArrowDown: () => (pressed("zoom") ? part("stage").scrollBy(0, 80) : forward()),
  Home: () => show(1),
  End: () => show(texts.length),
  Escape: () => show(0),
  "/": startSearch,
  z: () => toggle("zoom"),
  t: () => toggle("show-text"),
};

function actionFor(event) {
  if (event.isComposing || event.altKey) return null; // Enter and Escape belong to the input method
  if (event.ctrlKey || event.metaKey) return event.key === "f" ? startSearch : null;
  if (event.target === part("query") && event.key === "Enter") return () => nextHit(event.shiftKey);
  if (event.target.matches("input")) return event.key === "Escape" ? () => part("stage").focus() : null;
  if (event.key === " " && !event.target.matches("button")) return event.shiftKey ? back : forward;
  return KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
part("previous").onclick = back;
part("next").onclick = forward;
part("close").onclick = KEYS.Escape;
part("zoom").onclick = part("page").onclick = KEYS.z;
part("show-text").onclick = KEYS.t;
part("number").onchange = () => turnTo(Math.trunc(part("number").value) || current);
part("query").oninput = search;

const follow = () => show(Number(/^#page=(\d+)$/.exec(location.hash)?.[1] ?? 0));
window.addEventListener("hashchange", follow);
if (location.hash) follow();
