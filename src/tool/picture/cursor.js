// Where the reader is in the recording, and every way of moving. A move that cannot be made says why.

class Cursor {
  constructor(launches) {
    this.launches = launches;
    this.timeline = null;
    this.step = null;
    this.lane = 0;
    this.chosenLine = 0; // In the source, for running to.
    this.address = null; // Of the chosen value in memory.
    this.message = "";
    this.jumps = []; // Where the reader came from.
  }

  get launch() {
    return this.timeline.launch;
  }

  get thread() {
    return this.step.warp * WARP_SIZE + this.lane;
  }

  moveTo(step, timeline = this.timeline) {
    Object.assign(this, {step, timeline, chosenLine: step.place.line});
    const threads = volume(timeline.launch.block) - step.warp * WARP_SIZE;
    this.lane = Math.min(this.lane, threads - 1);
  }

  jumpTo(step, timeline, lane) {
    if (this.step) this.jumps.push([this.step, this.timeline, this.lane, this.address]);
    this.lane = lane;
    this.moveTo(step, timeline);
  }

  undoJump() {
    if (this.jumps.length === 0) {
      this.message = "There is no jump to come back from.";
      return;
    }
    const [step, timeline, lane, address] = this.jumps.pop();
    Object.assign(this, {lane, address});
    this.moveTo(step, timeline);
  }

  run(direction, test, what) {
    const step = this.timeline.search(this.step, direction, test);
    if (step) this.moveTo(step);
    else this.message = `This warp has no ${direction > 0 ? "later" : "earlier"} ${what} in the recording.`;
  }

  stepInto(direction) {
    this.run(direction, () => true, "step");
  }

  stepOver(direction) {
    const depth = this.step.stack.length;
    this.run(direction, ({stack, resumesLine}) => stack.length < depth || (stack.length === depth && !resumesLine),
        "step in this function");
  }

  runToBarrier(direction) {
    this.run(direction, ({isBarrier}) => isBarrier, "barrier");
  }

  runToLine(direction, line = this.chosenLine) {
    const {file} = this.step.place;
    const isOnLine = (step) => startsLine(step, file, line);
    this.chosenLine = line;
    if (this.timeline.warps[this.step.warp].some(isOnLine)) {
      this.run(direction, isOnLine, `visit to line ${line}`);
    } else {
      this.message = `This warp does not stop at line ${line}. It stops at ` +
          `${describeRanges(this.linesVisited(), Infinity)}.`;
    }
  }

  // By this warp, in this file.
  linesVisited() {
    const places = this.timeline.warps[this.step.warp].map(({place}) => place);
    const lines = places.filter(({file}) => file === this.step.place.file).map(({line}) => line);
    return [...new Set(lines)].sort((a, b) => a - b);
  }

  chooseNextLine(direction) {
    const further = this.linesVisited().filter((line) => (line - this.chosenLine) * direction > 0);
    this.chosenLine = (direction > 0 ? further[0] : further.pop()) ?? this.chosenLine;
  }

  goToTurn(turn) {
    const steps = this.timeline.warps[this.step.warp];
    this.moveTo(steps[Math.min(turn, steps.length - 1)]);
  }

  chooseLane(lane) {
    const lanes = Math.min(WARP_SIZE, volume(this.launch.block) - this.step.warp * WARP_SIZE);
    this.lane = (lane + lanes) % lanes;
  }

  // Stays at the same point of the kernel, as far as that can be told.
  chooseWarp(warp, timeline = this.timeline) {
    const recorded = timeline.warps[warp]?.length > 0 ? warp : timeline.steps[0].warp;
    if (recorded !== warp && timeline === this.timeline) {
      this.message = `No step of warp ${warp} is recorded. Run the command again with --warp ${warp}.`;
      return;
    }
    this.moveTo(timeline.counterpart(recorded, this.timeline, this.step), timeline);
  }

  chooseBlock(block, launch = this.launch) {
    this.chooseWarp(this.step.warp, Timeline.of(launch, block));
  }

  chooseLaunch(launch) {
    const blocks = blocksWithSteps(launch);
    this.chooseBlock(blocks.includes(this.timeline.block.block) ? this.timeline.block.block : blocks[0], launch);
  }

  // `place` has the launch's number, the block and the thread. `find` picks a step of its timeline.
  goToThread(place, find) {
    const launch = this.launches.find(({number}) => number === place.launch);
    const timeline = Timeline.of(launch, place.block);
    const step = timeline && find(timeline);
    if (step) {
      this.jumpTo(step, timeline, place.thread % WARP_SIZE);
    } else {
      this.message += " That is not in this recording. To see it, run the command again with " +
          `--launch ${place.launch} --block ${place.block} --warp ${warpOf(place.thread)}.`;
    }
    return Boolean(step);
  }

  // `origin` is as BlockMemory gives it, and `name` is that of the value.
  goToWrite({text, origin}, name, address) {
    if (text === null || !origin) {
      this.message = text === null ? `${name} has not been written yet.` :
        `${name} = ${text}. No recorded thread wrote it: it came from the host, from a library, ` +
            "or from steps that are left out.";
      return;
    }
    if (origin.request) {
      const step = this.timeline.steps[origin.request.step];
      this.jumpTo(step, this.timeline, origin.lane);
      const thread = threadName(this.launch, {block: this.timeline.block.block, thread: this.thread});
      this.message = `${name} = ${text} is written here, by ${thread}.`;
      return;
    }
    const [launch, block, warp, line] = origin.writer;
    const thread = warp * WARP_SIZE + origin.lane;
    this.message = `${name} = ${text} is written on line ${line}, by thread ${thread} of block ` +
        `${block} in launch ${launch}.`;
    const now = this.step.index;
    const isEarlier = (timeline, {time}) => timeline !== this.timeline || time <= now;
    this.goToThread({launch, block, thread}, (timeline) =>
      timeline.lastAccess(thread, address, ({kind}, request) => kind !== "load" && isEarlier(timeline, request)));
  }

  // `mark` is a finding, the other side of a race, or the wrong element.
  goToMark(mark, finding = mark) {
    const {thread, address, line} = mark;
    const sameBlock = mark.block === finding.block;
    const time = (sameBlock ? finding.time : null) ?? Infinity;
    const isTheAccess = (instruction, request) => request.time <= time &&
        (mark.kind === "wrong-element" ? instruction.kind !== "load" : instruction.line === line);
    const hasMoved = this.goToThread(mark, (timeline) =>
      (address && timeline.lastAccess(thread, address, isTheAccess)) || timeline.lastStepOn(thread, line, time));
    if (hasMoved) this.address = address ?? null;
  }
}

function startsLine({place, resumesLine}, file, line) {
  return place.file === file && place.line === line && !resumesLine;
}

function blocksWithSteps(launch) {
  return launch.blocks.filter(({steps}) => steps.length > 0).map(({block}) => block);
}
