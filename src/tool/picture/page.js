// Starts the page: the debugger if the run has steps, and else the picture.

function startDebugger(run, main) {
  const back = element("button", {}, "Back to the steps");
  const togglePicture = () => {
    if (main.childElementCount === 0) main.append(back, ...drawPicture(run)); // It is large.
    main.hidden = !main.hidden;
    view.root.hidden = !main.hidden;
  };
  const view = new Debugger(run, togglePicture);
  back.onclick = () => view.act(togglePicture);
  main.hidden = true;
  main.before(view.root);
  view.open();
}

function startPage(run) {
  const main = document.querySelector("main");
  document.title = `${run.title} - CUDA Labs`;
  // The debugger draws anew under a pointer at rest, which must not hide the answer to a click.
  document.addEventListener(run.debugger ? "pointermove" : "pointerover", ({target}) => {
    const story = target.closest?.("[data-story]")?.dataset.story;
    if (story) tellStory(story);
  });
  const hasSteps = run.debugger && run.trace.launches.some((launch) => blocksWithSteps(launch).length > 0);
  if (hasSteps) startDebugger(run, main);
  else main.append(...drawPicture(run));
}

startPage(JSON.parse(document.getElementById("run").textContent));
