// Draws the roofline: the most FLOP/s that the GPU allows, against FLOP for each byte of DRAM.

const CHART = {width: 520, height: 270, left: 60, right: 505, top: 12, bottom: 225};

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function withPrefix(number) {
  const prefixes = ["", " k", " M", " G", " T", " P"];
  const step = Math.min(Math.max(Math.floor(Math.log10(number) / 3), 0), prefixes.length - 1);
  return `${Number((number / 1000 ** step).toPrecision(3))}${prefixes[step]}`;
}

// A logarithmic axis over whole powers of ten, with room for all of `values`.
function logAxis(values, start, end) {
  const lowest = Math.floor(Math.log10(Math.min(...values) / 1.2));
  const highest = Math.ceil(Math.log10(Math.max(...values) * 1.2));
  return {
    ticks: Array.from({length: highest - lowest + 1}, (_, i) => 10 ** (lowest + i)),
    at: (value) => start + (end - start) * (Math.log10(value) - lowest) / (highest - lowest),
  };
}

function flopsPerSecond(kernel, microseconds) {
  return kernel.roofline.flops / microseconds * 1e6;
}

// The busiest unit may hold a kernel below the roof.
function highestRate(kernel) {
  return flopsPerSecond(kernel, kernel.units[0].microseconds);
}

function drawGrid(x, y) {
  const {left, right, top, bottom} = CHART;
  const middle = {"text-anchor": "middle"};
  return [
    ...x.ticks.flatMap((tick) => [
      svgElement("line", {class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom}),
      svgElement("text", {x: x.at(tick), y: bottom + 16, ...middle}, withPrefix(tick))]),
    ...y.ticks.flatMap((tick) => [
      svgElement("line", {class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick)}),
      svgElement("text", {x: left - 6, y: y.at(tick) + 4, "text-anchor": "end"}, withPrefix(tick))]),
    svgElement("text", {x: (left + right) / 2, y: bottom + 36, ...middle},
        "Arithmetic intensity (FLOP/byte)"),
    svgElement("text", {transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, ...middle},
        "FLOP/s")];
}

// The other kernels that share the chosen one's roof are drawn in grey, and can be clicked.
function drawRoofline(profile, chosen, choose) {
  const {precision, ridge, intensity, peak_flops_per_second: peak} = chosen.roofline;
  if (intensity === 0) {
    return [element("p", {className: "note"},
        "There is no roofline, which needs both floating-point arithmetic and global memory.")];
  }
  const kernels = profile.kernels.filter(
      ({roofline}) => roofline.intensity > 0 && roofline.precision === precision);
  const measured = chosen.measured ? [flopsPerSecond(chosen, chosen.measured.microseconds)] : [];
  const x = logAxis([ridge / 4, ridge * 4, ...kernels.map(({roofline}) => roofline.intensity)],
      CHART.left, CHART.right);
  const lowestRoof = x.ticks[0] * profile.peak_bytes_per_second;
  const y = logAxis([lowestRoof, peak * 1.5, ...kernels.map(highestRate), ...measured],
      CHART.bottom, CHART.top);

  const dot = (kernel) => {
    const circle = svgElement("circle", {
      class: kernel === chosen ? "kernel chosen" : "kernel", r: kernel === chosen ? 7 : 5,
      cx: x.at(kernel.roofline.intensity), cy: y.at(highestRate(kernel)),
    }, svgElement("title", {}, kernel.kernel));
    circle.onclick = () => choose(kernel);
    return circle;
  };
  const corners = [[CHART.left, y.at(lowestRoof)], [x.at(ridge), y.at(peak)],
    [CHART.right, y.at(peak)]];
  const chart = svgElement("svg",
      {class: "roofline", viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img"},
      ...drawGrid(x, y),
      svgElement("polyline", {class: "roof", points: corners.join(" ")}),
      svgElement("text", {x: CHART.right, y: y.at(peak) - 10, "text-anchor": "end"},
          `${precision} peak, ${withPrefix(peak)}FLOP/s`),
      ...kernels.filter((kernel) => kernel !== chosen).map(dot), dot(chosen),
      ...measured.map((rate) =>
        svgElement("circle", {class: "measured", r: 5, cx: x.at(intensity), cy: y.at(rate)})));
  const legend = `The slope is DRAM's peak, ${withPrefix(profile.peak_bytes_per_second)}B/s. ` +
      "The blue dot is the most that this kernel's counts allow, with its data in DRAM." +
      (chosen.measured ? " The ring is what was measured." : "") +
      (kernels.length > 1 ? " Grey dots are other kernels." : "");
  return [element("h3", {}, "Roofline"), chart, element("p", {className: "note"}, legend)];
}
