// Shows shared memory and the arrays in use, as they are before the current line runs. Choosing a
// value goes to the write that made it.

const FLAT_COLUMNS = 16;
const FLAT_ROWS_SHOWN = 6;
const MATRIX_ROWS_SHOWN = 16;
const MOST_COLUMNS_SHOWN = 40;

// One array, as a grid with a square for each number. Only a window of a large one is drawn.
class ArrayView {
  constructor(launch, number) {
    this.launch = launch;
    this.number = number;
    this.array = launch.arrays[number];
    this.fields = fieldsOf(launch, this.array);
    this.count = lengthOf(this.array) * this.fields.length;
    this.top = 0;
    this.left = 0;
  }

  get columns() {
    const fields = this.fields.length;
    return fields * (rowLengthOf(this.launch, this.number) || Math.max(1, Math.floor(FLAT_COLUMNS / fields)));
  }

  get rowsShown() {
    return this.array.row_length ? MATRIX_ROWS_SHOWN : FLAT_ROWS_SHOWN;
  }

  // Squares are numbered from 0.
  square(number) {
    const index = Math.floor(number / this.fields.length);
    const {name, offset, type} = this.fields[number % this.fields.length];
    return {name: elementName(this.array, index).replace(/( \(|$)/, `${name}$1`), type,
      offset: index * this.array.element_bytes + offset};
  }

  squareAt(offset) {
    const size = this.array.element_bytes;
    const field = this.fields.filter((one) => one.offset <= offset % size).length - 1;
    return Math.floor(offset / size) * this.fields.length + Math.max(field, 0);
  }

  holds(address) {
    return address !== null && address >= this.array.address && address < this.array.address + this.array.bytes;
  }

  bringIntoWindow(number) {
    const centred = (start, at, shown, all) =>
      at >= start && at < start + shown ? start : Math.max(0, Math.min(at - (shown >> 2), all - shown));
    const {columns} = this;
    this.top = centred(this.top, Math.floor(number / columns), this.rowsShown, Math.ceil(this.count / columns));
    this.left = centred(this.left, number % columns, MOST_COLUMNS_SHOWN, columns);
  }
}

class MemoryPanel {
  constructor(act) {
    this.act = act;
    this.arrays = element("div", {className: "arrays"});
    const key = (kind, words) => element("span", {className: `value ${kind}`}, words);
    const heading = element("h2", {}, "Memory ", key("read", "this line reads"),
        key("written", "this line writes"), key("changed", "changed"),
        element("span", {className: "note"}, " Click a value to go to its write."));
    this.root = element("section", {id: "memory", tabIndex: 0}, heading, this.arrays);
    this.arrays.onclick = ({target}) => {
      const address = Number(target.dataset.address);
      if (address) act((cursor) => this.goToWrite(Object.assign(cursor, {address})));
    };
  }

  draw(cursor) {
    const {timeline, step, launch} = cursor;
    const memory = BlockMemory.of(timeline);
    launch.views = launch.views ?? launch.arrays.map((_, number) => new ArrayView(launch, number));
    this.views = memory.arrayNumbers.map((number) => launch.views[number]);
    this.read = memory.readerAt(step.index);
    this.readEarlier = memory.readerAt(timeline.previous(step)?.index ?? step.index);
    // The window follows the reader's choice when that is new, and else the line's accesses.
    const followsChoice = cursor.address !== this.drawnAddress || step === this.drawnStep;
    this.drawnAddress = cursor.address;
    this.drawnStep = step;

    const drawings = this.views.map((view) => this.drawArray(view, cursor, followsChoice));
    this.arrays.replaceChildren(...drawings.length > 0 ? drawings : [paragraph("This block touches no array.")]);
    const ofInterest = [followsChoice && ".chosen", ".written.own", ".own", ".written", ".read"].filter(Boolean);
    reveal(ofInterest.map((kind) => this.arrays.querySelector(kind)).find(Boolean), this.arrays);
  }

  // A Map from each square that the step touches to {kinds, lanes}.
  touchesIn(view, {timeline, step, launch}) {
    const touches = new Map();
    for (const request of timeline.requestsByStep.get(step.index) ?? []) {
      if (request.array !== view.number) continue;
      const {kind, bytes} = launch.instructions[request.instruction];
      request.offsets.forEach((offset, lane) => {
        if (offset === null) return;
        for (let square = view.squareAt(offset); square <= view.squareAt(offset + bytes - 1); square += 1) {
          if (!touches.has(square)) touches.set(square, {kinds: new Set(), lanes: new Set()});
          touches.get(square).kinds.add(kind === "load" ? "read" : "written");
          touches.get(square).lanes.add(lane);
        }
      });
    }
    return touches;
  }

