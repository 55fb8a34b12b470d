const KEPT_MILLIS = 15 * 60_000;

/** The readings that this tab has taken of a broker or destination. The broker keeps none. */
export class Samples {
  items = [];

  /** Adds the rates in and out since the last reading. A total that fell was reset, and gives none. */
  add(reading) {
    const last = this.items.at(-1);
    const seconds = (reading.timeMillis - last?.timeMillis) / 1000;
    if (seconds < 0.5 && seconds >= 0) return;
    const rateOf = (total) =>
      reading[total] >= last?.[total] && seconds > 0
        ? (reading[total] - last[total]) / seconds
        : null;
    this.items = this.items.filter(
      ({ timeMillis }) =>
        timeMillis < reading.timeMillis && timeMillis > reading.timeMillis - KEPT_MILLIS,
    );
    this.items.push({ ...reading, rateIn: rateOf("enqueued"), rateOut: rateOf("dequeued") });
  }

  get latest() {
    return this.items.at(-1);
  }
}
