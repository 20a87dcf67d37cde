// Puts the profile's page together, and shows one kernel at a time.

function drawFacts(rows) {
  return element("table", {className: "facts"}, ...rows.map(([label, text]) =>
    element("tr", {}, element("th", {}, label), element("td", {}, text))));
}

// The measured time, if there is one, is drawn to the same scale.
function drawUnits({units, measured}) {
  const times = measured ? [...units, {name: "measured", microseconds: measured.microseconds}] : units;
  const longest = Math.max(...times.map(({microseconds}) => microseconds));
  return element("table", {className: "units"}, ...times.map(({name, microseconds}, i) => {
    const bar = element("div", {className: i < units.length ? "bar" : "bar measured"});
    bar.style.width = `${100 * microseconds / longest}%`;
    return element("tr", {}, element("th", {}, name), element("td", {}, bar),
        element("td", {}, `${Number(microseconds.toPrecision(3))} µs`));
  }));
}

function drawAdvice(advice, isHeadroom) {
  const title = `${fileName(advice.file)}:${advice.line}: ${isHeadroom ? "headroom" : advice.kind}`;
  return element("div", {className: isHeadroom ? "advice headroom" : "advice"},
      element("button", {onclick: () => goToLine(advice)}, title), element("p", {}, advice.message));
}

function drawKernel(run, kernel, choose) {
  const words = run.words[run.profile.kernels.indexOf(kernel)];
  const verdict = kernel.advice.length > 0 ? kernel.advice.map((one) => drawAdvice(one, false)) :
    [element("p", {className: "healthy"}, words.health)];
  const left = element("div", {}, drawFacts(words.rows), ...verdict,
      ...kernel.headroom.map((idea) => drawAdvice(idea, true)), drawTerms());
  const right = element("div", {},
      element("h3", {}, "Speed of light: each unit's work, at its peak rate"), drawUnits(kernel),
      ...drawRoofline(run.profile, kernel, choose));
  return [element("h2", {}, `${kernel.kernel}: ${words.launch}`),
    element("div", {className: "overview"}, left, right),
    ...drawListings(kernel, run.sources)];
}

function showProfile(run) {
  const {kernels, notes} = run.profile;
  const view = element("section", {});
  const buttons = kernels.map((kernel) => {
    const kinds = [...new Set(kernel.advice.map(({kind}) => kind))];
    return element("button", {onclick: () => choose(kernel)}, kernel.kernel,
        ...kinds.map((kind) => element("span", {className: "problem"}, kind)));
  });
  function choose(kernel) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", kernels[i] === kernel));
    view.replaceChildren(...drawKernel(run, kernel, choose));
  }

  document.title = `Profile of ${run.title}`;
  const main = document.querySelector("main");
  main.append(element("h1", {}, document.title), element("p", {className: "note"}, run.machine),
      ...notes.map((note) => element("p", {className: "problem"}, note)),
      element("nav", {}, ...buttons), view);
  if (run.output !== "") {
    main.append(element("details", {open: notes.length > 0},
        element("summary", {}, "What the program printed"), element("pre", {}, run.output)));
  }
  choose(kernels.find(({advice}) => advice.length > 0) ?? kernels[0]);
}

showProfile(JSON.parse(document.getElementById("run").textContent));
