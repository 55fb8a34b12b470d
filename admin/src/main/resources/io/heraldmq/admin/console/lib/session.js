import { get, nullIfAbsent } from "./api.js";
import { poll, POLL_MILLIS } from "./poll.js";
import { Samples } from "./samples.js";

/** What the console knows of its broker, whichever page is open. */
export const session = {
  /** "unknown", "serving" or "standby". It stays as it was while the broker does not answer. */
  state: "unknown",
  problem: null,
  about: null,
  broker: null,
  /** Null on a single broker. */
  cluster: null,
  samples: new Samples(),
  /** Has an "update" event after each reading. */
  readings: new EventTarget(),
};

export const mayChange = () => session.about?.admin === true;

/** By the broker's clock, which the browser's may not agree with. */
export const millisSince = (millis) => session.broker.timeMillis - millis;

export function watchBroker(onUpdate) {
  poll(async () => {
    try {
      await read();
      session.problem = null;
    } catch (error) {
      session.problem = error.message;
    }
    onUpdate();
    session.readings.dispatchEvent(new Event("update"));
  }, POLL_MILLIS);
}

async function read() {
  // After a break it may be another broker, or another user.
  const afresh = session.state !== "serving" || session.problem;
  if (afresh || session.cluster) session.cluster = await get("/cluster").catch(nullIfAbsent);
  try {
    const [broker, about] = await Promise.all([
      get("/broker"),
      afresh ? get("/about") : session.about,
    ]);
    Object.assign(session, { state: "serving", broker, about });
    session.samples.add(broker);
  } catch (error) {
    if (error.status !== 503) throw error;
    Object.assign(session, { state: "standby", broker: null, about: null });
  }
}
