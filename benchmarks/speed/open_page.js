// Prints the milliseconds from asking Chromium for a page until it has drawn it.
/* eslint-env node */
"use strict";

const {checkInChromium} = require("../../tests/tool/browser/chromium");

checkInChromium(async (page) => {
  const afterNextFrame = () => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  console.log(Math.round(await page.evaluate(afterNextFrame)));
});
