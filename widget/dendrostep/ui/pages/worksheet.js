// A worksheet's work: which recorded outcomes the student has met, and their tally. It follows player.js.
//
// Stored in localStorage, as JSON under `dendrostep-worksheet:` and the first problem's fingerprint:
// `version`, the fingerprint of the `problem` on show, its `entries`, the entries on the `given` first problem
// while another is on show, and how many further problems have been `taken`. Entries are those of work.py.

const VERSION = 1;
let kept, work, known = null, unconfirmed = null, trouble = "";

const storageKey = () => `dendrostep-worksheet:${recording.problems[0][0]}`;
const isOnGiven = () => kept.problem === recording.problems[0][0];
const blanks = () => (find("cells") ?? []).filter((cell) => work.typed.get(cell) !== true);
const cellAsked = () => (blanks().includes(work.cell) ? work.cell : blanks()[0]);
const task = () => `${find("task")} ${cellAsked()?.column}`;
const hintsTaken = () => work.hints.filter((each) => each === task()).length;

// Work is its entries, entered again. One that this page does not know is passed over.
function begin(problem, entries = [], more = {}) {
  kept = { ...kept, ...more, problem, entries: [] };
  work = { reply: [], typed: new Map(), cell: null, solved: [], missed: [], hints: [], slips: [] };
  view = new Map(recording.problems).get(problem);
  entries.forEach(enter);
  if (kept.entries.length && find("hints")) (view = find("question")), (work.reply = [recording.words.leftOff]);
}

function enter(entry) {
  const [kind, row, text] = entry, cell = blanks().find((blank) => blank.row === row);
  if (kind === "hint" && find("hints") && hintsTaken() < find("hints").length) work.hints.push(task()), kept.entries.push(entry);
  else if (kind === "cell" && cell) type(cell, text.trim());
  else meet(Object.values(recording.views[find("question")]).find((outcome) => `${outcome?.entry}` === `${entry}`));
}

function meet(outcome) {
  if (!outcome) return;
  if (!outcome.reply) return void (work.reply = [recording.words.tie]);
  if (outcome.entry) tally(outcome.entry, outcome.slip);
  [view, work.reply] = [outcome.view, outcome.reply];
}

function tally(entry, slip) {
  kept.entries.push(entry);
  (slip ? work.missed : work.solved).push(task());
  if (slip) work.slips.push(slip);
}

function type(cell, text) {
  const value = numberIn(text), entry = ["cell", cell.row, text];
  work.typed.set((work.cell = cell), text);
  if (Number.isNaN(value)) {
    kept.entries.push(entry);
    return void (work.reply = text ? [recording.words.notANumber.replace("…", () => text), "wrong"] : []);
  }
  const slip = inRange(cell.slips, value);
  tally(entry, slip);
  work.reply = slip ? [slip[2], "wrong"] : cell.reply;
  if (!slip) work.typed.set(cell, true);
  if (!blanks().length) view = find("done");
}

// As grading.read_number, whose pattern this is.
function numberIn(text) {
  const parts = new RegExp(`^(?:${recording.number})$`).exec(text.split(/[=≈]/).at(-1).trim().replaceAll(",", "."))?.groups;
  const value = parts && ((parts.square ? Math.sqrt(parts.square) : parts.top) * (parts.minus ? -1 : 1)) / (parts.bottom ?? 1);
  return Number.isFinite(value) ? value : NaN;
}

// As problems/worksheet/summary.py.
function summary() {
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const unaided = work.solved.filter((each) => ![...work.missed, ...work.hints].includes(each)).length;
  const whole = `Finished: ${unaided} of ${counted(work.solved.length, "answer")} right at once and unaided.`;
  const kinds = [...new Set(work.slips.map((slip) => slip[1]))].map((title) => work.slips.filter((slip) => slip[1] === title));
  const lines = kinds.sort((a, b) => b.length - a.length).map((slips) => {
    const steps = [...new Set(slips.map(([step]) => `${step}`))], [, title, message] = slips.at(-1);
    if (steps.length > 6) steps.push(`${steps.splice(5).length} more`);
    const times = ["", "twice, "][slips.length - 1] ?? `${slips.length} times, `;
    return `${title} (${times}in step${steps.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(steps)}): “${message}”`;
  });
  const hints = work.hints.length ? ` You took ${counted(work.hints.length, "hint")}.` : "";
  return [whole + hints + (lines.length ? "" : " No mistakes."), lines.join("\n")];
}

