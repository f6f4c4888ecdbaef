// Patches new HTML into old, so that focus and typing survive, and animates a merge of two rows.

const MOST_SLIDING_ROWS = 12;
const argsOf = (element) => JSON.parse(element.dataset.args ?? "[]");
const isTyped = (element) => element.matches("input[type=text]");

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
  const hasNewCue = differs("data-cue");
  if (isTyped(old) && ["value", "data-args"].some(differs)) old.value = node.value;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of node.getAttributeNames()) if (differs(name)) old.setAttribute(name, node.getAttribute(name));
  patch(old, node);
  if (hasNewCue) old.reset(); // the panel switch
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
