// Stands in for the kernel: it looks each gesture up in the recording, which recording.py describes.
// It follows patch.js and markup.js, which show the HTML and report the gestures as in the widget.

const root = document.querySelector(".dendrostep-root"), isFramed = window !== window.top;
const CLICKER = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next", End: "last" };
const cursors = {}, shows = [];
let recording, view, note = "";

const loaded = new Promise((done) => addEventListener("DOMContentLoaded", done)).then(async () => {
  const letters = atob(document.getElementById("recording").textContent), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  recording = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  view = recording.start;
});

function find(key) {
  let held = recording.views[view];
  while (held && !(key in held)) held = recording.views[held.parent];
  return held?.[key];
}

const htmlOf = (part) => recording.parts[part].map((piece) => recording.pieces[piece]).join("");
const inRange = (ranges, value) => (ranges.findLast(([start]) => start <= value) ?? ranges[0])[1];
const sizeOf = (box) => ["--width", "--height"].map((side) => +box.style.getPropertyValue(side));
const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  return made.append(...children), made;
};

// A worksheet's script replaces these two.
let follow = (action, args) => go(find(`${action} ${args}`.trim()));
let amend = (parts) => {};

function go(next) {
  note = next == null ? recording.leftOut : "";
  view = next ?? view;
}

function act(box, action, args) {
  const name = box.dataset.part, targets = find(`targets ${name}`), [width, height] = sizeOf(box);
  if (action === "drag") return go(inRange(find("drag"), args[3] * height));
  if (action === "pick") return follow(action, [...new Set(args)]);
  if (action === "key") args[0] = args[0].replace("Shift+", "");
  if (action !== "click" && (action !== "key" || args.length > 1)) return follow(action, args);
  if (!targets) return go(null);
  if (action === "click") return follow("point", nearest(targets, args[0] * width, args[1] * height));
  if (args[0] === "Enter" && cursors[name]) return follow("point", cursors[name].nodes);
  if (!["Delete", "Backspace"].includes(args[0])) cursors[name] = walk(stopsOf(box), cursors[name], args[0]);
}

function nearest(targets, x, y) {
  const gap = ([, , left, top, right, bottom]) => Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
  return targets.filter((target) => gap(target) <= recording.reach).sort((a, b) => gap(a) - gap(b))[0]?.[0] ?? [];
}

// Where the arrow keys can go in a picture, in percent of its size.
function stopsOf(box) {
  const [width, height] = sizeOf(box), stops = new Map();
  for (const [nodes, name, left, top, right, bottom] of find(`targets ${box.dataset.part}`) ?? []) {
    const x = (50 * (left + right)) / width, y = (50 * (top + bottom)) / height;
    if (!stops.has(`${nodes}`)) stops.set(`${nodes}`, { nodes, name, x, y });
  }
  return stops;
}

function walk(stops, cursor, key) {
  const [first, second] = /Up|Down/.test(key) ? "yx" : "xy";
  const order = [...stops.values()].sort((a, b) => a[first] - b[first] || a[second] - b[second]);
  if (!cursor || key === "Home" || key === "End") return order.at(key === "End" || key === "ArrowUp" ? -1 : 0);
  const stride = (key.startsWith("Page") ? Math.max(Math.floor(order.length / 10), 1) : 1) * (/Left|Up/.test(key) ? -1 : 1);
  return order[Math.max(0, Math.min(order.indexOf(stops.get(`${cursor.nodes}`)) + stride, order.length - 1))];
}

function show() {
  const parts = {};
  for (const box of root.querySelectorAll("[data-part]")) {
    const name = box.dataset.part, part = (parts[name] = element("div", { innerHTML: htmlOf(find(`.${name}`)) }));
    const at = (cursors[name] &&= stopsOf(box).get(`${cursors[name].nodes}`));
    if (at) part.querySelector(".ds-cursor").append(element("span", { style: `left:${at.x}%;top:${at.y}%` }, element("strong", {}, at.name)));
  }
  amend(parts);
  if (note) parts.footer.querySelector("[role=status]").append(element("p", { className: "ds-note" }, note));
  for (const showPart of shows) showPart(parts);
}

// Each part gets a stand-in for its widget's model.
for (const box of root.querySelectorAll("[data-part]")) {
  const state = { html: box.innerHTML }, listeners = {};
  const send = async ({ action, args, answer }) => {
    await loaded;
    if (action !== "idle") act(box, action, args), show();
    if (answer) listeners["msg:custom"]();
  };
  const model = { get: (name) => state[name], on: (more) => Object.assign(listeners, more), callbacks() {}, send };
  bindMarkup(model, box, new AbortController().signal);
  shows.push((parts) => {
    const html = parts[box.dataset.part].innerHTML;
    if (html !== state.html) (state.html = html), listeners["change:html"]();
  });
}

// A presenter's clicker steps, unless the control in focus has its own use for the key.
addEventListener("keydown", (event) => {
  const button = root.querySelector(`[data-action=${CLICKER[event.key]}]`);
  if (!button || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!event.target.matches("input, select")) event.preventDefault(), button.click();
});

// The panels and the text grow to fill the window. A frame's own height follows the page's, so it cannot count.
function fit() {
  const [width, height] = sizeOf(root), { clientWidth, clientHeight } = document.documentElement;
  const across = clientWidth / width, down = (isFramed ? screen.availHeight - 130 : clientHeight) / (height + 150);
  const isTabbed = Math.min(across, down) < 0.75 && root.querySelector(".dendrostep-switch") !== null;
  root.classList.toggle("dendrostep-tabbed", isTabbed);
  root.classList.toggle("dendrostep-beside", isTabbed && down < 0.8 && clientWidth > 560);
  root.style.setProperty("--ds-fit", Math.max(0.75, isTabbed ? Math.min(down * 0.8, 1.5) : down));
  root.style.setProperty("--ds-zoom", Math.max(1, Math.min(across, down)));
}

document.querySelector(".ds-no-scripts").remove();
document.body.classList.toggle("embedded", isFramed);
addEventListener("resize", fit);
fit();
new ResizeObserver(() => parent.postMessage({ dendrostepHeight: document.body.offsetHeight }, "*")).observe(document.body);
