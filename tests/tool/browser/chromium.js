// Uses a page in headless Chromium, as a person would: with keys and clicks. It speaks the DevTools
// protocol over a pipe. An exception in the page, or a request for any other file, fails the test.
"use strict";

const {spawn} = require("child_process");
const fs = require("fs");
const path = require("path");
const {pathToFileURL} = require("url");

// The sandbox cannot start as root, or in most containers. The pages are the tests' own.
const FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
  "--no-first-run", "--disable-background-networking", "--remote-debugging-pipe"];

class Page {
  constructor(file) {
    this.url = pathToFileURL(file).href;
    this.problems = [];
    this.waiting = new Map(); // By a command's number, or an event's name.
    this.sent = 0;
    this.browser = spawn("chromium", [...FLAGS, `--user-data-dir=${path.resolve(file)}.chromium`],
        {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});
    let unread = "";
    this.browser.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  receive(message) {
    const {id, method, params} = message;
    if (method === "Runtime.exceptionThrown") {
      this.problems.push(params.exceptionDetails.exception.description);
    }
    if (method === "Network.requestWillBeSent" && params.request.url !== this.url) {
      this.problems.push(`The page asked for ${params.request.url}`);
    }
    this.waiting.get(id ?? method)?.(message);
  }

  async send(method, params = {}) {
    const id = ++this.sent;
    const answer = new Promise((resolve) => this.waiting.set(id, resolve));
    this.browser.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    const {result, error} = await answer;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async open() {
    const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
    this.session = (await this.send("Target.attachToTarget", {targetId, flatten: true})).sessionId;
    for (const domain of ["Page", "Runtime", "Network"]) await this.send(`${domain}.enable`);
    await this.resize(1440, 900);
    const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.navigate", {url: this.url});
    await loaded;
  }

  // Calls `code` inside the page. Its arguments and its result must be plain data.
  async evaluate(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const {result, exceptionDetails} =
        await this.send("Runtime.evaluate", {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  // The text of each element that matches.
  texts(selector) {
    /* global document */
    return this.evaluate((s) => [...document.querySelectorAll(s)].map((e) => e.textContent), selector);
  }

  async text(selector) {
    const [first] = await this.texts(selector);
    if (first === undefined) throw new Error(`nothing matches ${selector}`);
    return first;
  }

  async click(selector) {
    await this.text(selector);
    const place = await this.evaluate((s) => {
      const target = document.querySelector(s);
      target.scrollIntoView({block: "center", inline: "center"});
      const {x, y, width, height} = target.getBoundingClientRect();
      return {x: x + width / 2, y: y + height / 2};
    }, selector);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", {type, ...place, button: "left", clickCount: 1});
    }
  }

  // Each key is a character, or a name such as "ArrowLeft" or "Enter".
  async press(...keys) {
    for (const key of keys) {
      const text = key.length === 1 ? key : {Enter: "\r"}[key];
      await this.send("Input.dispatchKeyEvent", {type: "keyDown", key, text});
      await this.send("Input.dispatchKeyEvent", {type: "keyUp", key});
    }
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride",
        {width, height, deviceScaleFactor: 1, mobile: false});
  }

  async screenshot(file) {
    fs.writeFileSync(file, Buffer.from((await this.send("Page.captureScreenshot")).data, "base64"));
  }

  async close() {
    const ended = new Promise((resolve) => this.browser.on("exit", resolve));
    this.session = undefined;
    this.send("Browser.close");
    await ended;
  }
}

// Opens the file that the command line names, and gives it to `checks`.
async function checkInChromium(checks) {
  process.exitCode = 1; // A script that is left waiting would otherwise end with success.
  const page = new Page(process.argv[2]);
  try {
    await page.open();
    await checks(page);
  } catch (error) {
    page.problems.push(error);
  }
  await page.close();
  page.problems.forEach((problem) => console.error(problem));
  process.exit(page.problems.length === 0 ? 0 : 1);
}

module.exports = {checkInChromium};
