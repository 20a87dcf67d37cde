// Lays out the picture of who touched what, from the run's data, whose trace docs/trace.md describes.

function drawMemory(launch, sources) {
  const arrays = (verb) =>
    launch.arrays.map((_, number) => drawArray(launch, number, verb)).filter(Boolean);
  const written = arrays("written");
  return [
    paragraph("Each square is an element: the number is its thread, the colour its block, " +
        "the shade its warp. The values follow in the same shape.", "note"),
    drawLegend(launch),
    ...(written.length > 0 ? written : [paragraph("No array was written.", "problem")]),
    ...arrays("read"),
    folded("The grid's blocks and threads", false, drawGrid(launch)),
    ...drawRequests(launch, sources),
  ];
}

function drawLaunch(launch, sources) {
  const parts = [
    element("h2", {}, launchAsCode(launch)),
    paragraph(`${counted(volume(launch.grid), "block")} of ` +
        `${counted(volume(launch.block), "thread")}.`),
  ];
  if (!launch.complete) {
    parts.push(paragraph("Only a part of this launch was recorded: it was stopped, or is too " +
        "large to draw. An empty square may have been touched later.", "problem"));
  }
  if (launch.arrays.length > 0) return [...parts, ...drawMemory(launch, sources)];
  const why = paragraph("This kernel touched no array, so here are its threads instead.");
  return [...parts, why, ...drawGrid(launch)];
}

function drawPicture({title, trace, sources, output, status, debugger: steps}) {
  const parts = [
    element("h1", {}, title),
    paragraph("One run on the simulator. This is a picture, not a verdict.", "note"),
  ];
  if (status !== 0) {
    parts.push(paragraph(`The program ended with status ${status}. Its messages are at the ` +
        "foot of the page.", "problem"));
  }
  if (trace.launches.length === 0) {
    parts.push(paragraph("No kernel ran, so there are no threads to draw. Either this code " +
        "launches none yet, or the messages below say why a launch failed."));
  }
  parts.push(...trace.launches.flatMap((launch) => drawLaunch(launch, sources)));
  if (!trace.complete) parts.push(paragraph("Later launches were not recorded.", "problem"));
  parts.push(element("h2", {}, steps?.check ? "Why the check fails" : "What the program printed"));
  parts.push(element("pre", {}, output || "Nothing."));
  return parts;
}
