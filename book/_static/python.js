// Python, in a worker that starts at the first run. One example runs at a time.
const python = (() => {
  const script = new URL("python-worker.js", document.currentScript.src);
  let worker, job;

  function finish(outcome) {
    job?.resolve(outcome);
    job = undefined;
  }

  // A static host cannot send the headers that an interrupt needs, so the worker must go.
  function end(outcome) {
    worker?.terminate();
    worker = undefined;
    finish(outcome);
  }

  function start() {
    worker = new Worker(script, { type: "module" });
    worker.onerror = () => end({ failure: "Python could not be fetched" });
    worker.onmessage = ({ data }) => {
      if (data.failure) end(data);
      else if (data.result) finish(data);
      else job?.report(data);
    };
  }

  const stop = () => end({ stopped: true });

  // Resolves to {result}, {failure} or {stopped}. Meanwhile `report` hears {stage, share}.
  function run(parts, report) {
    if (job) stop();
    if (!worker) start();
    worker.postMessage(parts);
    return new Promise((resolve) => (job = { resolve, report }));
  }

  return { run, stop };
})();
