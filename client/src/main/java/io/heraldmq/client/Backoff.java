package io.heraldmq.client;

/** How long to pause before another try, and how many there may be. */
record Backoff(long firstMillis, long laterMillis, double factor, long mostMillis, long mostTries) {
  static Backoff ofRedelivery(Options options) {
    String prefix = "jms.redeliveryPolicy.";
    long first = options.count(prefix + "initialRedeliveryDelay", 1_000);
    long later = options.count(prefix + "redeliveryDelay", 1_000);
    double factor = options.factor(prefix + "backOffMultiplier", 5);
    boolean grows = options.flag(prefix + "useExponentialBackOff", false);
    return new Backoff(
        first,
        grows && first > 0 ? (long) (first * factor) : later,
        grows ? factor : 1,
        options.limit(prefix + "maximumRedeliveryDelay", -1),
        options.limit(prefix + "maximumRedeliveries", 6));
  }

  static Backoff ofReconnection(Options options) {
    long first = options.count("initialReconnectDelay", 10);
    double factor =
        options.factor("backOffMultiplier", options.factor("reconnectDelayExponent", 2));
    double growth = options.flag("useExponentialBackOff", true) ? factor : 1;
    return new Backoff(
        first,
        (long) (Math.max(1, first) * growth),
        growth,
        options.limit("maxReconnectDelay", 30_000),
        options.limit("maxReconnectAttempts", -1));
  }

  /** Failures count from 1. */
  long pauseMillis(long failures) {
    double millis = failures <= 1 ? firstMillis : laterMillis * Math.pow(factor, failures - 2.0);
    return Math.min((long) millis, Math.min(mostMillis, Integer.MAX_VALUE));
  }
}
