// Shows a kernel's source beside what each line costs.

const LINES_AROUND = 2;

function ratio(part, whole) {
  return whole ? Number(((part ?? 0) / whole).toPrecision(3)) : undefined;
}

function sum(...counts) {
  return counts.reduce((total, count) => total + (count ?? 0), 0) || undefined;
}

function activeThreads(line) {
  return ratio(line.active_lanes, line.instructions);
}

const COLUMNS = [
  ["Instructions executed", (line) => line.instructions],
  ["Avg. active threads", activeThreads],
  ["FLOP", (line) => sum(line.fp16_flops, line.fp32_flops, line.fp64_flops, line.tensor_flops)],
  ["Global requests", (line) => sum(line.load_requests, line.store_requests, line.atomic_requests)],
  ["Sectors", (line) => sum(line.load_sectors, line.store_sectors, line.atomic_sectors)],
  ["Sectors ideal",
    (line) => sum(line.load_ideal_sectors, line.store_ideal_sectors, line.atomic_ideal_sectors)],
  ["Shared wavefronts", (line) => sum(line.shared_wavefronts, line.shared_atomic_wavefronts)],
  ["Wavefronts ideal", (line) => sum(line.shared_ideal_wavefronts, line.shared_atomic_requests)],
  ["Global atomics", (line) => line.atomic_updates],
  ["Local requests", (line) => line.local_requests],
  ["Divergent branches", (line) => line.divergent_branches],
];

function fileName(path) {
  return path.split("/").pop();
}

// The numbers of the lines that are near one of `places`, in order.
function numbersNear(places, lineCount) {
  const numbers = new Set();
  for (const {line} of places) {
    for (let near = line - LINES_AROUND; near <= line + LINES_AROUND; ++near) {
      if (near >= 1 && near <= lineCount) numbers.add(near);
    }
  }
  return [...numbers].sort((a, b) => a - b);
}

// A bar behind the number shows the line's share of the kernel's total.
function drawCount(countOf, costs, total) {
  const count = countOf(costs);
  if (count === undefined) return element("td", {});
  const cell = element("td", {title: count}, withPrefix(count));
  if (countOf !== activeThreads) cell.style.backgroundSize = `${100 * count / countOf(total)}% 80%`;
  return cell;
}

function drawLine(kernel, columns, file, number, text) {
  const isHere = (place) => place.file === file && place.line === number;
  const costs = kernel.lines.find(isHere) ?? {};
  const kinds = kernel.advice.filter(isHere)
      .map(({kind}) => element("span", {className: "kind"}, kind));
  const cells = columns.map(([, countOf]) => drawCount(countOf, costs, kernel.counts));
  const row = element("tr", {className: kinds.length > 0 ? "wasteful" : "", tabIndex: -1},
      element("td", {className: "number"}, String(number)), ...cells,
      element("td", {className: "code"}, text, ...kinds));
  row.dataset.place = `${file}:${number}`;
  return row;
}

function drawListings(kernel, sources) {
  const columns = COLUMNS.filter(([, countOf]) => countOf(kernel.counts) !== undefined);
  const places = [kernel, ...kernel.lines, ...kernel.advice];
  const files = new Set(places.map(({file}) => file).filter((file) => Object.hasOwn(sources, file)));
  return [...files].flatMap((file) => {
    const numbers = numbersNear(places.filter((place) => place.file === file), sources[file].length);
    const rows = numbers.flatMap((number, i) => {
      const row = drawLine(kernel, columns, file, number, sources[file][number - 1]);
      const followsGap = i > 0 && numbers[i - 1] !== number - 1;
      return followsGap ? [element("tr", {}, element("td", {className: "gap"}, "⋮")), row] : [row];
    });
    const headings = ["Line", ...columns.map(([heading]) => heading)];
    const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)),
        element("th", {className: "code"}, "Source"));
    return [element("h3", {}, fileName(file)),
      element("div", {className: "listing"}, element("table", {}, head, ...rows))];
  });
}

function goToLine({file, line}) {
  const row = [...document.querySelectorAll(".listing tr")]
      .find(({dataset}) => dataset.place === `${file}:${line}`);
  row?.scrollIntoView({block: "center"});
  row?.focus({preventScroll: true});
}
