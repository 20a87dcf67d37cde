// Shows the source, with the line that the warp is about to run. A click runs to a line.

class SourcePanel {
  constructor(sources, act) {
    this.sources = sources;
    this.heading = element("h2", {});
    this.lines = element("div", {className: "lines"});
    this.root = element("section", {id: "source"}, this.heading, this.lines);
    this.file = null;
    this.lines.onclick = ({target, shiftKey}) => {
      const line = Number(target.closest(".line")?.dataset.line);
      if (line) act((cursor) => runToClickedLine(cursor, line, shiftKey));
    };
  }

  draw(cursor) {
    const {place, stack} = cursor.step;
    if (place.file !== this.file) this.showFile(place.file);
    const callers = stack.map((call) => ` ← ${call.function}, line ${call.line}`);
    this.heading.replaceChildren(`${place.file.split("/").pop()}: ${place.function}`,
        element("span", {className: "note"}, callers.slice(0, 8)));

    const visited = new Set(cursor.linesVisited());
    const calls = stack.filter(({file}) => file === place.file).map(({line}) => line);
    [...this.lines.children].forEach(({classList}, i) => {
      classList.toggle("visited", visited.has(i + 1));
      classList.toggle("current", i + 1 === place.line);
      classList.toggle("chosen", i + 1 === cursor.chosenLine);
      classList.toggle("calling", calls.includes(i + 1));
    });
    reveal(this.lines.children[cursor.chosenLine - 1], this.lines);
  }

  showFile(file) {
    this.file = file;
    const lines = (this.sources[file] ?? ["This file could not be read."]).map((text, i) => {
      const line = element("div", {className: "line"}, element("code", {}, text));
      line.dataset.line = i + 1;
      return line;
    });
    this.lines.replaceChildren(...lines);
  }
}

// Forwards, unless the line lies only behind.
function runToClickedLine(cursor, line, backwards) {
  const isAhead = cursor.timeline.search(cursor.step, 1, (step) => startsLine(step, cursor.step.place.file, line));
  cursor.runToLine(backwards || !isAhead ? -1 : 1, line);
}
