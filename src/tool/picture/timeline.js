// The steps of a recorded block, and searches in them. docs/trace.md describes the data.

class Timeline {
  constructor(launch, block) {
    this.launch = launch;
    this.block = block;
    this.steps = block.steps.map(([warp, lanes, place, stack, ...values], index) =>
      ({index, warp, lanes, place: launch.places[place], stack: launch.stacks[stack], values}));
    // The steps of each warp, in order. A step's `turn` is its place among them.
    this.warps = block.steps_taken.map(() => []);
    for (const step of this.steps) step.turn = this.warps[step.warp].push(step) - 1;
    for (const index of block.barriers) this.steps[index].isBarrier = true;
    for (const index of block.gaps) this.steps[index].followsGap = true;
    for (const index of block.resumptions) this.steps[index].resumesLine = true;
    this.requests = launch.requests.map((request, number) => ({...request, number}))
        .filter((request) => request.block === block.block);
    this.requestsByStep = groupBy(this.requests, ({step}) => step);
  }

  // Made on first use, since a page may hold many.
  static of(launch, blockNumber) {
    const block = launch?.blocks.find((one) => one.block === blockNumber);
    if (!block?.steps.length) return null;
    block.timeline = block.timeline ?? new Timeline(launch, block);
    return block.timeline;
  }

  // The warp's nearest step after `from` (or before it, for -1) that passes the test.
  search(from, direction, test) {
    const steps = this.warps[from.warp];
    for (let turn = from.turn + direction; turn >= 0 && turn < steps.length; turn += direction) {
      if (test(steps[turn])) return steps[turn];
    }
    return null;
  }

  previous(step) {
    return step.followsGap ? null : this.warps[step.warp][step.turn - 1] ?? null;
  }

  // A row's text for each lane, with "" for no value.
  lanesOf(step, rowPlace) {
    const texts = this.launch.values[step.values[rowPlace]].split("|");
    return texts.length === 1 ? Array(WARP_SIZE).fill(texts[0]) : texts;
  }

  // The same row when the warp was last in this call, or null if it was not in scope then.
  earlierLanesOf(step, rowPlace) {
    let earlier = this.previous(step);
    while (earlier && earlier.stack.length > step.stack.length) earlier = this.previous(earlier);
    const place = earlier?.stack === step.stack ? earlier.place.rows.indexOf(step.place.rows[rowPlace]) : -1;
    return place < 0 ? null : this.lanesOf(earlier, place);
  }

  // Where a warp of this block is when it has come as far as `step` of `other`: at the same line,
  // for the same time.
  counterpart(warp, other, step) {
    const isOnLine = ({place}) => place.file === step.place.file && place.line === step.place.line;
    const visit = other.warps[step.warp].filter(isOnLine).indexOf(step);
    const visits = this.warps[warp].filter(isOnLine);
    return visits[Math.min(visit, visits.length - 1)] ?? this.warps[warp][0];
  }

  // The thread's last step on the line before `time`, or else its last on any line.
  lastStepOn(thread, line, time = Infinity) {
    const steps = this.warps[warpOf(thread)].filter(({index}) => index < time).reverse();
    const own = steps.filter(({lanes}) => hasLane(lanes, thread % WARP_SIZE));
    return own.find(({place}) => place.line === line) ?? own[0] ?? steps[0] ?? null;
  }

  // The step of the thread's last access to the address that passes the test.
  lastAccess(thread, address, test) {
    const request = [...this.requests].reverse().find((one) => {
      const offset = one.offsets[thread % WARP_SIZE];
      const instruction = this.launch.instructions[one.instruction];
      const inside = address - this.launch.arrays[one.array].address - offset;
      return one.warp === warpOf(thread) && offset !== null && inside >= 0 &&
          inside < instruction.bytes && test(instruction, one);
    });
    return request ? this.steps[request.step] : null;
  }
}

function warpOf(thread) {
  return Math.floor(thread / WARP_SIZE);
}

function hasLane(lanes, lane) {
  return (lanes >>> lane & 1) === 1;
}
