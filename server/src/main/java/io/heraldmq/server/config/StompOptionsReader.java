package io.heraldmq.server.config;

import io.heraldmq.protocols.stomp.HeartBeat;
import io.heraldmq.protocols.stomp.StompOptions;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;

/** Reads the options of a STOMP connector. */
final class StompOptionsReader {
  private static final List<Rule> RULES =
      List.of(
          Rule.warn(
              "wireFormat.maxDataLength", "wireFormat.maxFrameSize is the one limit on a frame"),
          Rule.warn(
              "wireFormat.maxInactivityDuration wireFormat.maxInactivityDurationInitalDelay",
              "heart-beats decide when a STOMP client is silent; see transport.defaultHeartBeat"));

  private StompOptionsReader() {}

  static StompOptions read(Element options) {
    options.apply(RULES);
    StompOptions defaults = StompOptions.DEFAULTS;
    return new StompOptions(
        options
            .value("wireFormat.maxFrameSize", ConnectorOptionsReader::frameBytes)
            .orElse(defaults.maxFrameBytes()),
        options
            .value("wireFormat.connectionAttemptTimeout", Values.longIn(1, Integer.MAX_VALUE))
            .orElse(defaults.connectMillis()),
        options
            .value("transport.defaultHeartBeat", StompOptionsReader::heartBeat)
            .orElse(defaults.defaultHeartBeat()),
        options
            .value("transport.hbGracePeriodMultiplier", StompOptionsReader::multiplier)
            .orElse(defaults.heartBeatGrace()));
  }

  private static HeartBeat heartBeat(String value) {
    return HeartBeat.parse(value)
        .orElseThrow(
            () -> new BadValueException("must be two numbers of milliseconds, such as 10000,0"));
  }

  private static double multiplier(String value) {
    double factor = Values.decimal(value);
    if (factor < 1 || factor > 1_000) {
      throw new BadValueException("must be from 1 to 1000");
    }
    return factor;
  }
}
