// Prints the milliseconds from asking Chromium for a page until it has drawn it. Then the
// milliseconds of processor time that the page's process took, which other work does not inflate.
/* eslint-env node */
"use strict";

const {checkInChromium} = require("../../tests/tool/browser/chromium");

checkInChromium(async (page) => {
  const afterNextFrame = () => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const elapsed = await page.evaluate(afterNextFrame);
  await page.send("Performance.enable");
  const {metrics} = await page.send("Performance.getMetrics");
  const {value: seconds} = metrics.find(({name}) => name === "ProcessTime");
  console.log(Math.round(elapsed), Math.round(1000 * seconds));
});
