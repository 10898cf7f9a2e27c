// What would be wrong with the open page on paper. The tab must be emulating print.
() => {
  dispatchEvent(new Event("beforeprint"));
  document.getAnimations().forEach((animation) => animation.finish());
  const shown = (selector) =>
    [...document.querySelectorAll(`article :is(${selector})`)].filter((part) =>
      part.checkVisibility({ visibilityProperty: true }),
    );
  const excerpt = (part) => (part.alt ?? part.textContent).trim().slice(0, 60);
  const faults = [];

  const edge = document.documentElement.clientWidth + 1;
  for (const part of shown("pre, table, img, svg, mjx-math, p")) {
    const spills = part.matches("pre") && part.scrollWidth > part.clientWidth + 1;
    if (spills || part.getBoundingClientRect().right > edge) faults.push(`cut: ${excerpt(part)}`);
  }
  for (const text of shown("p, pre, td")) {
    const [red, green, blue] = getComputedStyle(text).color.match(/\d+/g).map(Number);
    if (Math.min(red, green, blue) > 128) faults.push(`pale: ${excerpt(text)}`);
  }
  for (const figure of shown("[role=figure]"))
    if (!figure.querySelector(".still")?.checkVisibility()) faults.push(`no still: ${figure.ariaLabel}`);
  for (const frame of shown("div.cell, div.admonition"))
    if (!frame.innerText.trim() && !frame.querySelector("img") && frame.offsetHeight > 0)
      faults.push(`empty frame: ${excerpt(frame)}`);
  if (!shown("h1").length) faults.push("no title");
  for (const fold of shown("details:not([open])")) faults.push(`shut: ${excerpt(fold)}`);
  return faults;
};