  drawArray(view, cursor, followsChoice) {
    const {array, columns} = view;
    const touches = this.touchesIn(view, cursor);
    const chosen = view.holds(cursor.address) ? view.squareAt(cursor.address - array.address) : null;
    const touched = [...touches.keys()];
    const own = touched.find((square) => touches.get(square).lanes.has(cursor.lane));
    const anchor = (followsChoice ? chosen : null) ?? own ?? touched[0] ?? this.firstRecorded(view, cursor);
    view.bringIntoWindow(anchor);

    const rowCount = Math.ceil(view.count / columns);
    const shown = range(Math.min(columns - view.left, MOST_COLUMNS_SHOWN), view.left);
    const perElement = view.fields.length;
    const labels = shown.map((column) => element("th", {}, `${array.row_length ? "" : "+"}` +
        `${Math.floor(column / perElement)}${view.fields[column % perElement].name}`));
    const rows = range(Math.min(rowCount - view.top, view.rowsShown), view.top).map((number) => {
      const squares = shown.map((column) => number * columns + column).filter((one) => one < view.count);
      const label = array.row_length ? `row ${number}` : `[${number * columns / perElement}]`;
      return element("tr", {}, element("th", {}, label),
          squares.map((square) => this.drawSquare(view, square, touches.get(square), square === chosen, cursor.lane)));
    });
    const table = element("table", {}, element("tr", {}, element("th", {}), labels.slice(0, view.count)), rows);
    const drawing = element("div", {className: "array"}, this.drawHeading(view), table);
    drawing.dataset.name = array.name;
    return drawing;
  }

  // A square to keep in the window while the line touches none.
  firstRecorded(view, {timeline}) {
    const corner = view.top * view.columns + view.left;
    const {offset, type} = view.square(corner);
    if (corner < view.count && this.read(view.number, offset, type)) return corner;
    return view.squareAt(timeline.block.memory.find(({array}) => array === view.number).offset);
  }

  drawHeading(view) {
    const {array} = view;
    const length = lengthOf(array);
    const size = array.row_length ? `${Math.ceil(length / array.row_length)} × ${array.row_length}` : length;
    const index = element("input", {type: "number", min: 0, max: length - 1});
    index.onchange = () => this.act((cursor) => {
      const wanted = Math.min(Math.max(0, Math.floor(index.valueAsNumber) || 0), length - 1);
      this.choose(cursor, view, wanted * view.fields.length);
      this.root.focus();
    });
    return element("h3", {}, array.name, element("span", {className: "note"}, ` ${array.space}, ${size}`),
        element("label", {className: "field"}, "Go to index ", index),
        rowLengthField(view.launch, view.number, () => this.act(() => {})));
  }

  drawSquare(view, square, touch, isChosen, lane) {
    const {name, offset, type} = view.square(square);
    const value = this.read(view.number, offset, type);
    const earlier = this.readEarlier(view.number, offset, type);
    const made = element("td", {className: "value"}, value ? shortValue(value.text ?? "–") : "?");
    made.classList.add(...touch?.kinds ?? []);
    made.classList.toggle("own", touch?.lanes.has(lane) ?? false);
    made.classList.toggle("chosen", isChosen);
    made.classList.toggle("unset", !value?.text);
    made.classList.toggle("changed", Boolean(value && earlier) && value.text !== earlier.text);
    made.dataset.address = view.array.address + offset;
    made.dataset.square = square;
    made.dataset.story = describeValue(name, value);
    if (touch) {
      const lanes = `${touch.lanes.size === 1 ? "lane" : "lanes"} ${describeRanges(touch.lanes)}`;
      made.dataset.story += ` On this line it is ${[...touch.kinds].join(" and ")} by ${lanes}.`;
    }
    return made;
  }

  choose(cursor, view, square) {
    const {name, offset, type} = view.square(Math.min(Math.max(square, 0), view.count - 1));
    cursor.address = view.array.address + offset;
    cursor.message = describeValue(name, this.read(view.number, offset, type));
  }

  chosenIn(cursor) {
    const view = this.views.find((one) => one.holds(cursor.address));
    return view ? {view, square: view.squareAt(cursor.address - view.array.address)} : null;
  }

  // Starts at the value that the chosen lane is about to touch, and then goes from array to array.
  chooseNextArray(cursor, direction) {
    if (this.views.length === 0) return;
    const isInside = document.activeElement === this.root;
    const own = this.arrays.querySelector(".read.own") ?? this.arrays.querySelector(".own");
    if (!isInside && own) cursor.address = Number(own.dataset.address);
    this.root.focus();
    const chosen = this.chosenIn(cursor);
    if (chosen && !isInside) {
      this.choose(cursor, chosen.view, chosen.square);
      return;
    }
    const view = chosen ? neighbourIn(this.views, chosen.view, direction) : this.views[0];
    const touched = [...this.touchesIn(view, cursor)].find(([, {lanes}]) => lanes.has(cursor.lane));
    this.choose(cursor, view, touched?.[0] ?? view.top * view.columns + view.left);
  }

  moveChoice(cursor, rows, columns) {
    const chosen = this.chosenIn(cursor);
    if (chosen) this.choose(cursor, chosen.view, chosen.square + rows * chosen.view.columns + columns);
    else this.chooseNextArray(cursor, 1);
  }

  goToWrite(cursor) {
    const chosen = this.chosenIn(cursor);
    if (!chosen) return;
    const {name, offset, type} = chosen.view.square(chosen.square);
    const value = this.read(chosen.view.number, offset, type);
    if (value) cursor.goToWrite(value, name, cursor.address);
    else cursor.message = describeValue(name, value);
    this.root.blur(); // The arrows step again.
  }
}

function describeValue(name, value) {
  if (!value) return `${name} is not recorded: this block touches nothing near it.`;
  return value.text === null ? `${name} has not been written.` : `${name} is ${value.text}.`;
}
