// Runs the library under Pyodide, away from the page's own thread. The page hands over every file
// that is needed, so a worker can be started again with no network.
const FOLDER = "/tmp/question";
const PACKAGES = "/tmp/packages";
let started;

async function start(runtime) {
  const named = (address) => runtime[String(address).split("/").at(-1)];
  globalThis.fetch = async (address) =>
    new Response(named(address), { headers: { "Content-Type": "application/wasm" } });
  const load = (name) =>
    import(URL.createObjectURL(new Blob([runtime[name]], { type: "text/javascript" })));
  const { loadPyodide } = await load("pyodide.mjs");
  const pyodide = await loadPyodide({
    indexURL: `${location.origin}/`,
    createPyodideModule: (await load("pyodide.asm.mjs")).default,
  });
  for (const name of ["packages.zip", "ziolab.zip"]) {
    pyodide.unpackArchive(await runtime[name].arrayBuffer(), "zip", { extractDir: PACKAGES });
  }
  pyodide.pyimport("sys").path.append(PACKAGES);
  pyodide.FS.mkdir(FOLDER);
  pyodide.FS.chdir(FOLDER);
  return { FS: pyodide.FS, answer: pyodide.pyimport("ziolab.website.planner.answering").answer };
}

function progress(doing, done = 0, total = 0) {
  postMessage({ doing, done, total });
}

async function reply({ runtime, request, files }) {
  if (!started) progress("Starting Python");
  started ??= start(runtime);
  const { FS, answer } = await started;
  const written = [];
  try {
    for (const { name, file, field } of files) {
      const bytes = await file.arrayBuffer().catch(() => null);
      if (!bytes) {
        const error = `${name} is a folder, or has changed since you chose it: choose the file again`;
        return { error, field };
      }
      FS.writeFile(name, new Uint8Array(bytes), { canOwn: true });
      written.push(name);
    }
    return JSON.parse(answer(JSON.stringify(request), progress));
  } finally {
    for (const name of written) FS.unlink(name);
  }
}

addEventListener("message", ({ data }) =>
  reply(data).then(postMessage, (error) => postMessage({ failure: String(error) })),
);
