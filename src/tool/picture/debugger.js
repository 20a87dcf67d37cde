// Lays out the debugger, and ties its buttons and keys to the cursor's moves.

// A key goes forwards, and its capital backwards.
const KEY_HELP = [
  ["→  ←", "Step one line forwards or backwards"],
  ["o  O", "The same, but over calls"],
  ["↓  ↑", "Choose a line"],
  ["Enter  Backspace", "Run forwards or backwards to that line (or click it, with Shift for backwards)"],
  ["b  B", "Run to the next or the previous barrier"],
  ["Home  End", "Go to the warp's first or last step"],
  [".  ,", "Next or previous lane"],
  ["w  W", "Next or previous warp"],
  ["k  K", "Next or previous block"],
  ["l  L", "Next or previous launch"],
  ["f  F", "Next or previous finding"],
  ["r", "The other access of a race"],
  ["m  M", "Choose a value in memory, with the arrows. Again: the next array. Enter: go to its write. Escape: leave"],
  ["u", "Come back from a jump"],
  ["v", "The picture of who touched what, and what the program printed"],
  ["?", "Show or hide these keys"],
];

class Debugger {
  constructor(run, togglePicture) {
    this.run = run;
    this.togglePicture = togglePicture;
    this.launches = run.trace.launches.filter((launch) => blocksWithSteps(launch).length > 0);
    this.marks = run.debugger.outline.marks;
    this.mark = null;
    this.isAtRival = false;
    this.cursor = new Cursor(this.launches);
    const act = (move) => this.act(move);
    this.source = new SourcePanel(run.sources, act);
    this.lanes = new LanesPanel(act);
    this.memory = new MemoryPanel(act);
    this.menus = {launch: this.menu("launch"), block: this.menu("block"), warp: this.menu("warp")};
    this.slider = element("input", {type: "range", min: 0, id: "time", ariaLabel: "Step"});
    this.slider.oninput = () => this.act((cursor) => cursor.goToTurn(this.slider.valueAsNumber));
    this.status = element("p", {id: "status"});
    this.help = element("table", {id: "keys", hidden: true}, KEY_HELP.map(([keys, words]) =>
      element("tr", {}, element("th", {}, keys), element("td", {}, words))));
    this.root = element("div", {id: "debugger"}, this.drawHeader(), this.drawButtons(), this.drawMarks(),
        this.source.root, this.memory.root, this.status, this.lanes.root, this.help);
    this.shapeWrongMatrix();
  }

  // Call it once `root` is in the document.
  open() {
    const {plan, first_mark: first} = this.run.debugger;
    const [launch] = this.launches;
    const timeline = Timeline.of(launch, blocksWithSteps(launch)[0]);
    this.act((cursor) => {
      cursor.moveTo(timeline.warps[plan.warp]?.[0] ?? timeline.steps[0], timeline);
      const isWanted = first && (plan.warp ?? warpOf(first.thread)) === warpOf(first.thread) &&
          Timeline.of(this.launches.find(({number}) => number === first.launch), first.block);
      if (isWanted) this.goToMark(this.marks.find((mark) => JSON.stringify(mark) === JSON.stringify(first)));
      cursor.jumps = [];
    });
    document.addEventListener("keydown", (event) => this.press(event));
  }

  // The grader knows the shape of its result.
  shapeWrongMatrix() {
    const wrong = this.marks.find(({columns}) => columns > 0);
    for (const array of this.launches.flatMap(({arrays}) => arrays)) {
      if (wrong && wrong.address >= array.address && wrong.address < array.address + array.bytes) {
        array.row_length = wrong.columns;
      }
    }
  }

  act(move) {
    this.cursor.message = "";
    move(this.cursor);
    this.drawPosition();
    for (const panel of [this.source, this.lanes, this.memory]) panel.draw(this.cursor);
    tellStory(this.cursor.message || "Point at a value to read about it. Press ? for the keys.",
        this.cursor.message !== "");
  }

  press(event) {
    const isTyping = event.target.matches("input, select") ||
        (event.target.matches("button, summary") && event.key === "Enter");
    if (event.key === "Escape") document.activeElement.blur();
    if (isTyping || event.ctrlKey || event.altKey || event.metaKey) return;
    if (this.root.hidden && event.key !== "v") return;
    const inMemory = document.activeElement === this.memory.root ? this.memoryKeys()[event.key] : null;
    const isCapital = /^[A-Z]$/.test(event.key);
    const move = inMemory ?? this.keys(isCapital ? -1 : 1)[isCapital ? event.key.toLowerCase() : event.key];
    if (!move) return;
    event.preventDefault();
    this.act(move);
  }

