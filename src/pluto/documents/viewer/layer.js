
// The text layer: unseen text over the page's image, to select and copy, and to carry the marks of hits.

const PAGE_UNITS = 10000;
const LAYER_FONT_PIXELS = 20;
const ruler = Object.assign(make("canvas").getContext("2d"), { font: `${LAYER_FONT_PIXELS}px sans-serif` });

// Some characters as nodes. `marks` has a class name for each character that belongs to a hit.
function marked(characters, marks, start, end) {
  const nodes = [];
  for (let from = start, to = start; from < end; from = to) {
    while (to < end && marks[to] === marks[from]) to++;
    const text = characters.slice(from, to).join("");
    nodes.push(marks[from] ? make("mark", { className: marks[from], textContent: text }) : text);
  }
  return nodes;
}

function fillLayer(page, characters, marks) {
  const nodes = document.createDocumentFragment();
  let done = 0;
  for (const [start, length, ...place] of page.spans) {
    const between = characters.slice(done, start).join("");
    if (between) nodes.append(between.includes("\n") ? make("br") : make("span", { textContent: between }));
    const span = make("span");
    span.append(...marked(characters, marks, start, (done = start + length)));
    stretch(span, page, place);
    nodes.append(span);
  }
  part("layer").replaceChildren(nodes);
}

// Turn and scale a span so that it covers its place on the image.
function stretch(span, page, place) {
  const [x, y, width, height] = place.slice(0, 4).map((units, at) => (units / PAGE_UNITS) * (at % 2 ? page.height : page.width));
  const turns = place[4];
  const [along, across] = turns % 2 ? [height, width] : [width, height];
  const lines = span.textContent.split("\n");
  const natural = Math.max(1, ...lines.map((line) => ruler.measureText(line).width));
  span.style.left = `${x + (turns === 1 || turns === 2 ? width : 0)}px`;
  span.style.top = `${y + (turns >= 2 ? height : 0)}px`;
  span.style.transform = `rotate(${turns * 90}deg) scale(${along / natural}, ${across / LAYER_FONT_PIXELS / lines.length})`;
}
