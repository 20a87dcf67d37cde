// Explains the profile's terms, for a reader who meets them here first.

const TERMS = [
  ["SM", "One of the GPU's processors. A block runs on one SM, which holds several at a time."],
  ["Warp, lane", "32 threads that run each instruction together, and one of those threads."],
  ["Spill", "A value that did not fit in a thread's registers, and waits in slow local memory."],
  ["Occupancy", "The share of an SM's room for warps that is filled. While some warps wait for " +
      "memory, the others can run."],
  ["Wave", "As many blocks as the whole GPU holds at a time."],
  ["DRAM, L2, L1", "The GPU's main memory, the cache of the whole GPU, and that of each SM."],
  ["Request", "One load or store by a whole warp."],
  ["Sector", "32 bytes of global memory, the least that can move. A warp that loads neighbouring " +
      "floats needs 4, and one that loads scattered floats needs 32."],
  ["Wavefront", "One pass through shared memory or L1. Each of the 32 banks gives one word in it."],
  ["FLOP", "An operation on floating-point numbers. A multiply-add is two."],
  ["Ridge", "The roofline's corner. Left of it, moving the data takes longer than the arithmetic."],
  ["Issue slot", "An SM's chance to start one warp's instruction. It has four in each cycle."],
  ["Lower bound", "The time that the busiest unit needs at its peak rate. A real launch also " +
      "waits, and takes a few microseconds to start."],
];

function drawTerms() {
  return element("details", {className: "terms"},
      element("summary", {}, "What the words mean"), drawFacts(TERMS));
}
