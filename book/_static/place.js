// The reader's place on a page: a link opens the fold that it leads into, and Back finds
// the folds and the scroll as they were left.
addEventListener("DOMContentLoaded", async () => {
  const key = `place ${location.pathname}`;
  const folds = [...document.querySelectorAll("article :is(.toggle, details)")];
  const isOpen = (fold) => fold.open ?? !fold.classList.contains("toggle-hidden");
  const target = () => document.getElementById(decodeURIComponent(location.hash.slice(1)));

  function open(fold) {
    if (isOpen(fold)) return;
    if (fold.matches("details")) fold.open = true;
    else fold.querySelector("button.toggle-button").click();
  }

  function reveal() {
    folds.filter((fold) => fold.contains(target())).forEach(open);
    target()?.scrollIntoView({ behavior: "instant" });
  }

  addEventListener("pagehide", () => {
    sessionStorage.setItem(key, JSON.stringify({ opened: folds.map(isOpen), top: scrollY }));
  });
  addEventListener("hashchange", () => {
    if (folds.some((fold) => !isOpen(fold) && fold.contains(target()))) reveal();
  });

  const [{ type }] = performance.getEntriesByType("navigation");
  const left = type !== "navigate" && JSON.parse(sessionStorage.getItem(key));
  if (left) folds.filter((_, i) => left.opened[i]).forEach(open);
  else reveal();

  // Typesetting moves everything. A reader who has begun to scroll meanwhile is left alone.
  let moved = false;
  for (const act of ["wheel", "touchmove", "keydown", "pointerdown"])
    addEventListener(act, () => (moved = true), { once: true, passive: true });
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  if (!moved && left) scrollTo({ top: left.top, behavior: "instant" });
  else if (!moved) reveal();

  // The words of a search are marked in the passage that it found, by Sphinx's function.
  const words = new URLSearchParams(location.search).get("mark")?.toLowerCase().split(/[\s–-]+/);
  for (const word of words?.filter(({ length }) => length > 2) ?? [])
    if (target()) _highlightText(target(), word, "highlighted");
});
