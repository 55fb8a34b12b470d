export const POLL_MILLIS = 2_000;

/**
 * Runs a step now, and again after each rest, until the signal aborts. Steps never overlap, and a
 * hidden tab takes none. With no rest it runs once. Returns a function that asks for a step at once.
 */
export function poll(step, restMillis, signal) {
  let timer;
  let running = false;
  let askedAgain = false;

  async function run() {
    clearTimeout(timer);
    askedAgain = running;
    if (running || signal?.aborted) return;
    running = true;
    try {
      await step();
    } finally {
      running = false;
      if (askedAgain) run();
      else if (restMillis) timer = setTimeout(runIfSeen, restMillis);
    }
  }

  function runIfSeen() {
    if (!document.hidden) run();
  }

  if (restMillis) document.addEventListener("visibilitychange", runIfSeen, { signal });
  run();
  return run;
}
