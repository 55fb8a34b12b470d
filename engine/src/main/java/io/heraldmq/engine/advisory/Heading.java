package io.heraldmq.engine.advisory;

import io.heraldmq.engine.event.Event;
import io.heraldmq.message.ConnectionDetails;
import io.heraldmq.message.ConsumerId;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The encoded properties that one route's traffic advisories share while their consumer is the
 * same. Encoding is most of what an advisory costs.
 */
final class Heading {
  private @Nullable ConnectionDetails connection;
  private @Nullable ConsumerId consumer;
  private byte @Nullable [] properties;

  byte[] of(Event.OfMessage event, Function<Event.OfMessage, byte[]> encode) {
    if (properties == null
        || !Objects.equals(consumer, event.consumer())
        || !Objects.equals(connection, event.connection())) {
      connection = event.connection();
      consumer = event.consumer();
      properties = encode.apply(event);
    }
    return properties;
  }
}
