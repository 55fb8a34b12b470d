package io.heraldmq.message;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code herald migrate} asks of the broker. It travels as one more property of a message sent
 * to {@link #ADDRESS}; the rest of that message is the one being moved, if there is one.
 *
 * <p>A <i>receipt</i> is a name for a moved message. The broker stores it with the message, and
 * until it is forgotten takes no other message under that name.
 */
public record MigrationStep(Action action, Map<Field, Object> fields) {
  public static final Destination ADDRESS = Destination.queue("Herald.Migration");

  private static final String PROPERTY = "HeraldMigration";
  private static final String ACTION = "ACTION";

  public enum Action {
    /** Changes nothing, but is refused to those who may not migrate. */
    CHECK,
    CREATE_QUEUE,
    SUBSCRIBE,
    PUT_IN_QUEUE,
    PUT_IN_SUBSCRIPTION,
    SCHEDULE,
    FORGET,
    /** Forgets every receipt that one source has left. */
    FINISH
  }

  public enum Field {
    QUEUE,
    TOPIC,
    CLIENT_ID,
    NAME,
    SELECTOR,
    NO_LOCAL,
    /** The message's own destination. */
    DESTINATION,
    /** Names the old broker. */
    SOURCE,
    RECEIPT,
    /** The receipt of the message before, which this one must not overtake. */
    AFTER,
    /** The receipt of the scheduled job that made this message, in case that has been moved. */
    JOB,
    DUE_MILLIS,
    /** What the old broker makes of a job from this time on, the new one makes too. */
    HANDOVER_MILLIS,
    /** How many of its repeats a job has behind it. */
    DELIVERIES,
    /** Separated by spaces. */
    RECEIPTS
  }

  public MigrationStep(Action action) {
    this(action, Map.of());
  }

  /** A null value is left out. */
  public MigrationStep with(Field field, @Nullable Object value) {
    Map<Field, Object> more = new HashMap<>(fields);
    if (value != null) {
      more.put(field, value);
    }
    return new MigrationStep(action, more);
  }

  public Message wrap(Message message) {
    Map<String, Object> note = new HashMap<>(Map.of(ACTION, action.name()));
    with(Field.DESTINATION, message.destination().toString())
        .fields
        .forEach((field, value) -> note.put(field.name(), value));
    return message.toBuilder()
        .destination(ADDRESS)
        .properties(MessageProperties.with(message.properties(), Map.of(PROPERTY, note)))
        .build();
  }

  /**
   * @throws IllegalArgumentException if the request holds no step
   */
  public static MigrationStep of(Message request) {
    if (!(MessageProperties.get(request.properties(), PROPERTY) instanceof Map<?, ?> note)) {
      throw new IllegalArgumentException("it has no property " + PROPERTY);
    }
    var step = new MigrationStep(Action.valueOf(String.valueOf(note.get(ACTION))));
    for (Field field : Field.values()) {
      step = step.with(field, note.get(field.name()));
    }
    return step;
  }

  /** The message that {@link #wrap} was given. */
  public Message unwrap(Message request) {
    return request.toBuilder()
        .destination(Destination.parse(text(Field.DESTINATION), Destination.Kind.QUEUE))
        .properties(MessageProperties.without(request.properties(), Set.of(PROPERTY)))
        .build();
  }

  public boolean has(Field field) {
    return fields.containsKey(field);
  }

  /**
   * @throws IllegalArgumentException if there is no such text
   */
  public String text(Field field) {
    if (fields.get(field) instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException(field + " must be a string");
  }

  /**
   * @throws IllegalArgumentException if there is no such number
   */
  public long number(Field field) {
    if (fields.get(field) instanceof Long number && number >= 0) {
      return number;
    }
    throw new IllegalArgumentException(field + " must be a long of 0 or more");
  }
}
