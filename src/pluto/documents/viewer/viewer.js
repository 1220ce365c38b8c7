
// The viewer's state, and what its keys and buttons do.

const MAX_LISTED = 300; // pages with hits
const CONTEXT = 30; // characters on each side of a hit
const ZOOM_STEPS = [0.1, 0.15, 0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];
const IME_KEY = 229; // Safari ends a composition before it reports the Enter that ended it
const stage = part("stage");
let current = 0; // the page that shows, or 0 while the viewer is closed
let zoom = null; // "page", "width", a scale, or null until the reader chooses
let hits = [];
let chosen = -1; // of the hits
let searched = "";

// ---- Pages

function show(page) {
  const earlier = current;
  current = Math.min(pages.length, Math.max(0, page));
  part("viewer").hidden = !current;
  document.querySelector("main").inert = Boolean(current);
  history.replaceState(null, "", current ? `#page=${current}` : "#");
  if (!current) return;
  part("page").src = pageImage("", current);
  part("number").value = current;
  part("previous").disabled = current === 1;
  part("next").disabled = current === pages.length;
  if (current !== earlier) stage.scrollTop = 0;
  arrange();
  for (const near of [current + 1, current + 2, current - 1]) {
    if (near >= 1 && near <= pages.length) new Image().src = pageImage("", near);
  }
}

const turnTo = (page) => show(Math.max(1, page));

function arrange() {
  const page = pages[current - 1];
  const characters = [...page.text];
  const marks = Array(characters.length);
  for (const hit of hits) if (hit.page === current) marks.fill("hit", ...placeOf(hit));
  const hitIsHere = hits[chosen]?.page === current;
  if (hitIsHere) marks.fill("current", ...placeOf(hits[chosen]));
  fillLayer(page, characters, marks);
  part("text").replaceChildren(...marked(characters, marks, 0, characters.length));
  // A speaker's note or the hidden end of a cell has no place on the image.
  const onlyInText = hitIsHere && !part("layer").querySelector(".current");
  part("text").hidden = part("show-text").ariaPressed !== "true" && !onlyInText;
  part("found").hidden = !part("found").textContent;
  document.querySelector("aside").hidden = part("text").hidden && part("found").hidden;
  part("count").textContent = part("found").hidden ? "" : `${chosen + 1} / ${hits.length}`;
  part("previous-hit").disabled = part("next-hit").disabled = !hits.length;
  for (const button of part("hits").children) button.ariaCurrent = Number(button.value) === current;
  resize();
}

// ---- Zoom

function scale() {
  const page = pages[current - 1];
  const [across, down] = [(stage.clientWidth - 16) / page.width, (stage.clientHeight - 16) / page.height];
  if (zoom === "width") return across;
  const elongated = Math.max(page.width / page.height, page.height / page.width) > 2.5;
  if (zoom === null && elongated) return Math.min(1, Math.max(across, down));
  return typeof zoom === "number" ? zoom : Math.min(1, across, down);
}

function resize() {
  if (!current) return;
  const [page, factor] = [pages[current - 1], scale()];
  part("sheet").style.width = `${Math.floor(page.width * factor)}px`;
  part("sheet").style.height = `${Math.floor(page.height * factor)}px`;
  part("layer").style.transform = `scale(${factor})`;
  part("scale").textContent = `${Math.round(factor * 100)}%`;
  part("fit-width").ariaPressed = zoom === "width";
  part("fit-page").ariaPressed = zoom === "page";
}

// The middle of the top edge of what shows stays in place.
function zoomTo(wanted) {
  const middle = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
  const top = stage.scrollTop / stage.scrollHeight;
  zoom = wanted ?? zoom;
  resize();
  stage.scrollTo(middle * stage.scrollWidth - stage.clientWidth / 2, top * stage.scrollHeight);
}

const zoomIn = () => zoomTo(ZOOM_STEPS.find((step) => step > scale() * 1.05));
const zoomOut = () => zoomTo(ZOOM_STEPS.findLast((step) => step < scale() / 1.05));

// ---- Search

function hitButton(hit, index) {
  const [start, end] = placeOf(hit);
  const characters = [...pages[hit.page - 1].text];
  const text = (from, to) => characters.slice(Math.max(0, from), to).join("").replace(/\s+/g, " ");
  const button = make("button", { value: hit.page, onclick: () => choose(index) });
  const [number, mark] = [make("b", { textContent: hit.page }), make("mark", { textContent: text(start, end) })];
  button.append(number, text(start - CONTEXT, start), mark, text(end, end + CONTEXT));
  return button;
}

