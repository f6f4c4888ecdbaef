// Shows HTML that Python wrote, and reports what the viewer does to it. markup.py lists the
// attributes that ask for each report.

const CLICK_SLACK = { mouse: 4, pen: 6, touch: 10 }; // a drag of fewer pixels is a click
const STOPS = "[data-action=pick], input";
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99] };

const entryOf = (input) => input.dataset.args + input.defaultValue;

// Where the pointer is, as shares of the surface's width and height.
function spot(surface, event) {
  const box = surface.getBoundingClientRect();
  return [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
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

function bindMarkup(model, el, signal) {
  let isAwaited = false, waiting = null, timer = null, press = null, place = [1, 1], beat = 0, forecasts = {};
  const root = () => el.closest(".dendrostep-root") ?? el;
  const report = (message) => model.send(message, model.callbacks());

  function send(action, args) {
    if (waiting) report(waiting);
    waiting = null;
    const forecast = forecasts[action];
    forecasts = {};
    report({ action, args, forecast: forecast?.number });
    forecast?.show();
  }

  async function foresee() {
    const filling = (forecasts = {}); // a gesture during the wait replaces it, and so drops these
    Object.assign(filling, await readForecasts(model.get("forecasts"), model.widget_manager));
  }

  // A drag outruns the kernel, so only its latest position waits for the kernel's answer.
  function sendLatest(action, args) {
    if (isAwaited && waiting && waiting.action !== action) report(waiting);
    waiting = { action, args, answer: true };
    forecasts = {};
    if (!isAwaited) answered();
  }

  function answered() {
    isAwaited = Boolean(waiting);
    if (waiting) report(waiting);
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

  // To take the focus from a control that has gone.
  function nearestButton() {
    const buttons = [el.querySelector("button"), ...root().querySelectorAll(".dendrostep-next"), ...root().querySelectorAll("button")];
    return buttons.find((button) => button?.offsetParent);
  }

  const wrongEntries = () => [...el.querySelectorAll("[aria-invalid=true]")];

  function show() {
    const template = document.createElement("template");
    template.innerHTML = model.get("html");
    const hadFocus = el.contains(document.activeElement), hadNoInputs = el.firstChild && !el.querySelector("td input");
    const before = rowsBeforeMerge(el, template.content), wrongBefore = wrongEntries().map(entryOf);
    patch(el, template.content);
    if (!isAwaited) showValues();
    follow(document.activeElement);
    const input = el.querySelector("td input");
    // A tab that hides the panel in focus leaves the focus on the cell or the page around the widget.
    const wantsTyping = input && hadNoInputs && (root().contains(document.activeElement) || document.activeElement.contains(el));
    if (wantsTyping || (hadFocus && !el.contains(document.activeElement))) {
      (input ?? stopAt(...place) ?? nearestButton())?.focus({ preventScroll: true });
    }
    // Enter has moved on from an entry by the time that it is found wrong.
    const wrong = wrongEntries().find((entry) => !wrongBefore.includes(entryOf(entry)));
    const isFree = document.activeElement === wrong || document.activeElement.value === "";
    if (wrong && hadFocus && isFree) (wrong.focus(), wrong.select());
    if (before) slideRows(el, before, (beat = 1 - beat));
    clearTimeout(timer);
    const later = el.querySelector("[data-after]");
    if (later) timer = setTimeout(() => send(later.dataset.action, argsOf(later)), later.dataset.after);
  }

  const on = (type, listener) => el.addEventListener(type, listener);
  const hasMoved = (event) => Math.hypot(event.clientX - press.x, event.clientY - press.y) > (CLICK_SLACK[event.pointerType] ?? 4);
  on("pointerdown", (event) => {
    const surface = event.target.closest("[data-surface]");
    press = { surface, x: event.clientX, y: event.clientY, isDrag: false, isInSamePlace: press && !hasMoved(event) };
    if (surface && event.button === 0 && surface.matches("[data-drags]")) {
      press.from = spot(surface, event);
      surface.setPointerCapture(event.pointerId);
    }
  });
  on("pointermove", (event) => {
    if (!press?.from) return;
    press.isDrag ||= hasMoved(event);
    press.last = spot(press.surface, event);
    if (press.isDrag) sendLatest("drag", [...press.from, ...press.last, false]);
  });
  // Despite touch-action, Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  on("touchmove", (event) => press?.from && event.preventDefault());
  on("lostpointercapture", (event) => {
    if (!press?.from || event.target !== press.surface) return;
    if (press.isDrag) send("drag", [...press.from, ...press.last, true]);
    press.from = null;
  });
  on("click", (event) => {
    const target = event.target.closest("[data-surface], [data-action]:not(input, select)");
    const isDrag = event.detail && press?.isDrag;
    // The second half of a double click would be a second guess. Quick taps on neighbours are no double click.
    const isRepeat = event.detail > 1 && press?.isInSamePlace && !target?.matches("button");
    if (!target || isDrag || isRepeat) return;
    if (target.dataset.surface) send(target.dataset.surface, spot(target, event));
    else send(target.dataset.action, argsOf(target));
  });
  on("input", ({ target }) => target.matches("[type=range]") && sendLatest(target.dataset.action, [+target.value]));
  on("change", ({ target }) => {
    const option = target.selectedOptions?.[0];
    if (option) sendLatest(target.dataset.action, option.dataset.args ? argsOf(option) : [option.value]);
    else if (isTyped(target)) send(target.dataset.action, [...argsOf(target), target.value]);
  });
  on("focusin", ({ target }) => {
    follow(target);
    if (!target.matches("[role=grid] :focus-visible")) return;
    // The reply to what is done in this cell should be in view as well.
    for (const part of [root().querySelector("[role=status]"), target]) part?.scrollIntoView({ block: "nearest" });
  });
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
      if (inputs.length === 1) return target.select(); // the browser reports the change itself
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

  const listeners = { "change:html": show, "change:forecasts": foresee, "msg:custom": answered };
  model.on(listeners);
  signal.addEventListener("abort", () => (clearTimeout(timer), model.off(listeners)));
  show();
}

// Each Markup's view is an empty element, with a class that names its model.
function bindMarkups(root, manager, signal) {
  for (const el of root.querySelectorAll(".dendrostep-markup:not([data-bound])")) {
    el.toggleAttribute("data-bound");
    manager.get_model(el.className.match(/ds-model-(\w+)/)[1]).then((model) => bindMarkup(model, el, signal));
  }
}
