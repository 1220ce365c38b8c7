
// Finds words in the pages. Like `pluto search`, it ignores width, case, white space and look-alikes.

const part = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const pages = JSON.parse(part("pages").textContent).map(([width, height, text, spans]) => ({ width, height, text, spans }));
const alike = Object.entries(JSON.parse(part("alike").textContent));
const usual = new Map(alike.flatMap(([char, others]) => [...others].map((other) => [other, char])));
const CLUSTER = /[^][\p{M}ﾞﾟ]*/gu; // a character with its accents or voicing marks
const folds = new Map();

function foldCluster(cluster) {
  if (!folds.has(cluster)) {
    const plain = cluster.normalize("NFKC").toLowerCase().replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");
    folds.set(cluster, [...plain].map((char) => usual.get(char) ?? char).join(""));
  }
  return folds.get(cluster);
}

const fold = (text) => text.replace(CLUSTER, foldCluster);

// Each place where a word stands on a page that has them all: { page, at, length }, in the folded text.
function findHits(query) {
  const words = [...new Set(query.split(/\s+/).map(fold).filter(Boolean))];
  return pages.flatMap((page, index) => {
    const text = words.length ? (page.folded ??= fold(page.text)) : "";
    const found = [];
    for (const word of words.every((one) => text.includes(one)) ? words : []) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        found.push({ page: index + 1, at, length: word.length });
      }
    }
    return found.sort((one, other) => one.at - other.at);
  });
}

// Where a hit starts and ends in its page's own text, counted in characters as spans are.
function placeOf(hit) {
  const page = pages[hit.page - 1];
  if (!page.places) {
    let start = 0;
    page.places = page.text.match(CLUSTER).flatMap((cluster) => {
      const place = [start, (start += [...cluster].length)];
      return Array(foldCluster(cluster).length).fill(place);
    });
  }
  return [page.places[hit.at][0], page.places[hit.at + hit.length - 1][1]];
}