function search() {
  if (part("query").value === searched) return;
  searched = part("query").value;
  hits = findHits(searched);
  const firsts = hits.flatMap((hit, index) => (hit.page === hits[index - 1]?.page ? [] : [index]));
  part("found").textContent = searched.trim() ? part("found").dataset.words.replace("#", firsts.length) : "";
  part("hits").replaceChildren(...firsts.slice(0, MAX_LISTED).map((index) => hitButton(hits[index], index)));
  choose(Math.max(0, hits.findIndex((hit) => hit.page >= current)));
}

function choose(index) {
  chosen = hits.length ? (index + hits.length) % hits.length : -1;
  show(hits[chosen]?.page ?? current);
  part("layer").querySelector(".current")?.scrollIntoView({ block: "center", inline: "center" });
  const listed = part("text").hidden ? "#hits [aria-current=true]" : "#text .current";
  document.querySelector(listed)?.scrollIntoView({ block: "nearest" });
}

// After the reader has turned pages, the search goes on from the page that shows.
function stepHit(step) {
  if (hits[chosen]?.page === current) choose(chosen + step);
  else if (step > 0) choose(Math.max(0, hits.findIndex((hit) => hit.page >= current)));
  else choose(hits.findLastIndex((hit) => hit.page <= current));
}

function startSearch() {
  turnTo(current);
  part("query").focus();
  part("query").select();
}

// ---- Keys and clicks

function toggleText() {
  part("show-text").ariaPressed = part("show-text").ariaPressed !== "true";
  turnTo(current);
}

const back = () => turnTo(current - 1);
const forward = () => turnTo(current + 1);
const scrollOr = (pixels, turn) => (stage.scrollHeight > stage.clientHeight ? stage.scrollBy(0, pixels) : turn());
const opened = (action) => () => (current || show(1), action());
const KEYS = {
  ArrowLeft: back,
  PageUp: back,
  ArrowRight: forward,
  PageDown: forward,
  ArrowUp: () => scrollOr(-80, back),
  ArrowDown: () => scrollOr(80, forward),
  Home: () => show(1),
  End: () => show(pages.length),
  Escape: () => show(0),
  "/": startSearch,
  "+": opened(zoomIn),
  "=": opened(zoomIn),
  "-": opened(zoomOut),
  w: opened(() => zoomTo("width")),
  z: opened(() => zoomTo(zoom === 1 ? "page" : 1)),
  t: toggleText,
};

function actionFor(event) {
  if (event.isComposing || event.keyCode === IME_KEY || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return event.key === "f" ? startSearch : null;
  if (event.target === part("query") && event.key === "Enter") return () => stepHit(event.shiftKey ? -1 : 1);
  if (event.target.matches("input")) return event.key === "Escape" ? () => stage.focus() : null;
  if (event.key === " " && !event.target.matches("button")) return event.shiftKey ? back : forward;
  if (event.shiftKey && event.key.startsWith("Arrow")) return null; // which extends a selection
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
part("zoom-in").onclick = zoomIn;
part("zoom-out").onclick = zoomOut;
part("fit-width").onclick = () => zoomTo(zoom === "width" ? "page" : "width");
part("fit-page").onclick = () => zoomTo("page");
part("show-text").onclick = toggleText;
part("previous-hit").onclick = () => stepHit(-1);
part("next-hit").onclick = () => stepHit(1);
part("number").onchange = () => turnTo(Math.trunc(part("number").value) || current);
// What an input method is still composing is no query yet.
part("query").oninput = (event) => event.isComposing || search();
part("query").addEventListener("compositionend", search);
new ResizeObserver(resize).observe(stage);

// On the disk, a browser gives a download its name only if the page itself holds the bytes.
if (location.protocol === "file:" && part("pdf").textContent) {
  const bytes = Uint8Array.from(atob(part("pdf").textContent), (byte) => byte.charCodeAt(0));
  const address = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  for (const link of document.querySelectorAll(".download")) link.href = address;
}

const follow = () => show(Number(/^#page=(\d+)$/.exec(location.hash)?.[1] ?? 0));
window.addEventListener("hashchange", follow);
if (location.hash) follow();
