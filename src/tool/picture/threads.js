// Names, colours and draws the blocks and threads of a launch.

const MOST_THREADS_DRAWN = 4096;

function volume([x, y, z]) {
  return x * y * z;
}

function dimensionsOf(shape) {
  if (shape[2] > 1) return 3;
  return shape[1] > 1 ? 2 : 1;
}

// "7" or "(3, 1)": as many dimensions of `values` as `shape` uses.
function inDimensionsOf(shape, values) {
  const used = values.slice(0, dimensionsOf(shape));
  return used.length === 1 ? String(used[0]) : `(${used.join(", ")})`;
}

// [x, y, z]
function positionsOf([width, height], index) {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

function position(shape, index) {
  return inDimensionsOf(shape, positionsOf(shape, index));
}

// As a launch must spell it: in C++, a bare (2, 3) is just 3.
function shapeAsCode(shape) {
  const extents = inDimensionsOf(shape, shape);
  return extents.startsWith("(") ? `dim3${extents}` : extents;
}

function launchAsCode({kernel, grid, block}) {
  return `${kernel}<<<${shapeAsCode(grid)}, ${shapeAsCode(block)}>>>`;
}

function threadName(launch, {block, thread}) {
  return `thread ${position(launch.block, thread)} of block ${position(launch.grid, block)}`;
}

// A hue for each block, never red, and alternating shades for its warps.
function threadColour({block, thread}) {
  const hue = 40 + (170 + block * 107) % 280;
  const lightness = Math.floor(thread / WARP_SIZE) % 2 === 0 ? 84 : 72;
  return `hsl(${hue} 65% ${lightness}%)`;
}

function drawBlock(launch, block) {
  const cells = range(volume(launch.block)).map((thread) => cell({
    text: thread,
    colour: threadColour({block, thread}),
    story: `${threadName(launch, {block, thread})} is lane ${thread % WARP_SIZE} ` +
        `of warp ${Math.floor(thread / WARP_SIZE)}.`,
  }));
  const width = Math.min(launch.block[0], WARP_SIZE);
  const rows = range(Math.ceil(cells.length / width))
      .map((i) => row(cells.slice(i * width, (i + 1) * width)));
  return element("div", {className: "rows"}, `block ${position(launch.grid, block)}`, rows);
}

function drawGrid(launch) {
  const blocks = volume(launch.grid);
  const drawn = Math.min(blocks, Math.floor(MOST_THREADS_DRAWN / volume(launch.block)));
  const gridRows = groupBy(range(drawn), (block) => Math.floor(block / launch.grid[0]));
  return [
    paragraph("Each square is a thread, numbered within its block with x varying fastest. " +
        "Each run of 32 is a warp, and the shade changes with each warp.", "note"),
    ...[...gridRows.values()].map((gridRow) =>
      element("div", {className: "blocks"}, gridRow.map((block) => drawBlock(launch, block)))),
    paragraph(drawn < blocks ? `These are the first ${drawn} blocks of ${blocks}.` : "", "note"),
  ];
}

