// Works out what memory holds before any step of a block: it takes the latest copy of each piece, and
// adds the block's own stores since then.

const PIECE_BYTES = 256;
const UNWRITTEN = {};

class BlockMemory {
  constructor(timeline) {
    this.timeline = timeline;
    this.copies = groupBy(timeline.block.memory, ({array, offset}) => pieceKey(array, offset));
    this.arrayNumbers = [...new Set(timeline.block.memory.map(({array}) => array))];
    const stores = timeline.requests.flatMap((request) => this.storesOf(request));
    this.stores = groupBy(stores, ({request, offset}) => pieceKey(request.array, offset));
  }

  static of(timeline) {
    timeline.memory = timeline.memory ?? new BlockMemory(timeline);
    return timeline.memory;
  }

  storesOf(request) {
    const {kind, bytes} = this.timeline.launch.instructions[request.instruction];
    if (kind === "load" || request.values === undefined) return [];
    const values = bytesOf(request.values);
    const lanes = range(WARP_SIZE).filter((lane) => request.offsets[lane] !== null);
    return lanes.map((lane, i) =>
      ({request, lane, offset: request.offsets[lane], values: values.subarray(i * bytes, (i + 1) * bytes)}));
  }

  // The piece's bytes, and the origin of each: UNWRITTEN, a store of this block's, a run of the
  // copy's `writers`, or nothing. Null if the piece had not been recorded by then.
  piece(key, time) {
    const copy = (this.copies.get(key) ?? []).filter(({step}) => step <= time).pop();
    if (!copy) return null;
    const bytes = copy.values === undefined ? new Uint8Array(copy.bytes) : bytesOf(copy.values);
    const origins = Array(copy.bytes).fill(copy.values === undefined ? UNWRITTEN : null);
    for (const [first, count] of copy.unwritten ?? []) origins.fill(UNWRITTEN, first, first + count);
    for (const [first, count, store, lane] of copy.writers ?? []) {
      origins.fill({writer: this.timeline.launch.writers[store], lane}, first, first + count);
    }
    for (const store of this.stores.get(key) ?? []) {
      if (store.request.time > time) break;
      const first = store.offset - copy.offset;
      if (store.request.number >= copy.request) {
        bytes.set(store.values, first);
      } else if (copy.writers || store.values.some((byte, i) => byte !== bytes[first + i])) {
        continue; // The copy knows better.
      }
      origins.fill(store, first, first + store.values.length);
    }
    return {bytes, origins};
  }

  // Gives a function from an array's number, an offset and a type to {text, origin}, or to null for
  // a value that is not recorded. The text is null for one that has not been written.
  readerAt(time) {
    const pieces = new Map();
    return (array, offset, type) => {
      const key = pieceKey(array, offset);
      if (!pieces.has(key)) pieces.set(key, this.piece(key, time));
      const piece = pieces.get(key);
      const first = offset % PIECE_BYTES;
      if (!piece || first + bytesInType(type) > piece.bytes.length) return null;
      const origin = piece.origins[first];
      return {text: origin === UNWRITTEN ? null : valueText(piece.bytes, first, type), origin};
    };
  }
}

function pieceKey(array, offset) {
  return `${array} ${Math.floor(offset / PIECE_BYTES)}`;
}
