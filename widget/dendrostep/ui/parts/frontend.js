// Looks after the box that it is placed in: its styles, its size, its keys and its markup.
// It runs as one module with patch.js and markup.js.

const STILL_DENSITY = 1.5; // a saved picture's pixels for each one on screen
const BROWSER_BARS = 90; // the usual height of a browser's tabs and address bar

// Escape, running a cell and saving stay Jupyter's. Every other key belongs to the widget.
function isJupyters({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === "Enter") return shiftKey || ctrlKey || metaKey || altKey;
  return key === "Escape" || ((ctrlKey || metaKey) && key.toLowerCase() === "s");
}

function guardKeys(root, signal) {
  // JupyterLab looks for this attribute on the focused element itself, so it is set just in time.
  const flag = (event) => {
    if (root.contains(event.target)) event.target.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters(event));
  };
  window.addEventListener("keydown", flag, { capture: true, signal });
  const keep = (event) => {
    if (!isJupyters(event)) event.stopPropagation(); // the classic Notebook listens on the document
    if (event.key === "Escape") root.closest(".jp-Cell, .cell")?.focus({ preventScroll: true });
  };
  root.addEventListener("keydown", keep, { signal });
}

// At the foot of a page, a narration that grew shorter would scroll the panels from under the finger.
function holdFooters(root, isHeld) {
  for (const footer of root.querySelectorAll(".dendrostep-footer")) footer.style.minHeight = isHeld ? `${footer.offsetHeight}px` : "";
}

function addStyles(css) {
  // Once for all widgets, since each new sheet restyles the whole page.
  if ([...document.querySelectorAll("style.dendrostep-sheet")].some((sheet) => sheet.textContent === css)) return;
  document.head.append(Object.assign(document.createElement("style"), { className: "dendrostep-sheet", textContent: css }));
}

// The layout must not follow a phone's address bar, which innerHeight does, nor the height of a
// frame that grows with what it holds, as in Colab and VS Code.
function windowHeight() {
  const isFramed = window !== window.top && window.outerHeight > 0;
  return isFramed ? window.outerHeight - BROWSER_BARS : document.documentElement.clientHeight;
}

function render({ model, el }) {
  addStyles(model.get("sheet"));
  const stop = new AbortController();
  let root = null, timer = null, changes = null;
  const zoom = () => root?.style.setProperty("--ds-zoom", model.get("zoom"));

  function measure() {
    const size = [Math.floor(el.getBoundingClientRect().width), windowHeight()];
    if (size[0] === 0 || String(size) === String(model.get("size"))) return;
    holdFooters(root, false);
    model.send({ size });
  }

  function start() {
    root = el.parentElement;
    if (!root) return;
    guardKeys(root, stop.signal);
    root.addEventListener("pointerdown", () => holdFooters(root, true), { signal: stop.signal });
    const bind = () => bindMarkups(root, model.widget_manager, stop.signal);
    changes = new MutationObserver(bind);
    changes.observe(root, { subtree: true, childList: true, attributeFilter: ["class"] });
    bind();
    zoom();
  }

  function resized() {
    if (!root) start();
    clearTimeout(timer);
    timer = timer ? setTimeout(measure, 80) : (measure(), -1);
  }

  start();
  const sizes = new ResizeObserver(resized);
  sizes.observe(el);
  window.addEventListener("resize", resized, { signal: stop.signal });
  model.on("change:zoom", zoom);
  return () => {
    clearTimeout(timer);
    stop.abort();
    sizes.disconnect();
    changes?.disconnect();
  };
}

// Makes the PNG of a still, as display.py asks. Only Jupyter's outputs can hide one behind a live widget.
function initialize({ model }) {
  model.on("msg:custom", async ({ source, ...request }) => {
    if (!document.querySelector(".jp-Notebook, #notebook-container")) return;
    const image = Object.assign(new Image(), { src: source });
    await new Promise((loaded) => (image.onload = loaded));
    const [width, height] = [image.width, image.height].map((length) => Math.round(length * STILL_DENSITY));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    model.send({ ...request, png: canvas.toDataURL().split(",")[1] });
  });
}

export default { initialize, render };
