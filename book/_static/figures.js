// Interactive figures, drawn after the text. See add_plotly in tools/site/theme.py.
(() => {
  const library = new URL("plotly.min.js", document.currentScript.src);
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function draw(waiting) {
    const figure = waiting.closest("[role=figure]");
    waiting.replaceWith(create("script", { textContent: waiting.textContent }));
    if (figure.querySelector(".plotly-graph-div").layout.scene) {
      // Even with zooming off, a scene would swallow the wheel.
      figure.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true });
      // A scene takes every touch for itself, so it gets none until the reader asks.
      const choice = create("label", { className: "by-touch" });
      choice.append(create("input", { type: "checkbox" }), " Turn it by touch");
      figure.append(choice);
    }
  }

  addEventListener("load", () => {
    const onload = () => document.querySelectorAll("script[type='text/plotly']").forEach(draw);
    document.head.append(create("script", { src: library, onload }));
  });
})();
