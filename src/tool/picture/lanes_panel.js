// The table of a warp's variables: a row for each, and a column for each lane.

class LanesPanel {
  constructor(act) {
    this.root = element("section", {id: "lanes"});
    this.root.onclick = ({target}) => {
      const lane = target.closest("[data-lane]")?.dataset.lane;
      if (lane !== undefined && Number(lane) < this.laneCount) act((cursor) => cursor.chooseLane(Number(lane)));
    };
  }

  draw(cursor) {
    const {launch, step, timeline} = cursor;
    this.cursor = cursor;
    this.laneCount = volume(launch.block) - step.warp * WARP_SIZE;
    const lanes = range(WARP_SIZE);
    const heading = element("tr", {}, element("th", {}, "lane"),
        element("th", {className: "whole"}, `lane ${cursor.lane} in full`),
        lanes.map((lane) => this.laneCell("th", lane, String(lane))));

    const threads = lanes.map((lane) => positionsOf(launch.block, step.warp * WARP_SIZE + lane));
    const axes = [..."xyz"].slice(0, dimensionsOf(launch.block));
    const indices = axes.map((axis, i) => this.row({name: `threadIdx.${axis}`, type: "unsigned int"},
        threads.map((thread, lane) => lane < this.laneCount ? String(thread[i]) : ""), null));
    const variables = step.place.rows.flatMap((number, i) => {
      const variable = launch.rows[number];
      const isFirstStep = timeline.previous(step) === null;
      const texts = timeline.lanesOf(step, i);
      const drawn = this.row(variable, texts, timeline.earlierLanesOf(step, i) ?? (isFirstStep ? null : []));
      if (!variable.more_of) return [drawn];
      const note = `The rest of ${variable.more_of} is left out. --at and --print can show any part of it.`;
      return [drawn, element("tr", {}, element("td", {colSpan: WARP_SIZE + 2, className: "note"}, note))];
    });
    this.root.replaceChildren(element("table", {}, element("thead", {}, heading),
        element("tbody", {}, indices, variables)));
    const changed = this.root.querySelector(".changed");
    if (changed) reveal(changed.parentNode.firstChild, this.root);
    this.revealLane(heading.querySelector(".chosen"));
  }

  // Sideways only: the headings stay in view by themselves.
  revealLane(heading) {
    if (heading.dataset.lane === this.revealedLane) return;
    this.revealedLane = heading.dataset.lane;
    const {scrollTop} = this.root;
    reveal(heading, this.root);
    this.root.scrollTop = scrollTop;
  }

  laneCell(tag, lane, ...content) {
    const made = element(tag, {}, ...content);
    made.dataset.lane = lane;
    made.classList.toggle("inactive", !hasLane(this.cursor.step.lanes, lane));
    made.classList.toggle("chosen", lane === this.cursor.lane);
    return made;
  }

  cellOfAllLanes(text, earlier) {
    const made = element("td", {colSpan: WARP_SIZE, className: "all"}, text,
        element("span", {className: "note"}, " in every lane"));
    made.classList.toggle("changed", earlier !== null && range(WARP_SIZE).some((lane) =>
      lane < this.laneCount && earlier[lane] !== text));
    return made;
  }

  // With no `earlier` texts, nothing is marked as changed.
  row({name, type}, texts, earlier) {
    // A long value is written once if all lanes agree, or it would widen all 32 columns.
    const [first] = texts;
    const isOneCell = !fitsLane(first) && texts.slice(0, this.laneCount).every((text) => text === first);
    const cells = isOneCell ? [this.cellOfAllLanes(first, earlier)] : texts.map((text, lane) => {
      const made = this.laneCell("td", lane, lane < this.laneCount ? drawLaneValue(text) : "");
      const hasChanged = earlier !== null && text !== "" && text !== earlier[lane];
      made.classList.toggle("changed", hasChanged);
      const before = hasChanged && earlier[lane] ? `, and was ${earlier[lane]}` : "";
      const state = hasLane(this.cursor.step.lanes, lane) ? "" : " This lane is not running the line.";
      made.dataset.story = `In lane ${lane}, ${name} ${text === "" ? "has no value" : `is ${text}`}${before}.${state}`;
      return made;
    });
    const label = element("th", {scope: "row"}, name);
    label.dataset.story = `${name} is of type ${type}.`;
    const whole = element("td", {className: "whole"}, texts[this.cursor.lane] || "no value");
    const made = element("tr", {}, label, whole, cells);
    made.dataset.name = name;
    return made;
  }
}

function fitsLane(text) {
  return text.length <= 4 || text === "false";
}

// A pointer takes two lines: its array, and its index.
function drawLaneValue(text) {
  const [, array, index] = text.match(/^(\S+)( [-+] .*)$/) ?? [];
  if (array) return [element("span", {className: "array"}, array), index];
  if (text.length > 12) return element("span", {className: "array"}, shortValue(text));
  return text === "" ? "–" : shortValue(text);
}
