// Checks the page that `scripts/lab show kernels.cu` makes.
"use strict";

const assert = require("assert").strict;
const {openPage, runChecks} = require("./page");

// One launch's part of the page: from its heading to the next.
class Launch {
  constructor(window, title) {
    this.window = window;
    const headings = [...window.document.querySelectorAll("h2")];
    const heading = headings.find(({textContent}) => textContent === title);
    assert.ok(heading, `no ${title} among ${headings.map(({textContent}) => textContent)}`);
    this.parts = [];
    for (let part = heading.nextSibling; part.tagName !== "H2"; part = part.nextSibling) {
      this.parts.push(part);
    }
  }

  all(selector) {
    return this.parts.flatMap((part) => [...part.querySelectorAll(selector)]);
  }

  says(words) {
    const text = this.parts.map(({textContent}) => textContent).join("\n");
    assert.ok(text.includes(words), `"${words}" is not in:\n${text}`);
  }

  // Points at the first square whose story starts so. Gives its label, and the page's footer.
  pointAt(start) {
    const square = this.all(".cell").find(({dataset}) => dataset.story.startsWith(start));
    assert.ok(square, `no square tells of ${start}`);
    square.dispatchEvent(new this.window.Event("pointerover", {bubbles: true}));
    return [square.textContent, this.window.document.querySelector("footer").textContent];
  }

  choose(label, words) {
    const menu = this.all("select").find((one) => one.parentNode.textContent.startsWith(label));
    const index = [...menu.options].findIndex(({textContent}) => textContent.includes(words));
    assert.notEqual(index, -1, `the menu ${label} lacks ${words}`);
    menu.selectedIndex = index;
    menu.dispatchEvent(new this.window.Event("change"));
  }
}

function checkGrid(window) {
  const idle = new Launch(window, "idle<<<dim3(2, 2), dim3(8, 5)>>>");
  idle.says("4 blocks of 40 threads.");
  assert.equal(idle.all(".cell").length, 160);
  assert.deepEqual(idle.pointAt("thread (1, 4) of block (0, 1)"),
      ["33", "thread (1, 4) of block (0, 1) is lane 1 of warp 1."]);
}

function checkMistakes(window) {
  const spread = new Launch(window, "spread<<<2, 4>>>");
  spread.says("7 of 14 elements written.");
  spread.says("Never written: 7 elements (1, 3, 5, 7, ...).");
  spread.says("Out of bounds: 1 element (14).");
  assert.deepEqual(spread.pointAt("out[10]"),
      ["1", "out[10] was written by thread 1 of block 1 on line 6."]);
  assert.deepEqual(spread.pointAt("out[14]"),
      ["!", "out[14] is out of bounds, but was written by thread 3 of block 1 on line 6."]);
  spread.says("1 sector: the warp uses 16 of the 32 bytes that are moved (50%).");

  const collide = new Launch(window, "collide<<<1, 4>>>");
  collide.says("Written more than once: 2 elements (0 to 1).");
  assert.equal(collide.pointAt("out[1]")[0], "×2");
}

function checkValues(window) {
  const number = new Launch(window, "number<<<1, 32>>>");
  number.says("3 rows of 7.");
  const secondRow = () => [...number.all(".numbers .row")[1].querySelectorAll(".cell")]
      .map(({textContent}) => textContent).join(" ");
  assert.equal(secondRow(), "-7 -8 -9 -10 -11 -12 -13");

  const [rowLength] = number.all("input");
  rowLength.value = 3;
  rowLength.dispatchEvent(new window.Event("change"));
  assert.equal(secondRow(), "-3 -4 -5");
}

function checkMenus(window) {
  const rotate = new Launch(window, "rotate<<<2, 32>>>");
  rotate.says("4 sectors: the warp uses 128 of the 128 bytes that are moved (100%).");
  rotate.says("The busiest bank serves 2 words where 1 would do: a bank conflict.");
  rotate.choose("Line", "= tile[0];");
  rotate.says("The busiest bank serves 1 word, which is the least possible.");
  rotate.choose("Warp", "0 of block 1");
  rotate.says("bytes 128 to 159");
  rotate.choose("Each block has its own copy", "1");
  assert.match(rotate.pointAt("tile[2]")[1], /written by thread 1 of block 1 /);
}

function checkText({document}) {
  const main = document.querySelector("main");
  assert.match(document.title, /kernels\.cu - CUDA Labs$/);
  assert.match(main.textContent, /The program ended with status [1-9]/);
  assert.match(main.textContent, /<b>Not bold<\/b> <\/script>.*<i>Not italic<\/i>/s);
  assert.equal(main.querySelector("b, i"), null);
  assert.doesNotMatch(main.innerHTML, /undefined|NaN|\[object/);
}

runChecks(async (file) => {
  const window = await openPage(file);
  checkGrid(window);
  checkMistakes(window);
  checkValues(window);
  checkMenus(window);
  checkText(window);
});
