package io.heraldmq.benchmarks;

/** Everything that a workload can report. In lower case, these are the names for --expect. */
enum Metric {
  RATE("msg/s", "messages received, over all consumers"),
  BROKER_CPU("us/msg", "the broker's user and system time"),
  BUSIEST_CPU("us/msg", "the same for a cluster's busiest node alone"),
  BUSIEST_DISK("B/msg", "the most that any one node wrote"),
  CLIENT_CPU("us/msg", "the load generator's user and system time"),
  CEILING("msg/s", "cores / client_cpu: the rate if the broker cost nothing"),
  PER_SYNC("msg", "messages received for each disk sync; needs --sync-delay"),
  P50("us", "median latency"),
  P99("us", "99th percentile"),
  P999("us", "99.9th percentile"),
  CONFIRM_P50("us", "paced: from the time a send was due to its confirmation"),
  CONFIRM_P99("us", "99th percentile"),
  CONFIRM_P999("us", "99.9th percentile"),
  FILL_RATE("msg/s", "the whole fill"),
  FILL_FIRST("msg/s", "its first tenth"),
  FILL_LAST("msg/s", "its last tenth"),
  FILL_HOLD("x", "fill_last / fill_first"),
  FILL_CPU("us/msg", "broker CPU in the fill"),
  OTHER_EMPTY("msg/s", "durable-tx on another queue, before the fill"),
  OTHER_RATE("msg/s", "the same beside the full backlog"),
  OTHER_HOLD("x", "other_rate / other_empty"),
  DISK_FULL("MB", "disk use with the full backlog"),
  RESTART("ms", "from launch after kill -9 to the backlog's first message"),
  DRAIN_RATE("msg/s", "the whole drain"),
  DRAIN_CPU("us/msg", "broker CPU in the drain"),
  DISK_AFTER("MB", "disk use --settle seconds after the drain"),
  MATCHED("msg", "matching messages that arrived"),
  MATCH_TIME("ms", "from subscribing to the last of them, or a stall"),
  OFF_RATE("msg/s", "advisories off, or not monitored"),
  ON_RATE("msg/s", "advisories on, no subscriber"),
  WATCHED_RATE("msg/s", "advisories on with a subscriber, or monitored"),
  ON_HOLD("x", "on_rate / off_rate"),
  WATCHED_HOLD("x", "watched_rate / off_rate"),
  OFF_CPU("us/msg", "broker CPU at off_rate"),
  ON_CPU("us/msg", "broker CPU, on"),
  WATCHED_CPU("us/msg", "broker CPU at watched_rate"),
  CONNECT_RATE("1/s", "connections opened, one after another"),
  THREADS("", "the broker's threads"),
  RSS_EACH("KB", "growth of resident memory for each connection"),
  IDLE_CPU("%", "of one core, used by the idle broker"),
  START_TIME("ms", "from launch to the first confirmed message"),
  IDLE_RSS("MB", "the idle broker's resident memory"),
  CONFIRMED("", "confirmations that each waited for a whole sync"),
  FASTEST("ms", "the quickest of them"),
  RSS("MB", "the broker's peak resident memory, mapped files included"),
  COMPILING("%", "of both sides' CPU, spent compiling; lengthen --warmup if over 10"),
  NOISE("%", "of the machine, used by neither broker nor client; rerun if over 10");

  final String unit;
  final String meaning;

  Metric(String unit, String meaning) {
    this.unit = unit;
    this.meaning = meaning;
  }

  @Override
  public String toString() {
    return Options.label(this, '_');
  }
}
