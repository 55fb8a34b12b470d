package io.heraldmq.engine;

import io.heraldmq.engine.view.Trace;
import io.heraldmq.message.Destination;
import io.heraldmq.message.Message;
import io.heraldmq.message.MessageProperties;
import io.heraldmq.store.Body;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends a dead letter back to where it failed, without the notes of its death and with no expiry.
 */
final class Retry implements Action {
  private static final String CAUSE = "dlqDeliveryFailureCause";
  private static final Set<String> NOTES =
      Set.of(CAUSE, "originalExpiration", "originalDeliveryMode", DeadLetters.SUBSCRIBER);

  private final Core core;
  private final Dispatcher source;
  private final Map<String, Dispatcher> durables = new HashMap<>();

  Retry(Core core, Dispatcher source) {
    this.core = core;
    this.source = source;
    core.subscriptions
        .dispatchers()
        .filter(each -> each.subscriber != null)
        .forEach(each -> durables.put(each.subscriber, each));
  }

  @Override
  public String name() {
    return "retry";
  }

  @Override
  public String pastTense() {
    return "retried";
  }

  @Override
  public Trace.Kind step() {
    return Trace.Kind.RETRIED;
  }

  @Override
  public @Nullable String apply(Message letter) throws Refusal {
    Destination origin = letter.originalDestination();
    if (origin == null
        || origin.equals(source.name)
        || origin.isComposite()
        || (MessageProperties.get(letter.properties(), CAUSE) == null
            && !core.deadLetters.isLastStop(source))) {
      return null;
    }
    Message message =
        letter.toBuilder()
            .destination(origin)
            .originalDestination(null)
            .expiration(0)
            .brokerInTime(core.clock.epochMillis())
            .properties(MessageProperties.without(letter.properties(), NOTES))
            .build();
    if (origin.kind() == Destination.Kind.QUEUE) {
      Action.put(core, message);
      return "Retried from " + source.name + " to " + origin;
    }
    // To publish it again would give it to the subscribers that have had it, too.
    Dispatcher subscription =
        durables.get(
            MessageProperties.get(letter.properties(), DeadLetters.SUBSCRIBER)
                    instanceof String name
                ? name
                : "");
    if (subscription == null || subscription.isDestroyed()) {
      return null;
    }
    Place topic = core.destinations.find(origin);
    if (topic != null) {
      Controls.checkSpace(core, topic, message.persistent());
    }
    subscription.add(new Body(message), Router.placementOf(message), 0);
    return "Retried from " + source.name + " to the subscription " + subscription.subscriber;
  }
}
