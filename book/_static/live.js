// An editor and a Run button for each example that tools/site/live.py has marked.
addEventListener("DOMContentLoaded", () => {
  if (location.protocol === "file:") return; // a file may not start a worker

  // A browser may refuse storage, or have none left. An edit then lasts as long as the page.
  function stored(action, ...entry) {
    try {
      return localStorage[action](...entry);
    } catch {
      return null;
    }
  }

  function create(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // A text area over the highlighted code, which gives it its height and is what prints.
  // An edit is stored under the code that it replaces, so a revised example starts afresh.
  function editor(code, name, example) {
    const [highlighted, original] = [[...code.childNodes], code.textContent.trimEnd()];
    const key = JSON.stringify([location.pathname, example, name]);
    const area = create("textarea", { ariaLabel: `Code of ${name}`, spellcheck: false });
    for (const aid of ["autocapitalize", "autocorrect", "autocomplete"]) area.setAttribute(aid, "off");
    code.inert = true;
    code.after(area);
    code.parentElement.classList.add("editor");

    const edited = () => area.value !== original;
    function show() {
      code.replaceChildren(...(edited() ? [`${area.value}\n`] : highlighted));
    }
    function keep() {
      show();
      stored(edited() ? "setItem" : "removeItem", key, area.value);
    }
    function reset() {
      area.value = original;
      keep();
    }
    area.addEventListener("input", keep);
    area.value = stored("getItem", key) ?? original;
    show();
    return { name, original, area, edited, reset };
  }

  // The editors, in the order of running. The set-up is folded above the others.
  function editors(cell, { cells, setUp }) {
    const inputs = [cell.previousElementSibling, cell]
      .slice(-cells)
      .map((each) => each.querySelector(".cell_input"));
    const names = inputs.length > 1 ? ["the first cell", "the second cell"] : ["the cell"];
    const parts = inputs.map((input, i) => [input.querySelector("pre"), names[i]]);
    if (setUp) {
      const code = create("pre", {}, setUp);
      const summary = create("summary", {}, "What it uses from earlier cells");
      const frame = create("div", { className: "highlight" }, code);
      inputs[0].before(create("details", { className: "set-up" }, summary, frame));
      parts.unshift([code, "the set-up"]);
    }
    const example = parts.map(([code]) => code.textContent).join();
    return parts.map(([code, name]) => editor(code, name, example));
  }

  // Only the ladder is HTML, and the library has escaped the reader's part of it.
  function outputs({ printed, problem, ladder }) {
    const mended = ladder && !ladder.includes('class="false"'); // a line that was shown failing
    const nothing = !printed && !problem && !ladder;
    return [
      nothing && create("pre", {}, "Nothing to show. For a ladder, end with a call of derive."),
      printed && create("pre", {}, printed),
      problem && create("pre", { className: mended ? "" : "problem", role: "alert" }, problem),
      ladder && create("div", { className: "output text_html", innerHTML: ladder }),
    ].filter(Boolean);
  }

  function enliven(bar) {
    const cell = bar.closest(".cell");
    const output = cell.querySelector(".cell_output");
    const printed = [...output.childNodes];
    const parts = editors(cell, bar.dataset);
    const [run, stop, reset] = ["Run", "Stop", "Reset"].map((text) =>
      create("button", { type: "button", className: text.toLowerCase() }, text),
    );
    const progress = create("progress", { ariaLabel: "Download of Python" });
    const status = create("span", { role: "status" });
    const code = () => parts.map(({ name, area }) => [name, area.value]);
    const fresh = `${parts.map(({ name, original }) => [name, original])}`;
    let latest; // the run whose outcome is awaited
    let shown = fresh; // the code whose output is on the page

    function say(stage, { share, busy = false } = {}) {
      if (status.textContent !== stage) status.textContent = stage;
      if (!busy && document.activeElement === stop) run.focus();
      stop.hidden = !busy;
      progress.hidden = share === undefined;
      progress.value = share ?? 0;
    }

    function compare(otherwise = "") {
      const stale = output.classList.toggle("stale", shown !== `${code()}`);
      if (stop.hidden) say(stale ? "Edited. Run it to see the new ladder." : otherwise);
    }

    async function start() {
      if (!stop.hidden && `${latest}` === `${code()}`) return;
      const sent = (latest = code());
      const report = ({ stage, share }) => say(stage, { share, busy: true });
      const { result, failure } = await python.run(sent, report);
      await MathJax.startup.promise;
      if (sent !== latest) return;
      if (!result) return say(failure ? `${failure}. Press Run to try again.` : "Stopped.");
      MathJax.typesetClear([output]);
      output.replaceChildren(...outputs(result));
      shown = `${sent}`;
      await MathJax.typesetPromise([output]);
      if (sent !== latest) return;
      say("");
      compare("Done.");
    }

    function restore() {
      if (!stop.hidden) python.stop();
      [latest, shown] = [undefined, fresh];
      parts.forEach((part) => part.reset());
      output.replaceChildren(...printed);
      say("");
      compare();
    }

    run.title = "Shift+Enter";
    run.addEventListener("click", start);
    stop.addEventListener("click", python.stop);
    reset.addEventListener("click", restore);
    for (const { area } of parts) {
      area.addEventListener("input", () => compare());
      area.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        start();
      });
    }

    say("");
    compare();
    bar.append(run, reset, stop, progress, status); // nothing moves under a finger when Stop goes
    bar.hidden = false;
    cell.querySelector(".cell_input").after(bar);
    const fold = bar.closest("details");
    if (fold) fold.querySelector("summary .collapsed").textContent = "Edit and run";
    for (const { area } of parts.filter((part) => part.edited()))
      for (const shut of [fold, area.closest("details")]) if (shut) shut.open = true;
  }

  document.querySelectorAll("div.live").forEach(enliven);
});
