package io.heraldmq.cli.migrate;

import io.heraldmq.message.Destination;
import io.heraldmq.message.MigrationStep;
import io.heraldmq.message.MigrationStep.Action;
import io.heraldmq.message.MigrationStep.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What messages wait in: a queue, or a durable subscription to a topic. */
public record Holder(Destination destination, @Nullable Durable durable) {
  public record Durable(String clientId, String name, @Nullable String selector, boolean noLocal) {
    /** What names it in a broker. */
    List<String> key() {
      return List.of(clientId, name);
    }
  }

  Holder(Destination destination) {
    this(destination, null);
  }

  /** The step that makes it in Herald. */
  MigrationStep creation() {
    return describe(durable == null ? Action.CREATE_QUEUE : Action.SUBSCRIBE);
  }

  /** The step that adds a message to it in Herald. */
  MigrationStep addition() {
    return describe(durable == null ? Action.PUT_IN_QUEUE : Action.PUT_IN_SUBSCRIPTION);
  }

  private MigrationStep describe(Action action) {
    var step = new MigrationStep(action);
    return durable == null
        ? step.with(Field.QUEUE, destination.name())
        : step.with(Field.TOPIC, destination.name())
            .with(Field.CLIENT_ID, durable.clientId())
            .with(Field.NAME, durable.name())
            .with(Field.SELECTOR, durable.selector())
            .with(Field.NO_LOCAL, durable.noLocal() ? Boolean.TRUE : null);
  }

  @Override
  public String toString() {
    return durable == null
        ? destination.toString()
        : "%s, subscription %s of %s".formatted(destination, durable.name(), durable.clientId());
  }
}
