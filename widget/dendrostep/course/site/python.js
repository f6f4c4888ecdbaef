// JupyterLite's kernel loads this in its worker, in place of Pyodide. It starts Pyodide with what
// every notebook needs, and fetches the rest when it is first imported, even deep inside a click.
const news = new BroadcastChannel("dendrostep"); // notebook.js shows what is said here
const SITE_PACKAGES = "/lib/python3.12/site-packages";
const FINDER = `
import importlib.machinery, sys

class Fetcher:
    def find_spec(self, name, path, target=None):
        if path is None and fetch_module(name):
            importlib.invalidate_caches()
            return importlib.machinery.PathFinder.find_spec(name)

sys.meta_path.append(Fetcher())
`;
const json = async (url) => (await fetch(url, { cache: "no-cache" })).json();

async function start(home) {
  news.postMessage("Fetching Python, which is slow only the first time");
  const plan = await json(`${home}packages/plan.json`);
  const indexURL = new URL(plan.pyodide, home).href;
  const first = fetch(home + plan.first).then((response) => response.arrayBuffer());
  importScripts(`${indexURL}pyodide.js`); // from here on, loadPyodide is Pyodide's own
  const env = { PYTHONSTARTUP: "/tmp/startup.py" };
  const pyodide = await self.loadPyodide({ indexURL, env, packages: plan.atStart });
  news.postMessage("");
  pyodide.unpackArchive(await first, "zip", { extractDir: SITE_PACKAGES });
  // Jedi would add seconds to every start, and IPython can complete names without it.
  pyodide.FS.writeFile(env.PYTHONSTARTUP, "get_ipython().Completer.use_jedi = False");

  const { packages } = await json(`${indexURL}pyodide-lock.json`);
  for (const [name, file] of Object.entries(plan.copied))
    packages[name] = { file_name: home + file, depends: [], imports: [name] };
  const offered = [...plan.onImport, ...Object.keys(plan.copied)];
  const provider = (module) => offered.find((name) => packages[name].imports.includes(module));
  const install = (name) => {
    if (name in pyodide.loadedPackages) return;
    packages[name].depends.forEach(install);
    installNow(pyodide, new URL(packages[name].file_name, indexURL), name === "openblas");
    pyodide.loadedPackages[name] = "default channel";
  };
  const fetch_module = (module) => {
    if (!provider(module)) return false;
    news.postMessage(`Fetching ${provider(module)}`);
    install(provider(module));
    news.postMessage("");
    return true;
  };
  pyodide.runPython(FINDER, { globals: pyodide.toPy({ fetch_module }) });
  // Pyodide's own way compiles all of a package, so it is kept for what else a student imports.
  const loadOthers = pyodide.loadPackagesFromImports, { find_imports } = pyodide.pyimport("pyodide.code");
  pyodide.loadPackagesFromImports = (code) =>
    loadOthers([...find_imports(code)].flatMap((name) => (provider(name) ? [] : `import ${name}`)).join("\n"));
  return pyodide;
}

// An import cannot wait for a promise, but a worker may make a request that blocks.
function installNow(pyodide, url, isBlas) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(`Could not fetch ${url}: status ${request.status}`);
  pyodide.unpackArchive(request.response, "zip", { extractDir: SITE_PACKAGES });
  if (!isBlas) return;
  // SciPy's modules ask for this library by name, and Emscripten finds only those already loaded.
  const fs = { findObject: () => true, readFile: (name) => pyodide.FS.readFile(`${SITE_PACKAGES}/${name}`) };
  pyodide._module.loadDynamicLibrary("libopenblas.so", { nodelete: true, allowUndefined: true, fs }, {});
}

self.loadPyodide = ({ indexURL }) =>
  start(indexURL).catch((error) => {
    news.postMessage(new Error(`Python could not be fetched. Check your connection and reload. (${error.message})`));
    throw error;
  });
