// Sends a paste or a file to the kernel, in the chunks that it asks for, and saves files from it.

const FORM = `
<div data-way="Paste">
  <textarea rows="5" wrap="off" spellcheck="false" aria-label="A table or a matrix"
    placeholder="Paste a table from a spreadsheet, or a matrix:&#10;   A  B  C&#10;A  0&#10;B  2  0&#10;C  6  5  0"></textarea>
  <button type="button" class="ds-primary" data-action="use">Use these numbers</button>
</div>
<div data-way="Upload">
  <button type="button" class="ds-primary" data-action="choose">Choose a file</button>
  <span class="ds-aside">or drop one here: CSV, TSV, a workbook or a matrix as text</span>
  <input type="file" hidden>
</div>
<progress hidden aria-label="Upload"></progress>`;

// Once for the widget, however many views it has.
function initialize({ model }) {
  model.on("msg:custom", ({ save }, buffers) => {
    if (!save) return;
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: save }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

function render({ model, el }) {
  el.innerHTML = FORM;
  const [text, chooser, bar] = ["textarea", "input", "progress"].map((name) => el.querySelector(name));
  const zone = chooser.parentElement;
  let upload = null;

  function start(file, isText) {
    if (!file) return;
    upload = { file, about: { id: Math.random(), name: file.name, size: file.size, isText } };
    Object.assign(bar, { hidden: false, max: file.size, value: 0 });
    model.send(upload.about);
  }

  model.on("msg:custom", async ({ id, wanted }) => {
    if (!upload || id !== upload.about.id) return;
    const { file, about } = upload;
    const chunk = wanted && (await file.slice(...wanted).arrayBuffer().catch(() => null));
    if (about !== upload.about) return; // another file was chosen meanwhile
    bar.hidden = !chunk;
    if (!chunk) return;
    if (wanted[1] < file.size) bar.value = wanted[1];
    else bar.removeAttribute("value"); // the kernel is reading it
    model.send(about, undefined, [chunk]);
  });

  el.querySelector("[data-action=use]").onclick = () => start(new File([text.value], "Pasted text"), true);
  el.querySelector("[data-action=choose]").onclick = () => chooser.click();
  chooser.onchange = () => {
    start(chooser.files[0], false);
    chooser.value = ""; // or choosing the same file again would go unnoticed
  };
  zone.ondragover = (event) => (event.preventDefault(), event.stopPropagation());
  zone.ondrop = (event) => (zone.ondragover(event), start(event.dataTransfer.files[0], false));

  function show() {
    for (const part of el.querySelectorAll("[data-way]")) part.hidden = part.dataset.way !== model.get("way");
  }
  model.on("change:way", show);
  show();
}

export default { initialize, render };
