// Uses the page that `scripts/lab debug debugger/steps.cu` makes.
"use strict";

const assert = require("assert").strict;
const {checkInChromium} = require("./chromium");

const inLane = (name, lane) => `#lanes tr[data-name="${name}"] [data-lane="${lane}"]`;
const inMemory = (name, index) => `#memory [data-name="${name}"] [data-square="${index}"]`;

async function expectAt(page, line, thread, when = "Before") {
  assert.match(await page.text("#status"), new RegExp(`^${when} line ${line},.* is ${thread}\\.`));
  await page.text(`#source .current[data-line="${line}"]`);
}

// The two sides of the race are in blocks 70 and 90, of 100.
async function checkRace(page) {
  await expectAt(page, 32, "thread 37 of block 90");
  assert.match(await page.text("#marks"), /\[global-race\] thread 37 of block 90 reads out\[0\]/);
  assert.match(await page.text("#status"), /2 of 100 blocks recorded: see another with --block N/);
  await page.click("#rival-0");
  await expectAt(page, 31, "thread 3 of block 70");
  assert.deepEqual([await page.text(inLane("is_rival", 3)), await page.text(inLane("is_rival", 4))],
      ["true", "false"]);
  await page.press("r");
  await expectAt(page, 32, "thread 37 of block 90");
  assert.equal(await page.text(inMemory("out", 0)), "1");
}

async function checkSteps(page) {
  await page.press("L", "W", "Home");
  await page.click(inLane("threadIdx.x", 5));
  await expectAt(page, 13, "thread 5 of block 0");
  assert.equal(await page.text(inLane("t", 5)), "–");
  assert.equal(await page.text('#lanes tr[data-name="out"] .all'), "out + 0 in every lane");
  await page.press("ArrowRight");
  assert.equal(await page.text(`${inLane("t", 5)}.changed`), "5");
  await page.click("#forward");
  assert.equal(await page.text(inLane("mine", 5)), "in + 5");
  assert.deepEqual(await page.texts(`${inLane("t", 5)}.changed`), []);
  await page.press("ArrowLeft");
  await expectAt(page, 14, "thread 5 of block 0");
  assert.equal(await page.text(inLane("mine", 5)), "–");

  await page.press("b");
  await expectAt(page, 16, "thread 5 of block 0");
  assert.equal(await page.text(inMemory("tile", 5)), "5.5");
  assert.equal(await page.text(inMemory("tile", 58)), "–"); // The other warp has yet to write it.

  await page.click('#source [data-line="22"]');
  assert.equal((await page.texts('#lanes tr[data-name="t"] .inactive')).length, 24);
  await page.press("ArrowRight");
  assert.match(await page.text("#source h2"), /halve ← reverse, line 22/);
  assert.equal(await page.text(inLane("value", 5)), "58.5");
  await page.press("o", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await expectAt(page, 22, "thread 5 of block 0");
  assert.equal(await page.text(inLane("total", 5)), "29.25");
  await page.press("Backspace");
  assert.equal(await page.text(inLane("k", 5)), "0");
}

// From a shared value to the other warp's write, and from what that read to the launch before.
async function checkWrites(page) {
  await page.click(inMemory("tile", 58));
  await expectAt(page, 15, "thread 58 of block 0");
  await page.press("m", "Enter");
  await expectAt(page, 5, "thread 58 of block 0", "Back on"); // The store follows a call.
  assert.match(await page.text("footer"), /in\[58\] = 58.5 is written on line 5/);
  await page.press("u", "u", "k");
  await expectAt(page, 22, "thread 5 of block 1");
  await page.press("B");
  await expectAt(page, 16, "thread 5 of block 1");
  await page.press("f");
  await expectAt(page, 32, "thread 37 of block 90");
}

async function checkText(page) {
  assert.match(await page.text("#source"), /<b>Not bold<\/b> <\/script>/);
  assert.match(await page.text("#launch"), /named<i>/);
  await page.press("v");
  assert.match(await page.text("main"), /Writes to tile.*<i>Not italic<\/i>/s);
  assert.deepEqual(await page.texts("i, #source b"), []);
  assert.doesNotMatch(await page.text("#debugger") + await page.text("main"), /undefined|NaN|\[object/);
}

checkInChromium(async (page) => {
  await checkRace(page);
  await checkSteps(page);
  await checkWrites(page);
  await checkText(page);
});
