// Searches and filters the rows in the page's data, and enlarges its pictures. Cells only ever become text nodes.
const STEP = 30;
const byId = (id) => document.getElementById(id);
const words = byId("finder").dataset;
const say = (word, ...values) => words[word].replace(/\{(\d)\}/g, (_, at) => values[at]);
const counted = (number) => number.toLocaleString("en");

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

async function readData() {
  const { type, textContent } = byId("data");
  if (type === "application/json") return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Any width, case, kana or dash, and the commonest variant kanji.
const ALIKE = Object.fromEntries("髙高 﨑崎 嵜崎 𠮷吉 邊辺 邉辺 齋斉 齊斉 斎斉 澤沢 濱浜 濵浜 廣広 國国 德徳 ヶケ".split(" ").map((pair) => [...pair]));
const VARIANTS = new RegExp(`[${Object.keys(ALIKE).join("")}]`, "gu");
const fold = (text) => text.normalize("NFKC").toLowerCase()
  .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60))
  .replace(VARIANTS, (kanji) => ALIKE[kanji])
  .replace(/(?<=\d)ー|[‐-―−]/g, "-")
  .replace(/[\s〒\p{Variation_Selector}]/gu, "");

// Which characters of two texts are common to both. It goes from the end, since repairs mostly add at the start.
function common(before, after) {
  if (before.length === after.length) return [before, after].map(() => before.map((one, at) => one === after[at]));
  const longest = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  before.forEach((one, i) => after.forEach((other, j) => {
    longest[i + 1][j + 1] = one === other ? longest[i][j] + 1 : Math.max(longest[i][j + 1], longest[i + 1][j]);
  }));
  const kept = [[], []];
  for (let i = before.length, j = after.length; i && j;) {
    if (before[i - 1] === after[j - 1]) kept[0][--i] = kept[1][--j] = true;
    else if (longest[i - 1][j] > longest[i][j - 1]) i--;
    else j--;
  }
  return kept;
}

// The text before and after, with what differs marked.
function difference(found, suggested) {
  const texts = [[...found], [...suggested]];
  const [before, after] = common(...texts).map((kept, side) => {
    const parts = [];
    texts[side].forEach((character, at) => {
      if (!at || !kept[at] !== !kept[at - 1]) parts.push(make(kept[at] ? "span" : ["del", "ins"][side], ""));
      parts.at(-1).textContent += character;
    });
    return parts;
  });
  return [...(found ? before : [words.blank]), " → ", ...after];
}

function noteOf([code, found, suggested, effect]) {
  const [level, template] = messages[code];
  const message = template.replace(/[\x01\x02]/g, (mark) => (mark === "\x01" ? found : suggested));
  const line = (...children) => make("div", "", ...children);
  const labelled = (word, text) => text && line(make("span", "faint", words[word]), " ", text);
  const tag = effect !== "none" && make("span", `tag ${effect}`, words[effect]);
  const isChange = tag && suggested && suggested !== found && !/^\d{3}-\d{4} /.test(suggested);
  const details = isChange ? [line(tag, " ", ...difference(found, suggested))] : [
    tag && line(tag),
    labelled("found", template.includes("\x01") ? "" : found),
    labelled("candidate", suggested === found ? "" : suggested),
  ];
  return make("div", `note ${level}`, ...details, make("div", "faint", message));
}

function placeOf(groups, piece, file, page) {
  const stopped = ["held", "excluded"].find((group) => groups & byId(`group-${group}`)?.value);
  if (stopped) return [make("span", `tag ${stopped}`, words[stopped])];
  if (!file) return [make("span", "faint", words.printable)];
  const name = `pages-${String(file).padStart(4, "0")}.pdf`;
  const link = make("a", "", `${name} ${say("at_page", page)}`);
  link.href = `${name}#page=${page}`;
  return [link, piece !== page && make("span", "faint", ` ${say("piece", piece)}`)];
}

