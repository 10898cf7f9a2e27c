// Python, in a worker that starts at the first run. One example runs at a time.
const python = (() => {
  const script = new URL("python-worker.js", document.currentScript.src);
  let worker, ready, news, job;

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

  function proceed() {
    job?.report(ready ? { stage: "Running…" } : news);
    if (job && ready) worker.postMessage(job.parts);
  }

  function start() {
    [worker, ready, news] = [new Worker(script, { type: "module" }), false, { stage: "Starting…" }];
    worker.onerror = () => end({ failure: "Python could not be fetched" });
    worker.onmessage = ({ data }) => {
      if (data.failure) return end(data);
      if (data.result) return finish(data);
      [ready, news] = [data.ready, data];
      proceed();
    };
  }

  const stop = () => end({ stopped: true });

  // Resolves to {result}, {failure} or {stopped}. Meanwhile `report` hears {stage, share}.
  function run(parts, report) {
    if (job && ready) stop();
    finish({ stopped: true }); // one that was only waiting gives way, and the download goes on
    if (!worker) start();
    return new Promise((resolve) => {
      job = { parts, resolve, report };
      proceed();
    });
  }

  return { run, stop };
})();
