// What a reader would find wrong with the open page, with everything unfolded.
async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  const faults = [];

  await window.MathJax?.startup?.promise;
  const late = () => all("[role=figure]:has(script):not(:has(.main-svg))").length > 0;
  for (let waited = 0; late() && waited < 60_000; waited += 100)
    await new Promise((done) => setTimeout(done, 100));
  all(".toggle-hidden").forEach((box) => box.classList.remove("toggle-hidden"));
  all("article details").forEach((box) => (box.open = true));
  // Two frames, for the layout to ask for its fonts and for figures to follow a resize.
  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  await frames();
  await document.fonts.ready;
  await frames(); // and for displays to take the forms that fit

  for (const { math, display, typesetRoot } of window.MathJax?.startup?.document.math ?? []) {
    if (typesetRoot.querySelector("mjx-merror, mjx-mtext[style*='red']"))
      faults.push(`TeX error: ${math}`);
    const shown = display && !typesetRoot.closest(".spare");
    if (shown && [typesetRoot, typesetRoot.closest("div.math") ?? typesetRoot].some(overflows))
      faults.push(`formula wider than its box: ${math}`);
  }
  for (const box of all("article div.math:has(> .eqno)")) {
    const [formula, number] = [":not(.spare) > mjx-container mjx-math", ".eqno"].map((part) => box.querySelector(part));
    if (formula?.getBoundingClientRect().right > number.getBoundingClientRect().left + 1)
      faults.push(`formula under its number: ${number.textContent}`);
  }
  for (const ladder of all("table.ladder")) {
    const edge = ladder.parentElement.getBoundingClientRect().right + 1;
    for (const part of ladder.querySelectorAll("mjx-math, td"))
      if (part.getBoundingClientRect().right > edge) faults.push(`ladder cut off: ${part.textContent}`);
  }
  for (const formula of all("article .math:not(:has(mjx-container))"))
    faults.push(`not typeset: ${formula.textContent}`);

  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, script, style, .math").forEach((part) => part.remove());
  for (const line of prose.textContent.match(/.*\$.*/g) ?? []) faults.push(`raw $: ${line}`);

  // Sphinx falls back on the file's name, which describes nothing.
  for (const image of all("article img"))
    if (!image.alt.trim() || /\.(png|svg|jpe?g)$/.test(image.alt))
      faults.push(`no alt text: ${image.src}`);
  for (const plot of all(".plotly-graph-div")) {
    if (!plot.closest("[role=figure]")?.ariaLabel) faults.push(`no alt text: ${plot.id}`);
    if (!plot.querySelector(".main-svg")) faults.push(`not drawn: ${plot.id}`);
  }

  if (overflows(document.documentElement)) faults.push("the page scrolls sideways");
  return faults;
};
