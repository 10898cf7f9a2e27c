// Fetches Pyodide from the site's own files, and hands each example to runner.py.
const FOLDER = new URL("runtime/", import.meta.url);

async function get(name, options) {
  const response = await fetch(new URL(name, FOLDER), options);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

// Pyodide reports no progress, and waits for ever on a file that fails. So we fetch them all.
async function download() {
  const sizes = await (await get("sizes.json", { cache: "no-cache" })).json();
  const total = Object.values(sizes).reduce((a, b) => a + b);
  const stage = `Fetching Python, ${Math.round(total / 1e6)} MB…`;
  let done = 0;

  async function file(name) {
    const counter = new TransformStream({
      transform(chunk, onward) {
        postMessage({ stage, share: (done += chunk.length) / total });
        onward.enqueue(chunk);
      },
    });
    const bytes = await new Response((await get(name)).body.pipeThrough(counter)).arrayBuffer();
    if (bytes.byteLength !== sizes[name]) throw new Error(`${name} is not whole`);
    return [name, bytes];
  }

  postMessage({ stage, share: 0 });
  return Object.fromEntries(await Promise.all(Object.keys(sizes).map(file)));
}

async function start() {
  const files = await download();
  postMessage({ stage: "Starting Python…" });
  const headers = { "Content-Type": "application/wasm" }; // only the file that is so cares
  self.fetch = async (url) => new Response(files[`${url}`.split("/").pop()], { headers });
  const { loadPyodide } = await import(new URL("pyodide.mjs", FOLDER));
  const pyodide = await loadPyodide({ indexURL: FOLDER.href });
  const wheels = Object.keys(files).filter((name) => name.endsWith(".whl"));
  await pyodide.loadPackage(wheels.map((name) => new URL(name, FOLDER).href));
  pyodide.unpackArchive(files["derive.zip"], "zip");
  return pyodide.runPython(`
    import json, runner
    lambda parts: json.dumps(runner.run(json.loads(parts)))
  `);
}

const started = start();

onmessage = async ({ data }) => {
  let failure = "Python could not be fetched";
  try {
    const run = await started;
    failure = "Python gave up";
    postMessage({ stage: "Running…" });
    postMessage({ result: JSON.parse(run(JSON.stringify(data))) });
  } catch (error) {
    postMessage({ failure: `${failure} (${error.message})` });
  }
};
