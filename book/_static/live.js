// An editor and a Run button for each example that tools/site/live.py has marked.
addEventListener("DOMContentLoaded", () => {
  if (location.protocol === "file:") return; // a file may not start a worker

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
      if (edited()) localStorage.setItem(key, area.value);
      else localStorage.removeItem(key);
    }
    function reset() {
      area.value = original;
      keep();
    }
    area.addEventListener("input", keep);
    area.value = localStorage.getItem(key) ?? original;
    show();
    return { name, area, edited, reset };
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
    return [
      printed && create("pre", {}, printed),
      problem && create("pre", { className: "problem", role: "alert" }, problem),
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
    let latest; // the run whose outcome is awaited

    function say(stage, { share, busy = false } = {}) {
      if (status.textContent !== stage) status.textContent = stage;
      if (!busy && document.activeElement === stop) run.focus();
      stop.hidden = !busy;
      progress.hidden = share === undefined;
      progress.value = share ?? 0;
    }

    function markStale() {
      output.classList.add("stale");
      if (stop.hidden) say("Edited. Run it to see the new ladder.");
    }

    async function start() {
      const sent = (latest = code());
      const outcome = python.run(sent, ({ stage, share }) => say(stage, { share, busy: true }));
      say("Starting…", { busy: true });
      const { result, failure } = await outcome;
      await MathJax.startup.promise;
      if (sent !== latest) return;
      if (!result) return say(failure ? `${failure}. Press Run to try again.` : "Stopped.");
      MathJax.typesetClear([output]);
      output.replaceChildren(...outputs(result));
      output.classList.remove("stale");
      await MathJax.typesetPromise([output]);
      say("Done.");
      if (`${sent}` !== `${code()}`) markStale();
    }

    function restore() {
      if (!stop.hidden) python.stop();
      latest = undefined;
      parts.forEach((part) => part.reset());
      output.replaceChildren(...printed);
      output.classList.remove("stale");
      say("");
    }

    run.title = "Shift+Enter";
    run.addEventListener("click", start);
    stop.addEventListener("click", python.stop);
    reset.addEventListener("click", restore);
    for (const { area } of parts) {
      area.addEventListener("input", markStale);
      area.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        start();
      });
    }

    say("");
    bar.append(run, stop, reset, progress, status);
    bar.hidden = false;
    cell.querySelector(".cell_input").after(bar);
    const fold = bar.closest("details");
    if (fold) fold.querySelector("summary .collapsed").textContent = "Edit and run";
    for (const { area } of parts.filter((part) => part.edited())) {
      markStale();
      for (const shut of [fold, area.closest("details")]) if (shut) shut.open = true;
    }
  }

  document.querySelectorAll("div.live").forEach(enliven);
});
