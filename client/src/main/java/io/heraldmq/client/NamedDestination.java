package io.heraldmq.client;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.message.Destination;
import io.heraldmq.message.Destination.Kind;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A destination. Its name may end in a consumer's options, which are no part of what it is. */
abstract class NamedDestination implements jakarta.jms.Destination, Serializable {
  private static final long serialVersionUID = 1;

  private final Kind kind;
  private final String name;
  private final String query;
  private transient @Nullable Destination wire;

  NamedDestination(Kind kind, String text) {
    int question = text.indexOf('?');
    this.kind = kind;
    name = (question < 0 ? text : text.substring(0, question)).strip();
    query = question < 0 ? "" : text.substring(question + 1);
  }

  /** Another provider's destination is taken by its name. */
  static NamedDestination of(jakarta.jms.@Nullable Destination destination) throws JMSException {
    NamedDestination named;
    if (destination instanceof NamedDestination own) {
      named = own;
    } else if (destination instanceof Queue queue) {
      Kind kind = queue instanceof TemporaryQueue ? Kind.TEMPORARY_QUEUE : Kind.QUEUE;
      named = of(new Destination(kind, requireNonNullElse(queue.getQueueName(), "")), null);
    } else if (destination instanceof Topic topic) {
      Kind kind = topic instanceof TemporaryTopic ? Kind.TEMPORARY_TOPIC : Kind.TOPIC;
      named = of(new Destination(kind, requireNonNullElse(topic.getTopicName(), "")), null);
    } else {
      throw new InvalidDestinationException(destination + " is not a queue or a topic");
    }
    if (named.name.isEmpty()) {
      throw new InvalidDestinationException("A destination must have a name");
    }
    return named;
  }

  /** The connection is the one through which a temporary destination would be deleted. */
  static NamedDestination of(Destination wire, @Nullable ClientConnection connection) {
    return switch (wire.kind()) {
      case QUEUE -> new HeraldQueue(wire.name());
      case TOPIC -> new HeraldTopic(wire.name());
      case TEMPORARY_QUEUE -> new Temporary.OfQueue(wire.name(), connection);
      case TEMPORARY_TOPIC -> new Temporary.OfTopic(wire.name(), connection);
    };
  }

  static @Nullable NamedDestination orNull(@Nullable Destination wire) {
    return wire == null ? null : of(wire, null);
  }

  final Destination wire() {
    Destination known = wire;
    if (known == null) {
      known = new Destination(kind, name);
      wire = known;
    }
    return known;
  }

  final Options options() {
    return new Options(query);
  }

  final String nameWithOptions() {
    return query.isEmpty() ? name : name + "?" + query;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof NamedDestination named && kind == named.kind && name.equals(named.name);
  }

  @Override
  public final int hashCode() {
    return 31 * name.hashCode() + Boolean.hashCode(this instanceof Queue);
  }

  /** Returns the qualified name, such as {@code queue://orders}. */
  @Override
  public final String toString() {
    return wire().toString();
  }
}