  keys(direction) {
    const {launch, timeline, step} = this.cursor;
    const warps = range(timeline.warps.length).filter((warp) => timeline.warps[warp].length > 0);
    return {
      "ArrowRight": (cursor) => cursor.stepInto(1),
      "ArrowLeft": (cursor) => cursor.stepInto(-1),
      "o": (cursor) => cursor.stepOver(direction),
      "ArrowDown": (cursor) => cursor.chooseNextLine(1),
      "ArrowUp": (cursor) => cursor.chooseNextLine(-1),
      "Enter": (cursor) => cursor.runToLine(1),
      "Backspace": (cursor) => cursor.runToLine(-1),
      "b": (cursor) => cursor.runToBarrier(direction),
      "Home": (cursor) => cursor.goToTurn(0),
      "End": (cursor) => cursor.goToTurn(Infinity),
      ".": (cursor) => cursor.chooseLane(cursor.lane + 1),
      ",": (cursor) => cursor.chooseLane(cursor.lane - 1),
      "w": (cursor) => cursor.chooseWarp(neighbourIn(warps, step.warp, direction)),
      "k": (cursor) => cursor.chooseBlock(neighbourIn(blocksWithSteps(launch), timeline.block.block, direction)),
      "l": (cursor) => cursor.chooseLaunch(neighbourIn(this.launches, launch, direction)),
      "f": () => this.goToMark(neighbourIn(this.marks, this.mark, direction)),
      "r": () => this.crossRace(),
      "m": (cursor) => this.memory.chooseNextArray(cursor, direction),
      "u": (cursor) => cursor.undoJump(),
      "v": () => this.togglePicture(),
      "?": () => this.help.toggleAttribute("hidden"),
    };
  }

  memoryKeys() {
    const by = (rows, columns) => (cursor) => this.memory.moveChoice(cursor, rows, columns);
    return {
      ArrowRight: by(0, 1), ArrowLeft: by(0, -1), ArrowDown: by(1, 0), ArrowUp: by(-1, 0),
      PageDown: by(FLAT_ROWS_SHOWN, 0), PageUp: by(-FLAT_ROWS_SHOWN, 0),
      Enter: (cursor) => this.memory.goToWrite(cursor),
    };
  }

  goToMark(mark, toRival = false) {
    const {cursor} = this;
    if (!mark) {
      cursor.message = "This run has no finding in a kernel.";
      return;
    }
    this.mark = mark;
    this.isAtRival = toRival;
    cursor.message = toRival ? `${mark.rival.message}.` : describeMark(mark);
    if (mark.launch) cursor.goToMark(toRival ? mark.rival : mark, mark);
    if (mark.advice && !toRival) cursor.message += ` ${mark.advice}`;
  }

  crossRace() {
    const race = this.mark?.rival ? this.mark : this.marks.find(({rival}) => rival);
    if (race) this.goToMark(race, race === this.mark && !this.isAtRival);
    else this.cursor.message = "This run has no race.";
  }

  button(id, words, move, title = "") {
    return element("button", {id, title, onclick: ({target, detail}) => {
      if (detail > 0) target.blur(); // After a click, Enter must not press it again.
      this.act(move);
    }}, words);
  }

  menu(id) {
    const choices = {
      launch: (cursor, number) => cursor.chooseLaunch(this.launches.find((one) => one.number === number)),
      block: (cursor, number) => cursor.chooseBlock(number),
      warp: (cursor, number) => cursor.chooseWarp(number),
    };
    return element("select", {id, onchange: ({target}) => {
      target.blur();
      this.act((cursor) => choices[id](cursor, Number(target.value)));
    }});
  }

  drawHeader() {
    const {check} = this.run.debugger;
    const labelled = (words, menu) => element("label", {}, `${words} `, menu);
    return element("header", {}, element("h1", {}, this.run.title.split("/").pop()),
        element("span", {className: "problem"}, check && `fails: ${check}`),
        labelled("Launch", this.menus.launch), labelled("Block", this.menus.block),
        labelled("Warp", this.menus.warp));
  }

