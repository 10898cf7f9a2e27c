// Pointing at a reference to a box or an equation, focusing it or tapping it shows that thing
// in place.
(() => {
  const TARGET = /^#(def|lem|prop|thm|cor|equation)-/;
  const DELAY = 200; // in ms: time to pass over a link, or to reach its preview
  const pages = new Map();
  const preview = Object.assign(document.createElement("aside"), { id: "preview", hidden: true });
  preview.role = "tooltip";
  let current, timer, touching;

  // Fetched even if it is this page, where MathJax has already replaced the TeX.
  function pageOf({ pathname }) {
    if (!pages.has(pathname)) {
      const parse = (html) => new DOMParser().parseFromString(html, "text/html");
      pages.set(pathname, fetch(pathname).then((response) => response.text()).then(parse));
    }
    return pages.get(pathname);
  }

  async function copyOfTarget(link) {
    const copy = (await pageOf(link)).getElementById(link.hash.slice(1)).cloneNode(true);
    for (const form of copy.querySelectorAll(".form.spare")) form.remove();
    for (const part of [copy, ...copy.querySelectorAll("[id]")]) part.removeAttribute("id");
    for (const inner of copy.querySelectorAll("a[href]")) {
      inner.href = new URL(inner.getAttribute("href"), link.href);
      inner.tabIndex = -1;
    }
    return copy;
  }

  function placeBeside(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const [above, below] = [top, innerHeight - bottom];
    const room = document.documentElement.clientWidth - preview.offsetWidth - 8;
    preview.style.maxHeight = `${Math.max(above, below) - 16}px`;
    preview.style.left = `${Math.max(8, Math.min(left, room))}px`;
    preview.style.top = `${below >= above ? bottom + 4 : top - preview.offsetHeight - 4}px`;
  }

  async function show(link, tapped = false) {
    hide();
    current = link;
    const copy = await copyOfTarget(link).catch(() => void pages.delete(link.pathname));
    await MathJax.startup.promise;
    if (current !== link) return;
    if (!copy) return tapped ? location.assign(link.href) : hide();
    const onward = Object.assign(document.createElement("a"), { href: link.href, text: "Go there" });
    onward.addEventListener("click", hide);
    MathJax.typesetClear([preview]);
    preview.replaceChildren(copy, ...(tapped ? [onward] : []));
    preview.hidden = false;
    link.setAttribute("aria-describedby", preview.id);
    await MathJax.typesetPromise([preview]);
    placeBeside(link);
  }

  function hide() {
    clearTimeout(timer);
    current?.removeAttribute("aria-describedby");
    current = null;
    preview.hidden = true;
  }

  function soon(action) {
    clearTimeout(timer);
    timer = setTimeout(action, DELAY);
  }

  const unlessTouched = (action) => (event) => event.pointerType === "touch" || action();

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article"); // the search page has none
    if (!article || location.protocol === "file:") return; // a file may not fetch another
    article.append(preview);
    for (const link of article.querySelectorAll("a.reference.internal")) {
      if (!TARGET.test(link.hash)) continue;
      link.addEventListener("pointerenter", unlessTouched(() => soon(() => show(link))));
      link.addEventListener("pointerleave", unlessTouched(() => soon(hide)));
      link.addEventListener("focus", () => touching || soon(() => show(link)));
      link.addEventListener("blur", () => touching || preview.matches(":hover") || hide());
      link.addEventListener("click", (event) => {
        if (!touching || current === link) return hide(); // and the link is followed
        event.preventDefault();
        show(link, true);
      });
    }
    preview.addEventListener("pointerenter", () => clearTimeout(timer));
    preview.addEventListener("pointerleave", unlessTouched(() => soon(hide)));
    addEventListener("pointerdown", ({ pointerType, target }) => {
      touching = pointerType === "touch";
      if (touching && !preview.contains(target) && !current?.contains(target)) hide();
    });
    addEventListener("keydown", ({ key }) => {
      touching = false;
      if (key === "Escape") hide();
    });
    addEventListener("scroll", () => current && placeBeside(current));
  });
})();
