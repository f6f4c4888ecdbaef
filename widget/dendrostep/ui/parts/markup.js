// Shows HTML that Python wrote, and reports what the viewer does to it. markup.py lists the
// attributes that ask for each report. New HTML is patched in, so focus and typing survive.

const CLICK_SLACK = 4; // a drag of fewer pixels is a click
const MOST_SLIDING_ROWS = 12;
const STOPS = "[data-action=pick], input";
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99] };

const argsOf = (element) => JSON.parse(element.dataset.args ?? "[]");
const isTyped = (element) => element.matches("input[type=text]");

const entryOf = (input) => input.dataset.args + input.defaultValue;

const KEYS = { TR: "data-node", TD: "data-args", TH: "data-args" };
const keyOf = (node) => (node.nodeName in KEYS ? node.getAttribute(KEYS[node.nodeName]) : null);

// Rows and cells are matched by their nodes, so that a merge restyles only those that it changes.
function patch(parent, fresh) {
  const nodes = [...fresh.childNodes], keys = nodes.map(keyOf), present = new Set();
  for (const old of [...parent.childNodes]) {
    const key = keyOf(old);
    if (key && !keys.includes(key)) old.remove();
    else present.add(key);
  }
  let old = parent.firstChild;
  nodes.forEach((node, place) => {
    if (!old || (!present.has(keys[place]) && keyOf(old))) return void parent.insertBefore(node, old);
    const next = old.nextSibling;
    if (!old.isEqualNode(node)) {
      if (old.nodeName !== node.nodeName || old.dataset?.action !== node.dataset?.action) old.replaceWith(node);
      else if (old.attributes) patchElement(old, node);
      else old.nodeValue = node.nodeValue;
    }
    old = next;
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function patchElement(old, node) {
  const differs = (name) => old.getAttribute(name) !== node.getAttribute(name);
  if (isTyped(old) && ["value", "data-args"].some(differs)) old.value = node.value;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of node.getAttributeNames()) if (differs(name)) old.setAttribute(name, node.getAttribute(name));
  patch(old, node);
}

// Each row's place and numbers, if the new HTML joins two of them and motion is welcome.
function rowsBeforeMerge(el, fresh) {
  const parts = JSON.parse(fresh.querySelector("[data-parts]")?.dataset.parts ?? "null");
  const isShown = (node) => el.querySelector(`tr[data-node="${node}"]`);
  if (!parts?.every(isShown) || matchMedia("(prefers-reduced-motion: reduce)").matches) return null;
  const cellsOf = (row) => (parts.includes(+row.dataset.node) ? [...row.cells].slice(1) : []);
  const texts = (row) => new Map(cellsOf(row).map((cell) => [argsOf(cell)[1], cell.textContent]));
  const rows = [...el.querySelectorAll("tr[data-node]")];
  return new Map(rows.map((row) => [+row.dataset.node, { place: row.rowIndex, texts: texts(row) }]));
}

// The table is final already, and table.css moves things into place. The old cells are pseudo-elements,
// and the next patch removes these attributes, so there is nothing to clear up.
function slideRows(el, before, beat) {
  // In a large table only two plain bands move, which belong to the new row's outline.
  const isSmall = before.size <= MOST_SLIDING_ROWS;
  for (const row of el.querySelectorAll("tr[data-node]")) {
    const from = (node) => `${(before.get(node).place - row.rowIndex) * 100}%`;
    const old = before.get(+row.dataset.node);
    if (isSmall && old && old.place !== row.rowIndex) {
      row.dataset.beat = beat;
      row.style.setProperty("--ds-from", from(+row.dataset.node));
    }
    JSON.parse(row.dataset.parts ?? "[]").forEach((part, side) => {
      for (const cell of isSmall ? row.querySelectorAll("td") : el.querySelectorAll(".ds-blocks span")) {
        cell.dataset[side ? "below" : "above"] = before.get(part).texts.get(argsOf(cell)[1]) ?? "";
        cell.dataset.beat = beat;
        cell.style.setProperty(side ? "--ds-below" : "--ds-above", from(part));
      }
    });
  }
}

// For each action that was foreseen, the forecast's number and a function that shows its outcome.
async function readForecasts({ number, actions = {} }, manager) {
  const read = async ([id, state]) => {
    const part = await manager.get_model(id);
    return [part, await part.constructor._deserialize_state(state, manager)];
  };
  const forecasts = {};
  for (const [action, states] of Object.entries(actions)) {
    const parts = await Promise.all(Object.entries(states).map(read));
    forecasts[action] = { number, show: () => parts.forEach(([part, state]) => part.set_state(state)) };
  }
  return forecasts;
}

function render({ model, el }) {
  let isAwaited = false, waiting = null, timer = null, press = null, place = [1, 1], beat = 0, forecasts = {};
  el.classList.add("tex2jax_ignore", "mathjax_ignore");

  function send(action, args) {
    if (waiting) model.send(waiting);
    waiting = null;
    const forecast = forecasts[action];
    forecasts = {};
    model.send({ action, args, forecast: forecast?.number });
    forecast?.show();
  }

  async function foresee() {
    const sent = model.get("forecasts"), unused = (forecasts = {});
    Object.assign(unused, await readForecasts(sent, model.widget_manager));
  }

  // A drag outruns the kernel, so only its latest position waits for the kernel's answer.
  function sendLatest(action, args) {
    if (isAwaited && waiting && waiting.action !== action) model.send(waiting);
    waiting = { action, args, answer: true };
    forecasts = {};
    if (!isAwaited) answered();
  }

  function answered() {
    isAwaited = Boolean(waiting);
    if (waiting) model.send(waiting);
    else showValues();
    waiting = null;
  }

  function showValues() {
    for (const control of el.querySelectorAll("[data-value]")) control.value = control.dataset.value;
  }

  function stopAt(row, column) {
    const rows = el.querySelector("[role=grid]")?.rows;
    const within = (list, index) => list[Math.max(0, Math.min(index, list.length - 1))];
    const cell = rows && within(within(rows, row).cells, column);
    return cell?.matches(STOPS) ? cell : cell?.querySelector(STOPS);
  }

  // A grid is one stop for Tab, at the cell that was last in focus.
  function follow(focused) {
    const cell = el.contains(focused) && focused.closest("[role=grid] :is(td, th)");
    if (cell) place = [cell.parentElement.rowIndex, cell.cellIndex];
    const stop = stopAt(...place);
    for (const old of el.querySelectorAll("[role=grid] [tabindex='0']")) if (old !== stop) old.tabIndex = -1;
    if (stop && !isTyped(stop) && stop.tabIndex) stop.tabIndex = 0;
  }

  const wrongEntries = () => [...el.querySelectorAll("[aria-invalid=true]")];

  function show() {
    const template = document.createElement("template");
    template.innerHTML = model.get("html");
    const hadFocus = el.contains(document.activeElement), hadInputs = el.querySelector("td input");
    const before = rowsBeforeMerge(el, template.content), wrongBefore = wrongEntries().map(entryOf);
    patch(el, template.content);
    if (!isAwaited) showValues();
    follow(document.activeElement);
    const input = el.querySelector("td input");
    if (hadFocus && (!el.contains(document.activeElement) || (input && !hadInputs))) {
      (input ?? stopAt(...place) ?? el.querySelector("button"))?.focus({ preventScroll: true });
    }
    // Enter has moved on from an entry by the time that it is found wrong.
    const wrong = wrongEntries().find((entry) => !wrongBefore.includes(entryOf(entry)));
    if (wrong && hadFocus && document.activeElement.value === "") (wrong.focus(), wrong.select());
    if (before) slideRows(el, before, (beat = 1 - beat));
    clearTimeout(timer);
    const later = el.querySelector("[data-after]");
    if (later) timer = setTimeout(() => send(later.dataset.action, argsOf(later)), later.dataset.after);
  }

  function spot(event) {
    const box = press.surface.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
  }

  const on = (type, listener) => el.addEventListener(type, listener);
  on("pointerdown", (event) => {
    const surface = event.target.closest("[data-surface]");
    // A finger cannot hover, so its first tap on a cell with no number only shows the number.
    const isPeek = event.pointerType === "touch" && event.target.matches("[data-peek]:not(:focus)");
    press = { surface, isPeek, x: event.clientX, y: event.clientY, isDrag: false };
    if (surface && event.button === 0 && surface.matches("[data-drags]")) {
      press.from = spot(event);
      surface.setPointerCapture(event.pointerId);
    }
  });
  on("pointermove", (event) => {
    if (!press?.from) return;
    press.isDrag ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > CLICK_SLACK;
    press.last = spot(event);
    if (press.isDrag) sendLatest("drag", [...press.from, ...press.last, false]);
  });
  on("lostpointercapture", (event) => {
    if (!press?.from || event.target !== press.surface) return;
    if (press.isDrag) send("drag", [...press.from, ...press.last, true]);
    press.from = null;
  });
  on("click", (event) => {
    const target = event.target.closest("[data-surface], [data-action]:not(input, select)");
    const { isDrag, isPeek } = (event.detail && press) || {};
    // The second half of a double click would be a second guess. Buttons count every click.
    if (!target || isDrag || isPeek || (event.detail > 1 && !target.matches("button"))) return;
    if (!target.dataset.surface) return send(target.dataset.action, argsOf(target));
    press = { surface: target };
    send(target.dataset.surface, spot(event));
  });
  on("input", ({ target }) => target.matches("[type=range]") && sendLatest(target.dataset.action, [+target.value]));
  on("change", ({ target }) => {
    if (target.matches("select")) sendLatest(target.dataset.action, [target.value]);
    else if (isTyped(target)) send(target.dataset.action, [...argsOf(target), target.value]);
  });
  on("focusin", ({ target }) => follow(target));
  on("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key === "Enter")) return;
    const isEnter = key === "Enter" || key === " ";
    if (target.dataset.keys) {
      const name = isEnter ? "Enter" : key;
      if (!target.dataset.keys.split(" ").some((start) => name.startsWith(start))) return;
      if (!(isEnter && event.repeat)) send("key", [(event.shiftKey ? "Shift+" : "") + name, ...argsOf(target)]);
    } else if (!target.closest("[role=grid]")) {
      return;
    } else if (isTyped(target) && key === "Enter") {
      const inputs = [...el.querySelectorAll("td input")];
      if (inputs.length === 1) return; // the browser reports the change itself
      inputs[(inputs.indexOf(target) + 1) % inputs.length].focus();
    } else if (STEPS[key] && !(isTyped(target) && STEPS[key][1])) {
      stopAt(place[0] + STEPS[key][0], place[1] + STEPS[key][1])?.focus();
    } else if (isEnter && !isTyped(target)) {
      if (!event.repeat) target.click();
    } else {
      return;
    }
    event.preventDefault();
  });

  model.on("change:html", show);
  model.on("change:forecasts", foresee);
  model.on("msg:custom", answered);
  show();
  return () => clearTimeout(timer);
}

export default { render };