  drawButtons() {
    const keyButton = (id, words, key, direction, shown) =>
      this.button(id, words, (cursor) => this.keys(direction)[key](cursor), `Key: ${shown}`);
    return element("nav", {},
        keyButton("barrier-back", "⇤ Barrier", "b", -1, "B"),
        keyButton("back", "← Back", "ArrowLeft", -1, "←"),
        keyButton("forward", "Step →", "ArrowRight", 1, "→"),
        keyButton("over", "Step over", "o", 1, "o"),
        keyButton("barrier", "Barrier ⇥", "b", 1, "b"),
        this.slider,
        keyButton("undo", "Undo jump", "u", 1, "u"),
        keyButton("to-picture", "Picture and output", "v", 1, "v"),
        keyButton("help", "Keys", "?", 1, "?"));
  }

  drawMarks() {
    const items = this.marks.map((mark, i) => {
      const buttons = mark.launch ? [this.button(`mark-${i}`, `Line ${mark.line}`, () => this.goToMark(mark))] : [];
      if (mark.rival) {
        buttons.push(this.button(`rival-${i}`, `Other access, line ${mark.rival.line}`, () => this.goToMark(mark, true)));
      }
      const verdict = mark.kind === "wrong-element" ? `${this.run.output.split("\n")[0]} ` : "";
      return element("li", {}, buttons, verdict + describeMark(mark));
    });
    if (this.marks.length === 0 && (this.run.debugger.check || this.run.status !== 0)) {
      const ending = `The program ended with status ${this.run.status}. Press v for its messages.`;
      items.push(element("li", {}, this.run.debugger.check ? this.run.output.split("\n")[0] : ending));
    }
    return element("ul", {id: "marks"}, items);
  }

  drawPosition() {
    const {launch, timeline, step} = this.cursor;
    const fill = (menu, options, chosen) => menu.replaceChildren(...options.map(([value, words]) =>
      element("option", {value, selected: value === chosen}, words)));
    fill(this.menus.launch, this.launches.map((one) => [one.number, `${one.number}: ${launchAsCode(one)}`]), launch.number);
    fill(this.menus.block, blocksWithSteps(launch).map((block) => [block, position(launch.grid, block)]), timeline.block.block);
    fill(this.menus.warp, timeline.warps.map((_, warp) => [warp, String(warp)]), step.warp);

    const recorded = timeline.warps[step.warp].length;
    Object.assign(this.slider, {max: recorded - 1, value: step.turn});
    const active = range(WARP_SIZE).filter((lane) => hasLane(step.lanes, lane)).length;
    const thread = threadName(launch, {block: timeline.block.block, thread: this.cursor.thread});
    this.status.replaceChildren(
        element("b", {}, `${step.resumesLine ? "Back on" : "Before"} line ${step.place.line}`),
        `, step ${step.turn + 1} of ${recorded}: ${counted(active, "lane")} active. Lane ${this.cursor.lane} is ${thread}. `,
        element("span", {className: "note"}, this.omissions().join(" ")));
  }

  omissions() {
    const {launch, timeline, step} = this.cursor;
    const notes = step.followsGap ? ["Steps before this one are left out."] : [];
    const taken = timeline.block.steps_taken[step.warp];
    const recorded = timeline.warps[step.warp].length;
    if (recorded < taken) {
      const next = (this.run.debugger.plan.skip ?? 0) + recorded;
      notes.push(`The warp took ${taken} steps: see others with --warp ${step.warp} --skip ${next}.`);
    }
    const blocks = volume(launch.grid);
    if (launch.blocks.length < blocks) {
      notes.push(`${launch.blocks.length} of ${blocks} blocks recorded: see another with --block N.`);
    }
    const {outline} = this.run.debugger;
    const launches = outline.launch_count - outline.library_launch_count;
    if (this.launches.length < launches) {
      notes.push(`${this.launches.length} of ${launches} launches recorded: see another with --launch N.`);
    }
    return notes;
  }
}

function describeMark({kind, message, distance, launch}) {
  if (kind !== "wrong-element") return `[${kind}] ${message}.`;
  if (!launch) return "No thread was seen to write that array.";
  if (distance === 0) return "This is the write of the first wrong element.";
  const nearest = `${counted(Math.abs(distance), "element")} ${distance < 0 ? "before" : "after"} it`;
  return `No thread wrote the first wrong element. This is the nearest write, ${nearest}.`;
}
