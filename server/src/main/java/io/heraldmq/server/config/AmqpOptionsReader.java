package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;

import io.heraldmq.protocols.amqp.AmqpOptions;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import java.util.List;
import java.util.Locale;

/** Reads the options that only an AMQP connector has. */
final class AmqpOptionsReader {
  private static final int MOST_FRAME_BYTES = 16 << 20;
  private static final int MOST_CREDIT = 65_536;
  private static final List<Rule> RULES =
      List.of(notNeeded("transport.prefetch", "a receiver's credit is its prefetch"));

  private AmqpOptionsReader() {}

  static AmqpOptions read(Element options) {
    options.apply(RULES);
    AmqpOptions defaults = AmqpOptions.DEFAULTS;
    return new AmqpOptions(
        options
            .value("wireFormat.maxFrameSize", ConnectorOptionsReader::frameBytes)
            .orElse(defaults.maxMessageBytes()),
        options
            .value(
                "wireFormat.maxAmqpFrameSize",
                Values.intIn(AmqpOptions.LEAST_FRAME_BYTES, MOST_FRAME_BYTES))
            .orElse(defaults.maxFrameBytes()),
        // ActiveMQ misspells this option.
        options
            .value("wireFormat.idleTimeout", Values.longIn(0, Integer.MAX_VALUE))
            .orElse(
                options
                    .value("wireFormat.idelTimeout", Values.longIn(0, Integer.MAX_VALUE))
                    .orElse(defaults.idleMillis())),
        options
            .value("wireFormat.connectAttemptTimeout", Values.longIn(1, Integer.MAX_VALUE))
            .orElse(defaults.handshakeMillis()),
        options
            .value("wireFormat.producerCredit", Values.intIn(1, MOST_CREDIT))
            .orElse(
                options
                    .value("transport.producerCredit", Values.intIn(1, MOST_CREDIT))
                    .orElse(defaults.producerCredit())),
        options
            .value("transport.transformer", AmqpOptionsReader::isNative)
            .orElse(
                options
                    .value("wireFormat.transformer", AmqpOptionsReader::isNative)
                    .orElse(defaults.nativeBodies())),
        options
            .value("wireFormat.allowNonSaslConnections", Values::flag)
            .orElse(defaults.saslOptional()));
  }

  private static boolean isNative(String transformer) {
    return switch (transformer.toLowerCase(Locale.ROOT)) {
      case "jms" -> false;
      case "native", "raw" -> true;
      default -> throw new BadValueException("must be jms, native or raw");
    };
  }
}
