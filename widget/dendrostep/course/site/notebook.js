// Added to JupyterLite's notebook page. It runs the notebook up to the exercise that was asked for,
// says what is happening meanwhile, and saves the student's work as they type.
const SAVE_AFTER_MS = 700;
const name = (new URLSearchParams(location.search).get("path") ?? "").replace(/\.ipynb$/, "");
const isPlayground = name === "playground";
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const status = element("span", { role: "status" });
const download = element("button", { textContent: "Download", disabled: true });
const bar = element("footer", { id: "dendrostep-bar" });
const files = element("a", { href: "../tree/index.html", target: "files", textContent: "Files" });
bar.append(status, files, download);
document.body.append(bar);
document.documentElement.classList.toggle("dendrostep-app", isPlayground);

let doing = "Opening the notebook", fetching = "";
let resting = isPlayground ? "" : "Ready. Run a cell with ▶ or Shift+Enter.";
const tell = () => {
  status.textContent = fetching || doing ? `${fetching || doing}…` : resting;
  bar.classList.toggle("busy", Boolean(fetching || doing));
};
tell();

let panel;
while (!(panel = window.jupyterapp?.shell.currentWidget)?.sessionContext) await sleep(100);
const { context, sessionContext, content: notebook } = panel;
await context.ready;
new BroadcastChannel("dendrostep").onmessage = ({ data }) => {
  if (sessionContext.kernelDisplayStatus === "idle" && !doing) return; // it is another tab's kernel
  if (data instanceof Error) [fetching, doing, resting] = ["", "", data.message];
  else fetching = data;
  tell();
};
sessionContext.statusChanged.connect((_, state) => {
  if (state === "idle") tell((fetching = ""));
});

// A notebook is kept only once it is edited, so an untouched one follows the published site.
const sources = () => JSON.stringify(notebook.widgets.map((cell) => cell.model.sharedModel.source));
const opened = sources();
let isEdited = false, timer;
const save = async () => {
  timer = clearTimeout(timer);
  isEdited ||= !isPlayground && sources() !== opened;
  if (!isEdited) return void (context.model.dirty = false);
  resting = await context.save().then(() => "Saved in this browser.", () => "Not saved. Download your work.");
  tell();
};
context.model.contentChanged.connect(() => (timer ??= setTimeout(save, SAVE_AFTER_MS)));
document.addEventListener("visibilitychange", () => timer && save());
download.disabled = false;
download.onclick = () => {
  const href = URL.createObjectURL(new Blob([JSON.stringify(context.model.toJSON(), null, 1)]));
  element("a", { href, download: context.path.split("/").pop() }).click();
};

const hasRun = new WeakSet();
async function runToExercise() {
  const target = notebook.widgets.find((cell) => location.hash === `#cell-id=${cell.model.id}`);
  const above = target ? notebook.widgets.slice(0, notebook.widgets.indexOf(target)) : notebook.widgets;
  const cells = above.filter((cell) => cell.model.type === "code" && !hasRun.has(cell));
  const show = () => notebook.activeCell === target && target.node.scrollIntoView({ block: "center" });
  if (target) show((notebook.activeCellIndex = above.length));
  tell((doing = "Starting Python"));
  await sessionContext.ready;
  await sessionContext.session.kernel.info;
  for (const [count, cell] of cells.entries()) {
    tell((doing = isPlayground ? "Loading the playground" : `Running cell ${count + 1} of ${cells.length}`));
    hasRun.add(cell);
    await cell.constructor.execute(cell, sessionContext);
    show();
  }
}
// Restarting the kernel cancels the run, which is how a student gets out of an endless loop.
const run = () => runToExercise().finally(() => tell((doing = fetching = "")));
addEventListener("hashchange", run);
run();
