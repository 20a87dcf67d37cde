// Uses the page of `scripts/lab profile` for profiled/small.cu.
"use strict";
/* global document */

const assert = require("assert");
const {checkInChromium} = require("./chromium.js");

checkInChromium(async (page) => {
  assert.match(await page.text("h2"), /^gather<8>: 256 blocks of 256 threads/);
  assert.match(await page.text(".facts"), /Bound bymemory: DRAM/);

  // The advice leads to its line, which has the counts.
  assert.strictEqual(await page.text(".advice button"), "small.cu:8: uncoalesced");
  await page.click(".advice button");
  const headings = await page.texts(".listing th");
  const cells = await page.texts(".listing tr:focus td");
  assert.strictEqual(cells[0], "8");
  assert.strictEqual(cells[headings.indexOf("Sectors")], "73.7 k");
  assert.strictEqual(cells[headings.indexOf("Sectors ideal")], "16.4 k");

  await page.click(".terms summary");
  assert.match(await page.text(".terms[open]"), /Sector32 bytes/);

  assert.ok(cells.at(-1).includes("</script><img src=\"missing.png\">"));
  assert.match(await page.text("pre"), /<\/script><b>done<\/b>/);
  assert.deepStrictEqual(await page.texts("img, b"), []);

  // A kernel that DRAM bounds lies on the roof's slope.
  const gap = await page.evaluate(() => {
    const [start, ridge] = document.querySelector(".roof").points;
    const {cx, cy} = document.querySelector(".chosen");
    const slope = (ridge.y - start.y) / (ridge.x - start.x);
    return cy.baseVal.value - (start.y + slope * (cx.baseVal.value - start.x));
  });
  assert.ok(Math.abs(gap) < 0.5, `the dot is ${gap} below the roof`);

  await page.evaluate(() => document.querySelectorAll("nav button")[1].focus());
  await page.press("Enter");
  assert.match(await page.text("h2"), /^square_often/);
  assert.match(await page.text(".healthy"), /No advice/);
  assert.match(await page.text(".roofline"), /FP64 peak/);
});
