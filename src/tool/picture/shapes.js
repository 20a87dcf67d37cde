// Works out what an array holds, and whether it is a matrix. Memory itself has no shape, so this goes
// by the declarations where there are any, and else by how the threads step through the array.

const TYPES_BY_DECLARATION = [
  [/\bdouble\d?\b/, "f64"], [/\bfloat\d?\b/, "f32"], [/bfloat16/, "bf16"], [/\b_*half2?\b/, "f16"],
];
const NAMES_OF_ROW_LENGTHS = /\b(\w*cols|\w*columns|\w*width|w|nx|ld\w?)\s*$/i;
const SHORTEST_GUESSED_ROW = 3;

function guessType(launch, array) {
  const pointer = launch.parameters.find(({bits}) =>
    bits >= array.address && bits < array.address + array.bytes);
  const declaration = (pointer?.declaration ?? "").replace(/\w+\s*(\[.*)?$/, "");
  const declared = TYPES_BY_DECLARATION.find(([pattern]) => pattern.test(declaration))?.[1];
  if (declared && bytesInType(declared) === array.element_bytes) return declared;
  if (/^(f16|bf16|f32|f64)$/.test(array.type)) return array.type;
  // PTX loads an int as it loads an unsigned one.
  const isUnsigned = array.element_bytes === 1 || /unsigned|uint|size_t/.test(declaration);
  return `${isUnsigned ? "u" : "s"}${8 * array.element_bytes}`;
}

// The numbers in one element, as {name, offset, type}.
function fieldsOf(launch, array) {
  return array.fields ?? [{name: "", offset: 0, type: guessType(launch, array)}];
}

function lengthOf(array) {
  return Math.floor(array.bytes / array.element_bytes);
}

// How many elements lie between those of neighbouring threads, along x or y, whichever is more.
function strideOfThreads(launch, arrayNumber) {
  const width = launch.block[0];
  const firstOffsets = new Map(); // By instruction and block, and then by thread.
  for (const {instruction, array, block, warp, offsets} of launch.requests) {
    if (array !== arrayNumber) continue;
    const key = `${instruction} ${block}`;
    if (!firstOffsets.has(key)) firstOffsets.set(key, []);
    offsets.forEach((offset, lane) => {
      const threads = firstOffsets.get(key);
      threads[warp * WARP_SIZE + lane] = threads[warp * WARP_SIZE + lane] ?? offset;
    });
  }
  const votes = new Map();
  for (const offsets of firstOffsets.values()) {
    offsets.forEach((offset, thread) => {
      for (const next of [(thread + 1) % width === 0 ? null : offsets[thread + 1], offsets[thread + width]]) {
        const stride = Math.abs((next ?? offset) - (offset ?? next)) / launch.arrays[arrayNumber].element_bytes;
        if (stride > 1 && Number.isInteger(stride)) votes.set(stride, (votes.get(stride) ?? 0) + 1);
      }
    });
  }
  const most = Math.max(...votes.values());
  return Math.max(0, ...[...votes.keys()].filter((stride) => 2 * votes.get(stride) >= most));
}

function guessRowLength(launch, arrayNumber) {
  const array = launch.arrays[arrayNumber];
  const length = lengthOf(array);
  const stride = strideOfThreads(launch, arrayNumber);
  const fitsTwice = (size) => size >= SHORTEST_GUESSED_ROW && length >= 2 * size && length % size === 0;
  const isFlat = launch.block[1] === 1 && launch.grid[1] === 1;
  if (array.space === "shared") return !isFlat && fitsTwice(stride) ? stride : 0;

  const sizes = launch.parameters.filter(({bits}) => fitsTwice(bits));
  const sides = sizes.filter(({bits}) => launch.parameters.some((other) => other.bits * bits === length));
  if (fitsTwice(stride) && (sides.some(({bits}) => bits === stride) || (!isFlat && sides.length === 0))) {
    return stride;
  }
  const named = sizes.find(({declaration}) => NAMES_OF_ROW_LENGTHS.test(declaration));
  const dividers = sides.filter(({bits}) => stride > 0 && stride % bits === 0);
  if (dividers.length > 0 && !dividers.includes(named)) return Math.max(...dividers.map(({bits}) => bits));
  if (named) return named.bits;
  return sides.length > 0 ? sides[sides.length - 1].bits : 0; // Sizes go rows first.
}

// 0 for an array that is not a matrix. The reader may set `row_length` to correct a guess.
function rowLengthOf(launch, arrayNumber) {
  const array = launch.arrays[arrayNumber];
  if (array.row_length === undefined) {
    const shape = array.shape ?? [];
    array.row_length = shape.length > 1 ? shape[shape.length - 1] : guessRowLength(launch, arrayNumber);
  }
  return array.row_length;
}

function rowLengthField(launch, arrayNumber, redraw) {
  const value = rowLengthOf(launch, arrayNumber) || "";
  const field = element("input", {type: "number", min: 0, value, placeholder: "flat"});
  field.onchange = () => {
    const array = launch.arrays[arrayNumber];
    array.row_length = Math.min(Math.max(0, Math.floor(field.valueAsNumber) || 0), lengthOf(array));
    redraw();
  };
  return element("label", {className: "field"}, "Row length ", field);
}

// "tile[2][5]" if it is declared so, "out[69] (row 2, column 5)" for another matrix, or "out[69]".
function elementName(array, index) {
  const shape = array.shape ?? [];
  if (shape.length > 1) {
    const indices = [index];
    for (const extent of shape.slice(1).reverse()) {
      indices.unshift(Math.floor(indices[0] / extent));
      indices[1] %= extent;
    }
    return `${array.name}[${indices.join("][")}]`;
  }
  if (array.shape?.length === 0 && lengthOf(array) === 1 && array.space === "shared") return array.name;
  const columns = array.row_length;
  const place = columns && index >= 0 ? ` (row ${Math.floor(index / columns)}, column ${index % columns})` : "";
  return `${array.name}[${index}]${place}`;
}
