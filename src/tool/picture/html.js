// Builds the page's elements. Text is never parsed as HTML, since it comes from the learner's code.

const WARP_SIZE = 32;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat());
  return made;
}

function paragraph(text, className = "") {
  return element("p", {className}, text);
}

// A square of the picture. `story` appears in the page's footer when it is pointed at.
function cell({text = "", kind = "", colour = "", story = ""}) {
  const square = element("span", {className: `cell ${kind}`}, String(text));
  square.style.background = colour;
  square.dataset.story = story;
  return square;
}

function row(cells, label) {
  const heading = label === undefined ? [] : [element("span", {className: "row-label"}, label)];
  return element("div", {className: "row"}, heading, cells);
}

// A labelled menu, followed by what `draw` makes of the index of the chosen option.
function chooser(label, options, draw) {
  const menu = element("select", {}, options.map((text) => element("option", {}, text)));
  const drawing = element("div", {}, draw(0));
  menu.onchange = () => drawing.replaceChildren(...[draw(menu.selectedIndex)].flat());
  return element("div", {}, element("label", {}, `${label} `, menu), drawing);
}

function folded(title, open, ...children) {
  return element("details", {open}, element("summary", {}, title), ...children);
}

function range(length, start = 0) {
  return Array.from({length}, (_, i) => start + i);
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// A Map from each value of `key` to the items that have it.
function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

// Puts words in the page's footer. An answer to what the reader did stands out.
function tellStory(text, isAnswer = false) {
  Object.assign(document.querySelector("footer"), {textContent: text, className: isAnswer ? "answer" : ""});
}

// Scrolls a panel, and no more than that, if `inner` is not well inside it.
function reveal(inner, panel) {
  if (!inner) return;
  const box = inner.getBoundingClientRect();
  const frame = panel.getBoundingClientRect();
  const margin = Math.min(40, frame.height / 4);
  if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
    panel.scrollTop += box.top - frame.top - frame.height / 2;
  }
  if (box.width < frame.width / 2 && (box.left < frame.left || box.right > frame.right - margin)) {
    panel.scrollLeft += box.left - frame.left - frame.width / 2;
  }
}

// The item after `item`, or before it for -1, going round at the ends.
function neighbourIn(items, item, direction) {
  const place = items.indexOf(item);
  return items[place < 0 ? 0 : (place + direction + items.length) % items.length];
}

