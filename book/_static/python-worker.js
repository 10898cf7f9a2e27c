// Fetches Pyodide from the site's own files, and hands each example to runner.py.
const FOLDER = new URL("runtime/", import.meta.url);

// A cached file is used only if it is still current, so that all are of one edition.
async function get(name) {
  const response = await fetch(new URL(name, FOLDER), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

// Pyodide reports no progress, and waits for ever on a file that fails. So we fetch them all.
async function download() {
  const sizes = await (await get("sizes.json")).json();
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

const fail = (what, error) => postMessage({ failure: `${what} (${error.message})` });

function serve(run) {
  onmessage = ({ data }) => {
    try {
      postMessage({ result: JSON.parse(run(JSON.stringify(data))) });
    } catch (error) {
      fail("Python gave up", error); // runner.py catches all that it can survive
    }
  };
  postMessage({ ready: true });
}

start().then(serve, (error) => fail("Python could not be fetched", error));