// Whether another tab has changed the work. A later version's is left as it is.
function catchUp() {
  try {
    const stored = localStorage.getItem(storageKey());
    if (stored === known) return false;
    const { version, problem, entries, given, taken } = JSON.parse((known = stored));
    if (version > VERSION) return void (trouble = recording.words.notKept);
    const isHere = new Map(recording.problems).has(problem);
    begin(isHere ? problem : recording.problems[0][0], isHere ? entries : given, { given, taken });
    return true;
  } catch {
    return false; // there is no storage, or nothing in it that can be read
  }
}

function store() {
  try {
    const text = JSON.stringify(kept);
    if (!trouble && text !== known) localStorage.setItem(storageKey(), text), (known = text);
  } catch {
    trouble = recording.words.notKept;
  }
}

const LEAVING = {
  again: () => begin(kept.problem),
  given: () => begin(recording.problems[0][0], kept.given),
  another() {
    const [problem] = recording.problems[1 + (kept.taken % (recording.problems.length - 1))];
    begin(problem, [], { given: isOnGiven() ? kept.entries : kept.given, taken: kept.taken + 1 });
  },
};

follow = (action, args) => {
  const asked = unconfirmed, leave = LEAVING[action === "onward" ? "another" : action];
  const clears = work.solved.length && (action === "again" || (find("hints") && !isOnGiven()));
  unconfirmed = null;
  if (catchUp()) work.reply = [recording.words.elsewhere];
  else if (leave) clears ? (unconfirmed = leave) : leave();
  else if (action === "clear") asked?.();
  else if (action === "hint") enter(["hint"]);
  else if (action === "type") enter(["cell", blanks().find((cell) => cell.column === args[1])?.row, args[2]]);
  else meet(find(`${action.replace("point", "pick")} ${args}`.trim()));
  store();
};

amend = ({ footer, matrix }) => {
  const write = (name, text) => footer.querySelector(`.dendrostep-${name}`).replaceChildren(text ?? "");
  if (unconfirmed) return void (footer.innerHTML = htmlOf(find(".asking"))), amendRow(matrix);
  write("reply", work.reply[0]);
  footer.querySelector(".dendrostep-reply").classList.replace("dendrostep-plain", `dendrostep-${work.reply[1] ?? "plain"}`);
  write("trouble", trouble);
  if (!find("hints")) return summary().forEach((text, line) => write(line ? "summary" : "prompt", text));
  write("hint-text", (cellAsked()?.hints ?? find("hints"))[hintsTaken() - 1]);
  write("hint", recording.words.hintButtons[hintsTaken()]);
  amendRow(matrix);
};

function amendRow(matrix) {
  const filled = find("cells") && element("div", { innerHTML: htmlOf(find(".filled")) });
  for (const cell of find("cells") ?? []) {
    const input = matrix.querySelector(`input[data-args$=",${cell.column}]"]`), typed = work.typed.get(cell);
    if (typed === true) input.parentElement.replaceWith(filled.querySelector(`[data-args="${input.dataset.args}"]`));
    else if (typed) Object.assign(input, { defaultValue: typed, ariaInvalid: true }).parentElement.classList.add("ds-wrong");
    const sources = cell === cellAsked() && hintsTaken() ? find("pair") : [];
    for (const row of sources) matrix.querySelector(`[data-args="[${row},${cell.column}]"]`).classList.add("ds-source");
  }
}

loaded.then(() => {
  begin(recording.problems[0][0], [], { version: VERSION, given: [], taken: 0 });
  catchUp();
  show();
  addEventListener("storage", () => catchUp() && show());
});
