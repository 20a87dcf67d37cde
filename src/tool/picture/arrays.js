// Draws an array: who wrote or read each element, its value, and what was missed, repeated or out
// of bounds.

const FLAT_ROW_LENGTH = 32;
const MOST_ELEMENTS_DRAWN = 4096;
const MOST_COLUMNS_DRAWN = 256;
const MOST_STRAY_ROWS_DRAWN = 32;
const MOST_THREADS_NAMED = 3;
const VERBS = {load: "read", store: "written", atomic: "updated atomically"};

// One entry for each element that each thread touched.
function touchesOf(launch, arrayNumber) {
  const size = launch.arrays[arrayNumber].element_bytes;
  const touches = [];
  const add = (access, lane, offset, stray, values) => {
    const {kind, line, bytes} = launch.instructions[access.instruction];
    const thread = access.warp * WARP_SIZE + lane;
    const first = Math.floor(offset / size);
    for (const index of range(Math.ceil((offset + bytes) / size) - first, first)) {
      touches.push({index, offset, kind, line, stray, values, block: access.block, thread});
    }
  };
  const isOwn = ({array}) => array === arrayNumber;
  for (const request of launch.requests.filter(isOwn)) {
    const {bytes} = launch.instructions[request.instruction];
    const values = bytesOf(request.values ?? "");
    range(WARP_SIZE).filter((lane) => request.offsets[lane] !== null).forEach((lane, i) =>
      add(request, lane, request.offsets[lane], false, values.subarray(i * bytes, (i + 1) * bytes)));
  }
  for (const stray of launch.out_of_bounds.filter(isOwn)) add(stray, stray.lane, stray.offset, true, []);
  return touches;
}

// Stores to different fields of one element are not a repetition.
function isRepeated(touches) {
  const offsets = touches.filter(({kind}) => kind === "store").map(({offset}) => offset);
  return new Set(offsets).size < offsets.length;
}

function storyOf(launch, name, touches) {
  const named = touches.slice(0, MOST_THREADS_NAMED).map((touch) =>
    `${VERBS[touch.kind]} by ${threadName(launch, touch)} on line ${touch.line}`);
  if (touches.length > named.length) named.push(`and ${touches.length - named.length} more`);
  return `${name}${touches[0].stray ? " is out of bounds, but was" : " was"} ${named.join(", ")}.`;
}

function drawElement(launch, view, index) {
  const name = elementName(view.array, index);
  const touches = view.byIndex.get(index);
  if (touches === undefined) {
    if (index < 0 || index >= view.length) return cell({kind: "blank"});
    const when = launch.complete ? "" : " in the part that was recorded";
    return cell({kind: "untouched", story: `${name} was not ${view.verb}${when}.`});
  }
  const story = storyOf(launch, name, touches);
  if (touches[0].stray) return cell({text: "!", kind: "stray", story});
  if (isRepeated(touches)) return cell({text: `×${touches.length}`, kind: "repeated", story});
  const text = touches.length === 1 ? touches[0].thread : `×${touches.length}`;
  return cell({text, colour: threadColour(touches[0]), story});
}

// The last value that was written to the element, or the first that was read from it.
function drawValue(view, index) {
  const touches = view.byIndex.get(index) ?? [];
  if (index < 0 || index >= view.length) return cell({kind: "blank"});
  const inOrder = view.verb === "written" ? [...touches].reverse() : touches;
  const texts = view.fields.map(({offset, type}) => {
    const start = index * view.array.element_bytes + offset;
    const touch = inOrder.find((one) =>
      one.offset <= start && start + bytesInType(type) <= one.offset + one.values.length);
    return (touch && valueText(touch.values, start - touch.offset, type)) ?? "–";
  });
  if (texts.every((text) => text === "–")) return cell({kind: "untouched"});
  const story = `The value of ${elementName(view.array, index)} was ${texts.join(", ")}.`;
  return cell({text: shortValue(texts[0]), kind: "number", story});
}

// "0-3, 8", from indices in any order.
function describeRanges(indices, most = 4) {
  const ranges = [];
  for (const index of [...indices].sort((a, b) => a - b)) {
    const last = ranges[ranges.length - 1];
    if (last !== undefined && last.to === index - 1) last.to = index;
    else ranges.push({from: index, to: index});
  }
  const words = ranges.slice(0, most).map(({from, to}) => from === to ? from : `${from} to ${to}`);
  return words.join(", ") + (ranges.length > words.length ? ", ..." : "");
}

