// What the theme leaves undone.
(() => {
  // Paper is white, whatever the screen is, and nothing on it can be unfolded.
  const page = document.documentElement.dataset;
  let onScreen;
  let unfolded = [];
  addEventListener("beforeprint", () => {
    onScreen ??= page.theme;
    page.theme = "light";
    unfolded.push(...document.querySelectorAll("article details:not([open])"));
    for (const fold of unfolded) fold.open = true;
  });
  addEventListener("afterprint", () => {
    page.theme = onScreen ?? page.theme;
    for (const fold of unfolded) fold.open = false;
    [onScreen, unfolded] = [undefined, []];
  });

  // A finger cannot point. In the diagram of results, a first tap lights a result's arrows.
  addEventListener("pointerdown", ({ pointerType, target }) => {
    const link = target.closest(".result-diagram a");
    if (!link || pointerType !== "touch") return;
    const lit = link === document.activeElement;
    link.onclick = (event) => {
      link.onclick = null;
      if (!lit) event.preventDefault();
      link.focus();
    };
  });

  // A phone's drawer of contents closes once a section has been chosen.
  addEventListener("click", ({ target }) => {
    target.closest("dialog a[href^='#']")?.closest("dialog").close();
  });
})();