function rowOf([row, groups, piece, file, page, who, code, address, notes]) {
  return make("tr", "",
    make("td", "row", say("at_row", lists.length > 1 ? `${listOf(row)}:${rowNumber(row)}` : row)),
    make("td", "", make("b", "", who || words.nameless), make("div", "", code && `〒${code} `, address),
      make("div", "place", ...placeOf(groups, piece, file, page))),
    make("td", "", ...notes.map(noteOf)));
}

const { rows, messages, lists, rowsAList } = await readData();
// With several lists, a row's id also tells its list.
const listOf = (id) => (lists.length > 1 ? lists[Math.floor(id / rowsAList)] : "");
const rowNumber = (id) => (lists.length > 1 ? id % rowsAList : id);
const [query, cause] = [byId("query"), byId("cause")];
const texts = [];
const textOf = (at) => texts[at] ??= searchedText(rows[at]);
let matches, isGroupChosen = false;

// The row as it prints and as the list had it, with postal codes also as seven digits.
function searchedText([id, , , , , who, code, address, notes]) {
  const texts = [listOf(id), who, code, address, ...notes.flatMap((note) => note.slice(1, 3))];
  const codes = texts.filter((text) => /^\d{3}-\d{4}$/.test(text)).map((text) => text.replace("-", ""));
  return fold([...texts, ...codes].join("|"));
}

// Every word must occur. A number alone is also a row's number, and that row comes first.
function search() {
  const group = Number(document.querySelector("[name=group]:checked").value);
  const wanted = query.value.split(/\s+/).map(fold).filter(Boolean);
  const number = wanted.length === 1 ? Number(wanted[0].replace(/行目?$/, "")) : NaN;
  matches = rows.filter((row, at) => (!group || row[1] & group)
    && (!cause.value || row[8].some(([code]) => code === cause.value))
    && (rowNumber(row[0]) === number || wanted.every((word) => textOf(at).includes(word))));
  if (number) matches.sort((one, other) => (rowNumber(other[0]) === number) - (rowNumber(one[0]) === number));
  byId("found").replaceChildren();
  showMore(STEP);
}

function showMore(count) {
  const body = byId("found");
  body.append(...matches.slice(body.rows.length, body.rows.length + count).map(rowOf));
  byId("count").textContent = matches.length
    ? say("showing", counted(body.rows.length), counted(matches.length)) : words.no_match;
  byId("more").hidden = body.rows.length === matches.length;
  body.parentElement.hidden = !matches.length;
  if (byId("elsewhere")) byId("elsewhere").hidden = !query.value.trim();
}

// The filter that the page opens with must not hide what is looked for.
function searchAnew() {
  if (!isGroupChosen) byId("group-all").checked = true;
  search();
}

query.addEventListener("input", searchAnew);
cause.addEventListener("change", searchAnew);
for (const radio of document.querySelectorAll("[name=group]")) {
  radio.addEventListener("click", () => { isGroupChosen = true; search(); });
}
byId("more").addEventListener("click", () => showMore(Math.max(100, byId("found").rows.length)));
for (const link of document.querySelectorAll("[data-group], [data-cause]")) {
  link.addEventListener("click", () => {
    [query.value, cause.value, isGroupChosen] = ["", link.dataset.cause ?? "", false];
    byId(`group-${link.dataset.group ?? "all"}`).checked = true;
    search();
  });
}
(byId("group-changed") ?? byId("group-look") ?? byId("group-all")).checked = true;
search();

// Fold the rows a few at a time, so that the first search need not wait for all of them.
(function prepare(at = 0) {
  for (const end = Math.min(at + 500, rows.length); at < end; at++) textOf(at);
  if (at < rows.length) setTimeout(prepare, 0, at);
})();

const zoom = byId("zoom");
for (const button of document.querySelectorAll(".enlarge")) {
  button.addEventListener("click", () => {
    zoom.replaceChildren(zoom.firstChild, button.firstChild.cloneNode());
    zoom.showModal();
  });
}
zoom.addEventListener("click", () => zoom.close());
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((one) => { one.open = true; }));
