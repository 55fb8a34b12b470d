package io.heraldmq.protocols.stomp;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.engine.Refusal;
import io.heraldmq.engine.config.Prefetch;
import io.heraldmq.message.ConsumerDetails;
import io.heraldmq.message.ConsumerId;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Sharing;
import io.heraldmq.message.selector.Selector;
import io.heraldmq.protocols.stomp.Subscription.AckMode;
import io.heraldmq.protocols.text.Transformation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Restates a SUBSCRIBE frame in the engine's terms. */
final class SubscribeFrames {
  private SubscribeFrames() {}

  static Subscription toSubscription(
      Frame frame,
      @Nullable String id,
      ConsumerId consumerId,
      String clientId,
      DestinationNames names)
      throws Refusal {
    Destination destination = names.read(frame.required("destination"));
    String durable = durableName(frame);
    if (durable != null && destination.isQueue()) {
      throw Frame.mistake("A durable subscription needs a topic, not " + destination);
    }
    String selector = frame.header("selector");
    boolean browser = frame.flag("browser");
    int usualPrefetch = usualPrefetch(destination, browser, durable != null);
    var consumer =
        new ConsumerDetails(
            consumerId,
            destination,
            selector == null || selector.isBlank()
                ? null
                : Selector.CONVERT_STRINGS_PREFIX + selector,
            clientId,
            durable,
            frame.numberUpTo(Short.MAX_VALUE, "activemq.prefetchSize", usualPrefetch),
            frame.numberUpTo(Integer.MAX_VALUE, "activemq.maximumPendingMessageLimit", 0),
            frame.numberUpTo(Byte.MAX_VALUE, "activemq.priority", 0),
            browser,
            frame.flag("activemq.noLocal"),
            frame.flag("activemq.exclusive"),
            frame.flag("activemq.retroactive"),
            Sharing.NONE);
    String transformation =
        frame.header(Transformation.HEADER) == null ? null : frame.name(Transformation.HEADER);
    return new Subscription(id, consumer, ackMode(frame), transformation);
  }

  static @Nullable String durableName(Frame frame) throws Refusal {
    // ActiveMQ once spelt it the second way, and still accepts that.
    for (String header : List.of("activemq.subscriptionName", "activemq.subcriptionName")) {
      if (frame.header(header) != null) {
        return frame.name(header);
      }
    }
    return null;
  }

  /** The stock client's, so that a destination's policy replaces it in the same way. */
  private static int usualPrefetch(Destination destination, boolean browser, boolean durable) {
    Prefetch usual = Prefetch.CLIENT_DEFAULTS;
    if (destination.isQueue()) {
      return browser ? usual.browser() : usual.queue();
    }
    return durable ? usual.durableTopic() : usual.topic();
  }

  /** To take a misspelt mode for {@code auto} would consume messages that nobody had confirmed. */
  private static AckMode ackMode(Frame frame) throws Refusal {
    return switch (requireNonNullElse(frame.header("ack"), "auto").trim()) {
      case "auto" -> AckMode.AUTO;
      case "client" -> AckMode.CLIENT;
      case "client-individual" -> AckMode.CLIENT_INDIVIDUAL;
      default -> throw Frame.mistake("The header ack must be auto, client or client-individual");
    };
  }
}
