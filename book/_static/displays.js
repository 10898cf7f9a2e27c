// A display comes in several forms, from one line to many. Show the first that fits.
addEventListener("DOMContentLoaded", () => {
  const PAPER = 600; // in pixels. No form may be wider, since printing does not ask again.
  const GAP = 16; // between a formula and its number

  const widths = new Map(); // in ems, so that a form is measured once

  function width(form) {
    const em = parseFloat(getComputedStyle(form).fontSize);
    if (!widths.get(form)) widths.set(form, form.querySelector("mjx-math").offsetWidth / em);
    return widths.get(form) * em;
  }

  function choice(box) {
    const forms = [...box.querySelectorAll(".form")];
    const number = box.querySelector(".eqno");
    const room = Math.min(box.clientWidth, PAPER) - (number ? number.offsetWidth + GAP : 0);
    return [forms, forms.filter((form) => width(form) <= room)[0] ?? forms.at(-1)];
  }

  // All are measured before any is changed, or the page would be laid out again for each.
  function fit(boxes) {
    for (const [forms, chosen] of boxes.map(choice))
      for (const form of forms) {
        form.classList.toggle("spare", form !== chosen);
        form.hidden = form !== chosen && widths.get(form) > 0; // which spares the page its layout
      }
  }

  // Whoever waits for MathJax waits for this too.
  const startup = window.MathJax?.startup;
  if (!startup) return;
  startup.promise = startup.promise.then(() => {
    const boxes = [...document.querySelectorAll("div.math:has(> .form)")];
    const watcher = new ResizeObserver((changes) =>
      requestAnimationFrame(() => fit(changes.map(({ target }) => target))),
    );
    fit(boxes);
    boxes.forEach((box) => watcher.observe(box));
  });
});