function summariseArray(launch, view) {
  const indicesWhere = (test) => [...view.byIndex.keys()].filter((i) => test(view.byIndex.get(i)));
  const inside = indicesWhere((touches) => !touches[0].stray);
  const strays = indicesWhere((touches) => touches[0].stray);
  const repeated = indicesWhere((touches) => !touches[0].stray && isRepeated(touches));

  const lines = [paragraph(`${inside.length} of ${counted(view.length, "element")} ${view.verb}.`)];
  const report = (what, count, indices, style) => {
    if (count === 0) return;
    const where = indices.length > 0 ? ` (${describeRanges(indices)})` : "";
    lines.push(paragraph(`${what}: ${counted(count, "element")}${where}.`, style));
  };
  if (launch.complete && view.verb === "written") {
    const drawn = range(Math.min(view.length, MOST_ELEMENTS_DRAWN));
    const missed = drawn.length === view.length ? drawn.filter((i) => !view.byIndex.has(i)) : [];
    report("Never written", view.length - inside.length, missed, view.alarm);
  }
  report("Written more than once", repeated.length, repeated, view.alarm);
  report("Out of bounds", strays.length, strays, "problem");
  return lines;
}

function drawElements(launch, arrayNumber, touches, verb) {
  const array = launch.arrays[arrayNumber];
  const view = {
    array,
    fields: fieldsOf(launch, array),
    length: lengthOf(array),
    byIndex: groupBy(touches, ({index}) => index),
    verb,
    // Padding and reuse are usual in shared memory.
    alarm: array.space === "shared" ? "" : "problem",
  };
  const grids = element("div", {});
  const redraw = () => grids.replaceChildren(...drawGrids(launch, view, rowLengthOf(launch, arrayNumber)));
  redraw();
  return [...summariseArray(launch, view), rowLengthField(launch, arrayNumber, redraw), grids];
}

// One grid of threads and one of values. `columns` is 0 for an array that is not a matrix.
function drawGrids(launch, view, columns) {
  const rowLength = columns || FLAT_ROW_LENGTH;
  const width = Math.min(rowLength, MOST_COLUMNS_DRAWN);
  const rowCount = Math.ceil(view.length / rowLength);
  const height = Math.min(rowCount, Math.floor(MOST_ELEMENTS_DRAWN / width));
  const strays = [...view.byIndex.keys()].filter((index) => view.byIndex.get(index)[0].stray);
  const strayRows = [...new Set(strays.map((index) => Math.floor(index / rowLength)))];
  const grid = (rowNumbers, className, draw) => element("div", {className}, rowNumbers.map((number) =>
    row(range(width, number * rowLength).map(draw), columns ? `row ${number}` : `[${number * rowLength}]`)));

  const withStrays = new Set([...range(height), ...strayRows.slice(0, MOST_STRAY_ROWS_DRAWN)]);
  const parts = [
    grid([...withStrays].sort((a, b) => a - b), "rows", (index) => drawElement(launch, view, index)),
  ];
  if ([...view.byIndex.values()].some(([{values}]) => values.length > 0)) {
    parts.push(folded(view.verb === "written" ? "The last value written" : "The first value read", true,
        grid(range(height), "rows numbers", (index) => drawValue(view, index))));
  }
  if (columns) parts.unshift(paragraph(`${counted(rowCount, "row")} of ${columns}.`, "note"));
  if (height < rowCount || width < rowLength) {
    parts.push(paragraph(`Only the first ${counted(height, "row")} of ${width} are drawn.`, "note"));
  }
  return parts;
}

// Draws the writes to an array if `verb` is "written", or else the reads. Null if there are none.
function drawArray(launch, arrayNumber, verb) {
  const array = launch.arrays[arrayNumber];
  const touches = touchesOf(launch, arrayNumber)
      .filter(({kind}) => (kind === "load") === (verb === "read"));
  if (touches.length === 0) return null;

  const draw = () => {
    if (array.space !== "shared") return drawElements(launch, arrayNumber, touches, verb);
    const blocks = [...groupBy(touches, ({block}) => block)];
    return [chooser("Each block has its own copy. Block",
        blocks.map(([block]) => position(launch.grid, block)),
        (i) => drawElements(launch, arrayNumber, blocks[i][1], verb))];
  };
  const title = `${verb === "read" ? "Reads of" : "Writes to"} ${array.name} ` +
      `(${array.space} memory, ${array.element_bytes}-byte elements)`;
  if (verb === "written") return element("div", {}, element("h3", {}, title), draw());
  const warning = touches.some(({stray}) => stray) ? ": some are out of bounds" : "";
  const heading = element("span", {className: warning && "problem"}, title + warning);
  const reads = folded(heading, false);
  reads.addEventListener("toggle", () => reads.append(...draw()), {once: true}); // Most stay shut.
  return reads;
}

function drawLegend(launch) {
  const entry = (look, text) => element("span", {}, cell(look), text);
  const blocks = range(Math.min(volume(launch.grid), 4)).map((block) =>
    entry({colour: threadColour({block, thread: 0})}, `block ${position(launch.grid, block)}`));
  return element("div", {className: "legend"}, blocks,
      entry({kind: "untouched"}, "missed"),
      entry({kind: "repeated", text: "×2"}, "written twice"),
      entry({kind: "stray", text: "!"}, "out of bounds"));
}

